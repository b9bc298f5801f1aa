"""Telling the links that turn the pages of a list from those that lead to other pages."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from watcher.documents.links import Hyperlink, relations
from watcher.sites.wording import ARROWS, LONGEST_PAGING_WORD, ONWARD, PAGE_LABEL, PAGING, is_paging_word

Direction = Literal["next", "previous"]

_CLASS = re.compile(r"(?:^|[\s_-])(?:(next|older)|prev|previous|newer)(?:$|[\s_-])")
_FIRST_YEAR = 1900

_PAGE = r"page|paged|pg|pagina|seite|sayfa|strona|pagenum(?:ber)?|page_?(?:no|nr|index)|pn"
_NUMBERED = re.compile(
    rf"[?&](?:[\w%]*(?:_|%5B))?(?:({_PAGE})|offset|start|skip|limitstart)(?:%5D)?=(\d{{1,9}})(?=&|$)"
    rf"|[/_-]((?:comment-)?(?:{_PAGE}))[/_-]?(\d{{1,9}})(?=/?(?:\?|$)|\.\w+(?:\?|$))",
    re.IGNORECASE,
)
_CURSOR = re.compile(
    r"[?&](?:cursor|after|before|max_?id|page_?token|updated-max|continue)=[^&]*", re.IGNORECASE
)
_SECOND = re.compile(r"[/=_-]2(?:/|\.\w{2,5})?$")
_ENDS_IN_NUMBER = re.compile(r"\d(?:/|\.\w{2,5})?$")
_DIGITS = re.compile(r"\d+")
_TAIL = re.compile(r"(?:/(?:index|default))?(?:[/_-]?p?#)?(?:\.\w{2,5}|/)?$")


class _PagerLink(NamedTuple):
    url: str
    direction: Direction | None
    number: int | None
    shown: int | None = None  # what it is called; sites that count from 0 call ?page=1 "2"


@dataclass(frozen=True, slots=True)
class Pager:
    """The links with which a page turns to others of its list."""

    urls: frozenset[str] = frozenset()
    next: str | None = None
    previous: str | None = None


def is_first_page(url: str) -> bool:
    """Whether it only spells out what the list's plain address shows."""
    found = _NUMBERED.search(url)
    return found is not None and int(found[2] or found[4]) <= bool(found[1] or found[3])


def is_later_page(url: str) -> bool:
    """Whether the address itself says that it is a page of a list."""
    return _number(url) is not None or has_cursor(url)


def is_same_list(one: str, other: str) -> bool:
    """Whether two addresses differ in no more than a stated page number or cursor."""

    def parts(url: str) -> list[str]:
        return re.sub("[/?&]+", " ", _CURSOR.sub("", _NUMBERED.sub("", url))).split()

    return parts(one) == parts(other)


def has_cursor(url: str) -> bool:
    """Whether the address names an entry and not a page number, and so changes as the list moves."""
    return "?" in url and bool(_CURSOR.search(url))


def find_pager(
    here: str, links: Sequence[tuple[str, Hyperlink]], lists_things: Callable[[set[str]], bool]
) -> Pager:
    """`links` are those within the site, each with its canonical URL.

    Chapters and articles also have a "next". So an address that does not say that it is a later page is
    taken for one only if it is like this page's own, and this page `lists_things` other than such links.
    """
    stem, own = _stem(here), _number(here)
    sure: list[_PagerLink] = []
    doubtful: list[_PagerLink] = []
    worded: dict[str, str] = {}
    for url, link in links:
        is_kin, is_later = _stem(url) == stem, is_later_page(url)
        if url == here or not (is_kin or is_later):
            continue
        words = link.words
        direction, bare = _direction(link, words), words.strip(ARROWS)
        shown = int(bare) if bare.isdecimal() and len(bare) < 10 else None
        is_plain = _is_plain(words)
        turn = _PagerLink(url, direction, shown if (number := _number(url)) is None else number, shown)
        if is_later and (direction or (is_kin and is_plain)):
            sure.append(turn)
        elif is_kin and (is_plain or PAGE_LABEL.fullmatch(bare.lower()) or (direction and own is not None)):
            (sure if is_later and "?" in url else doubtful).append(turn)
        elif is_kin:
            worded[url] = words
    if any(turn.direction or "?" in turn.url for turn in sure):
        # Other addresses beside an outspoken pager are years or issues, but for that of the first page.
        sure += [turn for turn in doubtful if _fits_pager(turn)]
    else:
        likely = sure + [turn for turn in doubtful if (own is None and not sure) or _fits_pager(turn)]
        turns = any(_is_page_step(turn, here) for turn in likely)
        is_directed = own is not None and any(turn.direction for turn in likely)
        sure = likely if is_directed or (turns and lists_things({turn.url for turn in likely})) else []
    if not any(turn.direction == "next" for turn in sure) and not _following(sure, here):
        unusual = _unusually_worded(here, worded) or ([] if sure else _into_another_folder(here, links))
        sure += unusual if unusual and lists_things({turn.url for turn in unusual}) else []
    if (sure or _SECOND.search(here)) and (first := _back_to_first(here, links)):
        sure += first if sure or lists_things({turn.url for turn in first}) else []
    marked = {turn.direction: turn.url for turn in reversed(sure)}
    onward = marked.get("next") or _following(sure, here)
    back = marked.get("previous")
    return Pager(frozenset(turn.url for turn in sure), onward, None if back == onward else back)


