"""People's names in bylines."""

from __future__ import annotations

import html
import re

from watcher.documents.dates import find_date
from watcher.documents.text import normalise

_BY = re.compile(
    r"(?:^|\s)(?i:(?:(?:written|posted|by|von|par|por|door|di|av|af)(?::\s*|\s+))+|"
    r"(?:author|autor(?:in)?|auteur|yazar|text|автор|作者|记者|نویسنده)\s*[:：]\s*)(?=\w)"
)
_AFTER_NAME = re.compile(
    r"\s*(?:[|·•/(]|(?<!\w)\d|\s[-–—]\s|"
    r"[.,]?\s(?i:on|am|le|el|in|updated|published|last|reviewed|edited|stand|aktualisiert)\b).*"
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|@|^\W*$|^[#/]|^(?:by|von|(?:no |the )?author|autor|admin|more|mehr)\W*$"
    r"|guidelines|editorial (?:process|policy)|richtlinien|\babout\b|\bposts\b|modified",
    re.IGNORECASE,
)
_JOINING = frozenset({"and", "&", "und", "et", "y", "en", "ve", "de", "van", "von", "der", "da", "del"})


def as_name(text: str) -> str | None:
    """The text without a leading "By", if it can be a name."""
    name = normalise(html.unescape(text))
    if by := _BY.match(name):
        name = name[by.end() :]
    name = name.strip(" ,:;-–—")
    return name if len(name) <= 80 and len(name.split()) <= 12 and not _NOT_A_NAME.search(name) else None


def _leading_name(text: str) -> str | None:
    """The name that stands before a date or other details."""
    name = _AFTER_NAME.sub("", text)
    if find_date(text) and not find_date(text[len(name) :]):  # the cut fell after the month's name
        name = name.rpartition(" ")[0]
    return as_name(name)


def name_after_by(text: str) -> str | None:
    by = _BY.search(text)
    return _leading_name(text[by.end() :]) if by and not text[by.end()].islower() else None


def bare_name(text: str, *, is_marked: bool = False) -> str | None:
    """The leading words, if they have the shape of a name. One that is marked as such may be any one word."""
    name = _leading_name(text)
    words = [word for word in (name or "").split() if word not in _JOINING]
    is_shaped = 2 <= len(words) <= 5 and not any(word[0].islower() or word[-1] == ":" for word in words)
    return name if is_shaped or (is_marked and len(words) == 1) else None
