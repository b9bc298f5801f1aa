"""Join printed lines into paragraphs, so that where lines and pages break makes no difference."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from watcher.documents.text import normalise
from watcher.model.content import Block

Bookmarks = dict[int, list[str]]  # by page, from 1

_EDGE_LINES = 3
_FEWEST_BOOK_PAGES = 8
_SECTION_NUMBER = re.compile(r"^(?:\d+|[A-Z](?=\.))(?:\.\d+)*\.? ")
_CONTENTS_ENTRY = re.compile(r"(.{2,200}?)(?:(?: ?[.·…_]){3,}+ ?| )(?:(\d{1,4})|[ivxl]{1,6})")
_PAGE_NUMBER = "\0"
_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"  # scripts that break lines anywhere
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PAGE_WORD = r"(?:page|p\.|seite|pagina|página|pág\.|strona|strana|sida|side|sayfa|sivu|стр\.|страница|第)"
_OF_TOTAL = r"(?:\s*(?:/|of|von|sur|de|di|van|av|af|z|из)\s*\d+)"
_NUMBERING = re.compile(rf"[-–—|·(\[\s]*(?:{_PAGE_WORD}\s*)?\0{_OF_TOTAL}?[-–—|·)\]页頁\s]*", re.IGNORECASE)
_NAMED_NUMBER = re.compile(rf"\b{_PAGE_WORD}\s*\0", re.IGNORECASE)
_BULLET = re.compile(r"[•◦▪■●‣\uf0b7]")
_ENDS_IN_FIGURE = re.compile(r"\d\s?(?:[%€$£]|[A-Z]{3})?$")
_LAYOUT = re.compile(rf"(?<=[^\W\d])[-‐]\s?(?=[^\W\d])|(?<=[-‐–—/{_UNSPACED}])\s|\s(?=[{_UNSPACED}])")
_JOINS_TIGHTLY = re.compile(rf"(?:\S[-‐–—/]|[{_UNSPACED}])$")


def paragraphs(pages: list[list[str]], bookmarks: Bookmarks) -> list[Block]:
    """The pages' paragraphs. Each has the bookmark above it and its page for a section."""
    clean = [[line for raw in page if (line := normalise(raw.translate(_LIGATURES)))] for page in pages]
    heads, body, feet = _take_running_lines(clean)
    lines = list(_placed(body, bookmarks, len(pages) > 1))
    return [*map(Block, heads), *_join(lines), *map(Block, feet)]


def _placed(pages: list[list[str]], bookmarks: Bookmarks, has_pages: bool) -> Iterator[Block]:
    """The lines. Those of a table of contents lose their numbers, which any edit may shift."""
    heading: tuple[str, ...] = ()
    is_contents = False
    last_seen = {_title_key(line): number for number, page in enumerate(pages, 1) for line in page}
    for number, page in enumerate(pages, 1):
        listed = (found for line in page if (found := _CONTENTS_ENTRY.fullmatch(line)))
        entries = {found[0]: found[1] for found in listed if int(found[2] or 0) <= len(pages)}
        ahead = sum(last_seen.get(_title_key(title), 0) > number for title in entries.values())
        # A price list has leaders too, so the titles must recur on later pages.
        is_contents = ahead >= (1 if is_contents else 3) and 2 * ahead >= len(entries)
        titles = {_title_key(title): normalise(title) for title in bookmarks.get(number, ())}
        if titles and titles.keys().isdisjoint(map(_title_key, page)):
            heading = (next(iter(titles.values())),)
        for line in page:
            if is_heading := _title_key(line) in titles:
                heading = (line,)
            section = heading + (f"page {number}",) * has_pages
            if is_contents and line in entries:
                yield Block(_SECTION_NUMBER.sub("", entries[line]), "item", section)
            else:
                yield Block(line, "heading" if is_heading else "text", section)


def _title_key(line: str) -> str:
    """A title's letters and digits, without its number, which may be set apart or left out."""
    return "".join(filter(str.isalnum, _SECTION_NUMBER.sub("", line[:200]))).casefold() or line


def without_layout(text: str) -> str:
    """What is left when the hyphens and spaces that a line break may bring are gone."""
    return _LAYOUT.sub("", " ".join(text.split()))


