"""Showing text that a page strikes out, such as an old price. It is stored as ~~text~~."""

from __future__ import annotations

import re
import sys

from markupsafe import Markup, escape

from watcher.diff.words import Mark, mark

_STRUCK = re.compile(r"~~(?!\s)([^~]+)(?<!\s)~~")


def struck(text: str) -> Markup:
    """The text as HTML, escaped, with its struck parts in <s>."""
    return Markup(_STRUCK.sub(r"<s>\1</s>", str(escape(text))))


def mark_words(before: str | None, after: str | None) -> list[Mark]:
    """As `diff.words.mark`, but a struck part counts as one word, so that no run cuts it in two."""
    used = {*(before or ""), *(after or "")}
    unused = (chr(code) for code in range(sys.maxunicode, 0, -1) if chr(code) not in used)
    placeholders: dict[str, str] = {}

    def placeholder(found: re.Match[str]) -> str:
        return placeholders.setdefault(found[0], next(unused))

    marks = mark(*(_STRUCK.sub(placeholder, text or "") for text in (before, after)))
    parts = {ord(character): part for part, character in placeholders.items()}
    return [(kind, text.translate(parts)) for kind, text in marks]
