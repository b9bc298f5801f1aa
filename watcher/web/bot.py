"""The page for site owners, from the live settings."""

from __future__ import annotations

import re

from markupsafe import Markup

from watcher.config.settings import Settings
from watcher.web.templating import asset, templates


def page(settings: Settings, *, standalone: bool = False) -> str:
    """A standalone page carries its own style, so that it is one file to publish."""
    style = Markup(asset("base.css")) if standalone else None
    return templates.get_template("bot.html").render(settings=settings, email=email_of(settings), style=style)


def email_of(settings: Settings) -> str | None:
    in_contact = re.search(r"(?:^|[\s<]|mailto:)([\w.+%-]+@[\w-]+(?:\.[\w-]+)+)", settings.contact or "")
    return settings.contact_email or (in_contact[1] if in_contact else None)