def _take_running_lines(pages: list[list[str]]) -> tuple[list[str], list[list[str]], list[str]]:
    """The running headers, each page's other lines, and the running footers, without page numbers."""
    # Numbering may start after a cover, or after a table of contents.
    ends = (
        (n, page[end].split()[side])
        for n, page in enumerate(pages, 1)
        if page
        for end in (0, -1)
        for side in (0, -1)
    )
    shifts = Counter(n - int(word) for n, word in ends if word.isdecimal() and len(word) < 5)
    shift, numbered = next(iter(shifts.most_common(1)), (0, 0))
    is_book = numbered >= max(_FEWEST_BOOK_PAGES, 0.6 * len(pages))
    masked = max((_edges(pages, each) for each in ((shift,) if is_book else (0, 1, 2))), key=_count_repeats)
    counts = Counter(text for edges in masked for text in set(edges.values()))
    least = max(2, 0.4 * len(pages))
    heads: dict[str, None] = {}
    feet: dict[str, None] = {}
    body: list[list[str]] = []
    for page, edges in zip(pages, masked, strict=True):
        body.append([])
        running = {n for n, text in edges.items() if counts[text] >= least or _is_numbering(text)}
        # A book's page number shares its line with the name of the chapter at hand.
        outermost = (
            (n, edges[n].split()) for n in (0, len(page) - 1) if is_book and page and n not in running
        )
        chapters = {n for n, words in outermost if _PAGE_NUMBER in (words[0], words[-1])}
        running |= chapters
        # They stand outside the body, so a line that has body text on both sides is body text.
        rest = [n for n in range(len(page)) if n not in running] or [0]
        for n, line in enumerate(page):
            if n not in running or rest[0] < n < rest[-1]:
                body[-1].append(line)
            elif n not in chapters and (text := _without_numbering(edges[n])) and text not in heads | feet:
                (heads if n < rest[0] else feet)[text] = None
    return list(heads), body, list(feet)


def _edges(pages: list[list[str]], shift: int) -> list[dict[int, str]]:
    """The first and last lines of each page by position, with that page's own number masked."""
    found = []
    for number, page in enumerate(pages, 1 - shift):
        own = re.compile(rf"(?<![\w.,/]){number}(?![\w%]|[.,]\d)")
        outer = [n for n in range(len(page)) if min(n, len(page) - 1 - n) < _EDGE_LINES]
        found.append({n: _mask(page[n], own) for n in outer})
    plain = Counter(line for page in pages for line in set(page))
    for page, edges in zip(pages, found, strict=True):
        edges.update({n: page[n] for n in edges if plain[page[n]] > 1})  # "Edition 2" on page 2
    return found


def _mask(line: str, own_number: re.Pattern[str]) -> str:
    return re.sub(rf"\0{_OF_TOTAL}", _PAGE_NUMBER, own_number.sub(_PAGE_NUMBER, line, count=1))


def _count_repeats(masked: list[dict[int, str]]) -> int:
    counts = Counter(text for edges in masked for text in edges.values() if _PAGE_NUMBER in text)
    return sum(count for count in counts.values() if count > 1)


def _is_numbering(text: str) -> bool:
    return bool(_NUMBERING.fullmatch(text) or (_NAMED_NUMBER.search(text) and text.endswith(_PAGE_NUMBER)))


def _without_numbering(text: str) -> str:
    return _NUMBERING.sub(" ", text).strip()


def _join(lines: list[Block]) -> Iterator[Block]:
    if not lines:
        return
    full_width = sorted(len(line.text) for line in lines)[len(lines) * 9 // 10]
    compounds = set(re.findall(r"\b\w+-\w+", "\n".join(line.text for line in lines).lower()))
    first, pieces = lines[0], list[str]()
    for line, following in zip(lines, [*lines[1:], Block("", "item")], strict=True):
        text, stands_alone = line.text, (line.kind, following.kind) != ("text", "text")
        if stands_alone or _ends_paragraph(text, following.text, full_width):
            yield replace(first, text="".join([*pieces, text]))
            first, pieces = following, []
        elif _is_split_word(text, following.text, compounds):
            pieces.append(text[:-1])
        else:
            pieces.append(text if _JOINS_TIGHTLY.search(text[-2:]) else f"{text} ")


def _ends_paragraph(line: str, following: str, full_width: int) -> bool:
    if _BULLET.match(following):
        return True
    if following[0].islower() or line.endswith((",", "-", "‐")):
        return False
    is_table_row = _ENDS_IN_FIGURE.search(line) and _ENDS_IN_FIGURE.search(following)
    had_room = len(line) + len(following.split()[0][:20]) < 0.7 * full_width
    return bool(is_table_row or had_room)


def _is_split_word(line: str, following: str, compounds: set[str]) -> bool:
    start, end = re.search(r"[^\W\d]+[-‐]$", line[-40:]), re.match(r"\w+", following)
    if not start or not end or not following[0].islower():
        return False
    return f"{start[0][:-1]}-{end[0]}".lower() not in compounds
