"""The digest as a letter: the same content in text and in HTML."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import jinja2

from watcher.model.events import Event
from watcher.notify.digest import Digest, as_text, fit

MOST_BYTES = 70_000  # Gmail hides whatever follows the first 102 KB, and base64 adds a third


def compose(events: Sequence[Event], web_url: str | None) -> tuple[str, str]:
    digest = fit(events, web_url, lambda tried: len(_as_html(tried).encode()), MOST_BYTES)
    return f"{digest.title}\n\n{as_text(digest)}\n", _as_html(digest)


def _as_html(digest: Digest) -> str:
    return _template().render(digest=digest, when=_when)


def _when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M %Z", time.localtime(seconds)).lstrip("0")


@cache
def _template() -> jinja2.Template:
    # Read as a resource, since under Scrapyd the package stays zipped.
    source = files("watcher.notify").joinpath("templates/digest.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string(source)
