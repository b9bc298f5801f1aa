"""A version's blocks as CommonMark, with GitHub's tables and struck-out text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from urllib.parse import quote

from lxml.etree import _Element as Element

from watcher.documents.html.numbers import list_numbers
from watcher.documents.inline import Span, Spans, unmarked
from watcher.documents.runs import DATA, around, code_of, placed, runs, table_rows
from watcher.model.content import Block, Version, numbered

_DEEPEST = 12  # lists and quotations in one another
_EMPHASIS = {"strong": "**", "em": "*"}
_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_OPENER = re.compile(r"^(?:(?=[#>+=-])|\d+(?=[.)](?: |$)))")  # up to what would begin a list or a heading
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight(?:-source)?)-(?!default|none)([\w+#]+)", re.ASCII)
_NOT_IN_LINK = re.compile(r"[\x00-\x20\x7f<>\\|`]")
_PERMALINKS = frozenset("¶#§🔗\uf0c1")


def as_markdown(version: Version, blocks: Sequence[Block], title: str | None = None) -> str:
    """Some of a version's blocks. The title is the only heading of the first level."""
    return _Writer(version).write(blocks, title)


def escaped(text: str) -> str:
    """Text that Markdown shows as it is, within a line."""
    return _MARKUP.sub(r"\\\g<0>", text)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _most_ticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


class _Writer:
    def __init__(self, version: Version) -> None:
        self._format, self._spans = version.format, Spans(version)
        self._here = f"{version.url}#"
        self._numbers = {id(block): number for number, block in numbered(version.blocks)}
        self._entries: dict[Element, str] = {}  # the numbers of the ordered lists met so far
        self._indents: dict[Element, str] = {}  # of the entries and quotations that have begun
        self._lines: list[str] = []
        self._last: list[Element] = []

    def write(self, blocks: Sequence[Block], title: str | None) -> str:
        headline = next((b for b in blocks if b.kind == "heading" and self._words(b) == title), None)
        if title and headline is None:
            self._add(_heading(1, escaped(title)))
        has_headings = self._format in DATA or any(block.kind == "heading" for block in blocks)
        section: tuple[str, ...] = (title or "",)
        for shape, run in runs(blocks, self._format):
            block = run[0]
            if block.element is None and not has_headings and block.section not in ((), section):
                section = block.section  # a sheet, or an entry of a feed
                self._add(_heading(2, _linked(escaped(" › ".join(block.section)), block.link)))
            if shape == "code":
                self._add(fenced(code_of(run), _language(block)), block.element)
            elif shape == "table":
                self._add(self._table(run), around(block, "table"))
            elif block.kind == "heading":
                self._add(
                    _heading(1 if block is headline else _level(block), self._line(block)), block.element
                )
            elif block.element is None:
                self._add_unmarked(block)
            else:
                self._add(_paragraph(self._line(block)), block.element)
        return "\n".join(self._lines)

    def _add(self, text: str, element: Element | None = None, *, tight: bool = False) -> None:
        """A paragraph, inside the list entries and quotations that stand around its element."""
        outer = [] if element is None else [element, *element.iterancestors("li", "blockquote")]
        boxes = [box for box in reversed(outer) if box.tag in ("li", "blockquote")][:_DEEPEST]
        begun = "".join(self._indents.get(box, "") for box in boxes)
        first = begun + "".join(self._begin(box) for box in boxes if box not in self._indents)
        if self._lines and not (tight or _next_entry(self._last, boxes, first)):
            self._lines.append(begun.rstrip())
        rest = "".join(self._indents[box] for box in boxes)
        for number, line in enumerate(text.split("\n")):
            prefix = rest if number else first
            self._lines.append(prefix + line if line else prefix.rstrip())
        self._last = boxes

    def _begin(self, box: Element) -> str:
        if box.tag == "blockquote":
            return self._indents.setdefault(box, "> ")
        if (parent := box.getparent()) is not None and parent.tag == "ol" and box not in self._entries:
            self._entries |= {box: ""} | dict(list_numbers(parent))
        marker = _marker(self._entries.get(box, ""))
        self._indents[box] = " " * (marker.index(" ") + 1)
        return marker

    def _add_unmarked(self, block: Block) -> None:
        """A block of a file that is not HTML."""
        if block.kind == "text" or self._format == "feed":
            self._add(_paragraph(self._line(block)))
            return
        number = self._numbers[id(block)].removesuffix(". ")
        marker = "    " * (block.number or "").count(".") + _marker(number)
        in_list = bool(self._lines and re.match(r" *(?:-|\d+\.) ", self._lines[-1]))
        self._add(
            (marker if in_list else marker.lstrip())
            + _paragraph(_line(unmarked(placed(block, self._format)))),
            tight=in_list,
        )

    def _table(self, blocks: Sequence[Block]) -> str:
        rows = [
            ["<br>".join(re.sub(r"(?<!\\)\|", r"\\|", self._line(block)) for block in cell) for cell in row]
            for row in table_rows(blocks)
        ]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _shown(self, block: Block) -> list[Span]:
        spans = self._spans.of(block)
        spans = [(text, mark) for text, mark in spans if not (mark.link and text in _PERMALINKS)] or spans
        if block.kind != "heading":
            return spans
        # A heading's link to its own page leads to itself, or back to the table of contents.
        return [
            (text, m._replace(link=None) if (m.link or "").startswith(self._here) else m) for text, m in spans
        ]

    def _words(self, block: Block) -> str:
        return "".join(text for text, _ in self._shown(block)).strip()

    def _line(self, block: Block) -> str:
        return _line(self._shown(block))


