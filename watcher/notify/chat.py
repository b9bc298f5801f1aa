"""The digest as one message of a chat, push or SMS service."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from apprise import NotifyFormat
from apprise.conversion import convert_between

from watcher.notify.digest import Digest, DigestBuilder, as_text
from watcher.notify.own_templates import fitted, own_subject, render
from watcher.notify.payload import Payload
from watcher.notify.wording import one_line, subject

Measure = Callable[[str], int]


def _characters(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _bytes(text: str) -> int:
    return len(text.encode())


def _json_bytes(text: str) -> int:
    """The size as Apprise posts it, with six bytes for each character beyond ASCII."""
    return len(json.dumps(text))


# By Apprise's class names. It sends text to the first group as it is, and they read it as Markdown.
_READ_MARKDOWN = {"Discord", "Fluxer", "Guilded", "Mattermost", "Revolt", "Stoat", "Zulip"}
# Where a service's limit is not the number of characters that Apprise takes it for.
_LIMITS: dict[str, dict[Measure, int]] = {
    "Slack": {_characters: 3000},
    "Telegram": {_characters: 3900},  # of 4,096; Apprise adds line breaks when it sends
    "Workflows": {_json_bytes: 25_000},  # Teams takes 28 KB, with the card around the text
    "Matrix": {_bytes: 20_000},  # an event is 64 KB, holds the text twice, and grows by a third if encrypted
    "Ntfy": {_bytes: 4000, _json_bytes: 7500},  # 4,096 bytes of text, in at most twice as much JSON
    "Feishu": {_json_bytes: 19_000},
    "Lark": {_json_bytes: 19_000},
    "DingTalk": {_json_bytes: 19_000},
    "WeComBot": {_bytes: 2048},
}
_MOST = 30_000  # where a service has no limit to speak of
_TITLE_PADDING = 24  # what Apprise puts around a title that it joins to the body

# Mentions, tags, entities and disguised links work only while their characters are adjacent.
_MARKUP = re.compile(r"(?<![^\W_])@|@(?=everyone|here|room|all|channel)|<|&(?=#?\w+;)|\](?=[(\[:])|:(?=\w+:)")


def name_of(service: Any) -> str:
    return type(service).__name__.removeprefix("Notify")


def message(service: Any, payload: Payload) -> tuple[str, str]:
    """A title and a body that this service will take whole. The built-in title holds nothing from a page."""
    name, settings, builder = name_of(service), payload.settings, DigestBuilder(payload)
    sent_as = service.resolve_format(NotifyFormat.TEXT)
    escape = _as_markdown if name in _READ_MARKDOWN and sent_as == NotifyFormat.TEXT else neutralise
    longest = min(service.body_maxlen, _MOST)
    limits = _LIMITS.get(name) or {_bytes if name == "IRC" else _characters: longest}
    title = ""
    if longest > 500:
        outline = builder.fit(lambda tried: len(tried.cards), 10 if settings.subject else 0)
        own = own_subject(settings.subject, outline, escape)
        title = one_line(own or outline.title, service.title_maxlen if service.title_maxlen > 0 else 250)

    def used(text: str) -> int:
        """How much of the tightest limit the text takes, in hundredths of a percent."""
        if 0 < service.body_max_line_count <= text.count("\n"):
            return 10_001
        converted = convert_between(NotifyFormat.TEXT, sent_as, text)  # type: ignore[no-untyped-call]
        sent = service.dialect_convert(converted, sent_as) + (title + " " * _TITLE_PADDING if title else "")
        shares = [(measure(sent), most) for measure, most in limits.items()]
        shares += [(len(sent), longest), *([(_bytes(text), payload.room)] if payload.room else [])]
        return max(-(-10_000 * taken // most) for taken, most in shares)

    def usual(digest: Digest) -> str:
        return as_text(digest, escape, _as_link)

    if (source := settings.body) and (
        body := fitted("body", builder, lambda tried: render(source, tried, escape, _as_link), used, 10_000)
    ):
        return title, body
    digest = builder.fit(lambda tried: used(usual(tried)), 10_000)
    if digest.cards or not builder.stories:
        return title, usual(digest)
    return title, _one_liner(builder, len(payload.events), escape, lambda text: used(text) <= 10_000)


def _one_liner(
    builder: DigestBuilder, events: int, escape: Callable[[str], str], fits: Callable[[str], bool]
) -> str:
    """The digest as one line, for an SMS in which no card has room."""
    _, story = builder.language.gettext, builder.stories[0]
    rest = _("(+{count} more, left out)", count=events - 1) if events > 1 else _("(details left out)")
    line = subject([story.as_event()], builder.language)
    tries = (f"{escape(one_line(line, length))} {rest}" for length in range(150, 1, -4))
    return next(filter(fits, tries), rest)


def neutralise(text: str) -> str:
    """The text with a zero-width space inside whatever a chat would read as a mention or markup."""
    return _MARKUP.sub("\\g<0>\u200b", text)


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\*_~`|\[$]", r"\\\g<0>", neutralise(text))


def _as_link(url: str) -> str:
    return re.sub(
        r"[<>\[\]()*`|\"\\]|@(?=everyone|here|room|all\b|channel)",
        lambda found: quote(found[0], safe=""),
        url,
    )
