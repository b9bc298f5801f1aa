"""Addresses without end: calendars, filters that combine, and paths that grow."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from watcher.model.content import Version
from watcher.sites.paging import is_later_page

LONGEST_URL = 2000
_MOST_SEGMENTS = 20
_MOST_PARAMETERS = 12
_MOST_REPEATS = 3
_NEW_WORDS = 3  # a page with no more than these, beyond the one that led to it, adds nothing
_DATE = re.compile(
    r"(?<!\d)(?:19|2\d)\d\d(?:[-/._]\d\d?|\d{4})(?!\d)|[?&](?:year|month|week|day|date|ym)="
    r"|/(?:cal|[ck]alend[a-z]+|agenda|day|week|month)/-?\d",
    re.IGNORECASE,
)
_ID = re.compile(r"(?<==)\d{1,6}$")
_VARIABLE = re.compile(r"[^/]*\d[^/]*(?:/[^/]*\d[^/]*)*")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|\b[^\W\d]+\b")
_NESTED = re.compile(r"%25(?:25)+", re.IGNORECASE)  # an address inside an address inside an address


def is_endless(url: str) -> bool:
    """Whether the address alone shows that it comes from a loop."""
    path, _, query = url.partition("?")
    segments = path.split("/")[3:]
    if len(url) > LONGEST_URL or len(segments) > _MOST_SEGMENTS:
        return True
    if len(segments) > _MOST_REPEATS:
        words = Counter(segment for segment in segments if segment and not segment.isdigit())
        if max(words.values(), default=0) > _MOST_REPEATS:
            return True
    if not query:
        return False
    names = Counter(pair.partition("=")[0] for pair in query.split("&"))
    return (
        names.total() > _MOST_PARAMETERS or max(names.values()) > _MOST_REPEATS or bool(_NESTED.search(query))
    )


def suspect_family(here: str, onward: Sequence[str], has_entries: bool) -> str | None:
    """The family of addresses that a page would belong to, if some of its new links are a trap's."""
    family = _family(here)
    kin = [url for url in onward if is_derived(url, here)]
    if not kin:
        return None
    if family.startswith("path"):
        if any(_family(url) != family for url in kin):
            return "path that grows"
        # Numbered pages that each lead to several others of their level are a catalogue, not a counter.
        return None if len(kin) > 1 and all(url.count("/") == here.count("/") for url in kin) else family
    is_catalogue = len(kin) > 1 and len({_ID.sub("", url) for url in (here, *kin)}) == 1
    is_list = (has_entries and is_later_page(here)) or (is_catalogue and family.startswith("query"))
    return f"list {family}" if is_list else family


def is_derived(url: str, here: str) -> bool:
    """Whether a page makes this address from its own: with another number, filter or folder."""
    if is_alike(url, here):
        return True
    path, _, query = here.partition("?")
    return url.startswith(f"{path}?" if query else f"{path.rstrip('/')}/")


def is_alike(url: str, here: str) -> bool:
    return _family(url) == _family(here)


def shape_of(url: str) -> str:
    """An address without its numbers and its last name, which the articles of one list have in common."""
    return _VARIABLE.sub("#", url.partition("?")[0].split("/", 3)[-1].rstrip("/").rpartition("/")[0])


def _family(url: str) -> str:
    """What the addresses that one trap makes have in common."""
    path, _, query = url.split("/", 3)[-1].partition("?")
    pattern = _VARIABLE.sub("#", path).rstrip("/")
    if _DATE.search(url):
        return f"date {pattern.removesuffix('#').rstrip('/')}"
    return f"query {pattern} {query.partition('=')[0]}" if query else f"path {pattern}"


def allowance(family: str) -> int:
    """How many suspect pages of a family are fetched. Numbered paths are mostly real."""
    return {"date": 12, "query": 20, "path": 200, "list": 200}[family.partition(" ")[0]]


def adds_nothing(text: str, others: Iterable[str], referrers: Iterable[Version]) -> bool:
    """Whether a page says what those that led to it said, but for numbers and a month's name.

    `others` are the words of its new links to pages unlike itself. For those, a new number is news too.
    """
    words = set(_WORD.findall(text))
    titles = [title for title in others if _WORD.search(title)]
    said = ""
    for referrer in referrers:
        said += f"\n{referrer.text}"
        words.difference_update(_WORD.findall(referrer.text))
        if len(words) <= _NEW_WORDS and all(re.search(rf"{re.escape(t)}(?!\d)", said) for t in titles):
            return True
    return False
