"""The digest as a letter: the same content in text and in HTML."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jinja2

from watcher.notify.digest import Digest, DigestBuilder, as_text
from watcher.notify.own_templates import fitted, own_subject, render
from watcher.notify.payload import Payload
from watcher.notify.struck import struck
from watcher.notify.wording import one_line

MOST_BYTES = 70_000  # Gmail hides whatever follows the first 102 KB, and base64 adds a third


class Letter(NamedTuple):
    subject: str
    text: str
    html: str | None  # None where the user has written the text alone


def compose(payload: Payload) -> Letter:
    builder, room = DigestBuilder(payload), min(payload.room or MOST_BYTES, MOST_BYTES)
    body, markup = payload.settings.body, payload.settings.html
    digest = builder.fit(lambda tried: _bytes(_as_html(tried)), room)
    text = body and fitted("body", builder, lambda tried: render(body, tried), _bytes, room)
    html = markup and fitted("html", builder, lambda tried: render(markup, tried, html=True), _bytes, room)
    return Letter(
        one_line(own_subject(payload.settings.subject, digest) or digest.subject, 200),
        text or f"{digest.title}\n\n{as_text(digest)}\n",
        html or (None if text else _as_html(digest)),
    )


def _bytes(text: str) -> int:
    return len(text.encode())


def _as_html(digest: Digest) -> str:
    return _template().render(digest=digest, _=digest.language.gettext)


@cache
def _template() -> jinja2.Template:
    # Read as a resource, since under Scrapyd the package stays zipped.
    source = files("watcher.notify").joinpath("templates/digest.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["struck"] = struck
    return environment.from_string(source)