def _line(spans: Sequence[Span]) -> str:
    line = ""
    for is_struck, run in groupby(spans, lambda span: span[1].is_struck):
        line += "~~" * is_struck
        for link, words in groupby(run, lambda span: span[1].link):
            if link and line.endswith("!"):  # which would make a picture of it
                line = line[:-1] + "\\!"
            line += _linked(_styled(list(words)), link)
        line += "~~" * is_struck
    return line.strip()


def _styled(spans: Sequence[Span]) -> str:
    written = ""
    for at, (text, (_, style, _)) in enumerate(spans):
        following = spans[at + 1][0] if at + 1 < len(spans) else ""
        if style == "code":
            ticks, gap = "`" * (_most_ticks(text) + 1), " " * ("`" in text)
            written += f"{ticks}{gap}{text}{gap}{ticks}"
        elif style in ("sup", "sub"):
            written += f"<{style}>{escaped(text)}</{style}>"
        elif style and _can_emphasise(written[-1:], text, following[:1]):
            written += f"{_EMPHASIS[style]}{escaped(text)}{_EMPHASIS[style]}"
        else:
            written += escaped(text)
    return written


def _can_emphasise(before: str, text: str, after: str) -> bool:
    """Whether asterisks would read as emphasis: not beside another's, nor between a letter and a sign."""
    edges = (before, text[0]), (after, text[-1])
    return "*" not in before + text and all(inner.isalnum() or outer in " .,;:!?()" for outer, inner in edges)


def _paragraph(line: str) -> str:
    return _OPENER.sub(r"\g<0>\\", line)


def _linked(words: str, link: str | None) -> str:
    if not link:
        return words
    address = _NOT_IN_LINK.sub(lambda found: quote(found[0]), link)
    return "[{}]({})".format(words, re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", address))


def _heading(level: int, words: str) -> str:
    return "#" * level + " " + re.sub(r" (#+)$", r" \\\1", words)


def _level(heading: Block) -> int:
    marked = around(heading, "h1", "h2", "h3", "h4", "h5", "h6")
    return min(len(heading.section) + 2, 6) if marked is None else max(int(str(marked.tag)[1]), 2)


def _marker(number: str) -> str:
    """The marker of a list's entry. Markdown numbers only in digits, so a letter follows a bullet."""
    return f"{number}. " if number.isdigit() else f"- {number}. " if number else "- "


def _next_entry(last: Sequence[Element], boxes: Sequence[Element], marker: str) -> bool:
    """Whether an entry of a list follows another, so that no empty line is needed."""
    if not last or not boxes or last[0].getparent() is not boxes[0].getparent():
        return False
    if any(box.tag != "li" for box in (*last, *boxes)) or marker.isspace():
        return False
    # A list that begins with another number than 1 would be read as part of the paragraph above it.
    return marker.split()[0] in ("-", "1.") or boxes[-1].getparent() in (box.getparent() for box in last)


def _language(line: Block) -> str:
    if (listing := around(line, "pre")) is None:
        return ""
    near: Iterable[Element] = (*listing.iterchildren("code"), listing, *islice(listing.iterancestors(), 2))
    found = _LANGUAGE.search(" ".join(element.get("class", "") for element in near))
    return found[1] if found else ""


def _most_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
