"""The page for site owners, from the live settings."""

from __future__ import annotations

import re

from watcher.config.settings import Settings
from watcher.web.templating import templates


def page(settings: Settings, credentials: bool) -> str:
    """The page as one file, with its style inside."""
    return templates.get_template("bot.html").render(
        settings=settings, email=email_of(settings), credentials=credentials
    )


def email_of(settings: Settings) -> str | None:
    in_contact = re.search(r"(?:^|[\s<]|mailto:)([\w.+%-]+@[\w-]+(?:\.[\w-]+)+)", settings.contact or "")
    return settings.contact_email or (in_contact[1] if in_contact else None)
