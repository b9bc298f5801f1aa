"""The user's own `subject`, `body` and `html`. They see plain data, in Jinja's sandbox."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from watcher.notify.cards import Card, PageLink
from watcher.notify.digest import Digest, DigestBuilder

logger = logging.getLogger(__name__)

Quote = Callable[[str], str]
_MOST = 1_000_000  # characters


class TemplateFailedError(Exception):
    pass


def render(source: str, digest: Digest, quote: Quote = str, link: Quote = str, *, html: bool = False) -> str:
    """Render a template. The note on what was left out is appended if the template omits it."""
    try:
        text = ""
        for piece in _compiled(source, html).generate(_variables(digest, quote, link)):
            if len(text := f"{text}{piece}") > _MOST:
                break
    except Exception as error:  # a template can raise anything
        raise TemplateFailedError(str(error)) from None
    if not digest.note or digest.note in text:
        return text
    return f"{text}<p>{digest.note}</p>" if html else f"{text.rstrip()}\n\n{digest.note}"


def fitted(
    key: str, builder: DigestBuilder, show: Callable[[Digest], str], size: Callable[[str], int], room: int
) -> str | None:
    """The fullest rendering within `room`; or None, with a warning, if the template cannot be used."""
    try:
        digest = builder.fit(lambda tried: size(show(tried)), room)
        text = show(digest)
        if not text.strip() or size(text) > room or (builder.stories and not digest.cards):
            raise TemplateFailedError("what it gives is empty or too long")
    except TemplateFailedError as error:
        logger.warning("The template `%s` failed (%s), so the built-in one was used.", key, error)
        return None
    return text


def own_subject(source: str | None, digest: Digest, quote: Quote = str) -> str | None:
    try:
        return source and " ".join(_compiled(source, False).render(_variables(digest, quote, str)).split())
    except Exception as error:
        logger.warning("The template `subject` failed (%s), so the built-in one was used.", error)
        return None


@cache
def _compiled(source: str, html: bool) -> Template:
    environment = ImmutableSandboxedEnvironment(
        autoescape=html,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda v: "" if v is None else v,
    )
    return environment.from_string(source)


def _variables(digest: Digest, quote: Quote, link: Quote) -> dict[str, Any]:
    def page(one: PageLink) -> dict[str, Any]:
        return {"title": quote(one.title), "url": one.url and link(one.url)}

    def card(one: Card) -> dict[str, Any]:
        edits = [
            {"op": line.edit.op, "section": quote(line.section), "link": line.link and link(line.link)}
            | {"before": quote(line.text("added")), "after": quote(line.text("removed"))}
            for line in one.lines
        ]
        texts = {"title": one.heading, "watch": one.watch or one.heading, "summary": one.summary}
        return (
            {name: quote(text) for name, text in (texts | {"model_summary": one.model_summary}).items()}
            | {"type": one.type, "label": one.label, "time": one.time, "url": one.link and link(one.link)}
            | {"details": one.details, "edits": edits, "note": one.note}
            | {"pages": [*map(page, one.pages)], "more_pages": one.more_pages}
        )

    return {
        "title": digest.title,
        "subject": quote(digest.subject),
        "cards": [*map(card, digest.cards)],
        "note": digest.note,
        "heartbeat": digest.health,
        "failures": [*map(page, digest.failures)],
        "web_url": digest.web_url,
    }