def _is_plain(words: str) -> bool:
    """Whether a link says no more than a pager's would."""
    bare = words.strip(ARROWS)
    return not bare or bare.isdecimal() or is_paging_word(words)


def _fits_pager(turn: _PagerLink) -> bool:
    return bool(turn.direction) or (turn.number or 0) < 2 or is_later_page(turn.url)


def _is_page_step(turn: _PagerLink, here: str) -> bool:
    """Whether it has a direction, or counts pages and not years."""
    counts = turn.number in (1, 2, _place(here) - 1) and (turn.number or 0) < _FIRST_YEAR
    return bool(turn.direction) or counts or is_later_page(turn.url)


def _unusually_worded(here: str, worded: dict[str, str]) -> list[_PagerLink]:
    """Pager links such as "Browse earlier notices". More than two of that shape are no pager."""
    if len(worded) > 2:
        return []
    onward = [
        url
        for url, words in worded.items()
        if len(words) <= 2 * LONGEST_PAGING_WORD
        and ((says_so := bool(ONWARD.search(words.lower()))) or is_later_page(url))
        and (_comes_after(url, here, says_so) or (says_so and "?" in url and _number(url) is None))
    ]
    return (
        [_PagerLink(url, "next" if url in onward else "previous", None) for url in worded]
        if len(onward) == 1
        else []
    )


def _into_another_folder(here: str, links: Sequence[tuple[str, Hyperlink]]) -> list[_PagerLink]:
    """Pager links as from / to /archive/2. Those with words of their own are chapters or entries."""
    if is_later_page(here):
        return []
    seconds = (
        url
        for url, link in links
        if (_SECOND.search(url) and (link.words == "2" or _says_next(link)))
        or (_ENDS_IN_NUMBER.search(url) and _direction(link, link.words) == "next")
    )
    for url in islice(seconds, 5):
        kin = [(other, link) for other, link in links if _stem(other) == _stem(url) and other != here]
        onward = {other for other, link in kin if _says_next(link)}  # "More" under each entry leads to many
        if url != here and len(onward) < 2 and all(_is_plain(k.words) or _says_next(k) for _, k in kin):
            return [_PagerLink(other, "next" if other == url else None, None) for other, _ in kin]
    return []


def _back_to_first(here: str, links: Sequence[tuple[str, Hyperlink]]) -> list[_PagerLink]:
    """Pager links as from /archive/2 to /."""
    return [
        _PagerLink(url, None, 1)
        for url, link in links
        if len(url) < len(here) and _stem(url) != _stem(here) and _is_plain(link.words)
        if (link.words == "1" and not _ENDS_IN_NUMBER.search(url))
        or _direction(link, link.words) == "previous"
    ]


def _says_next(link: Hyperlink) -> bool:
    return _direction(link, link.words) == "next" or bool(ONWARD.search(link.words.lower()))


def _following(turns: list[_PagerLink], here: str) -> str | None:
    onward = (
        turn.url
        for turn in turns
        if turn.number and turn.direction != "previous" and _comes_after(turn.url, here, turn.shown == 2)
    )
    return min(onward, key=_place, default=None)


def _comes_after(url: str, here: str, says_so: bool) -> bool:
    if is_later_page(url) != is_later_page(here):
        return is_later_page(url) and (says_so or not is_first_page(url))
    return _place(url) > _place(here)


def _place(url: str) -> int:
    """Where in its list an address seems to be: its page number or offset, or else its last number."""
    if (number := _number(url)) is not None:
        return number
    numbers = _DIGITS.findall(url.split("/", 3)[-1])
    return int(numbers[-1][:9]) if numbers and _ENDS_IN_NUMBER.search(url) else 0


def _direction(link: Hyperlink, words: str) -> Direction | None:
    element = link.element
    related = relations(element)
    if "next" in related:
        return "next"
    if "prev" in related or "previous" in related:
        return "previous"
    if len(words) > LONGEST_PAGING_WORD:
        return None
    for text in (words, element.get("aria-label"), element.get("title")):
        if text and (found := PAGING.fullmatch(text.strip(ARROWS).lower())):
            return "next" if found[1] else "previous" if found[2] else None
    parent = element.getparent()
    classes = element.get("class", "") + (" " + parent.get("class", "") if parent is not None else "")
    if found := _CLASS.search(classes.lower()):
        return "next" if found[1] else "previous"
    return "next" if words in ("›", ">", "→") else "previous" if words in ("‹", "<", "←") else None


@lru_cache(maxsize=4096)
def _number(url: str) -> int | None:
    found = _NUMBERED.search(url)
    return int(found[2] or found[4]) if found else None


@lru_cache(maxsize=4096)
def _stem(url: str) -> str:
    """What the addresses of one list's pages have in common."""
    path = _NUMBERED.sub("", "/" + url.partition("?")[0].split("/", 3)[-1])
    return _TAIL.sub("", _DIGITS.sub("#", path), count=1)
