"""Blocks written out as plain text or as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lxml.etree import _Element as Element

from watcher.model.content import Block

_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+=-]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def as_text(blocks: Sequence[Block]) -> str:
    """An empty line between paragraphs; a table's cells are divided by tabs."""
    paragraphs = []
    for kind, run in _runs(blocks):
        if kind == "cell":
            paragraphs.append("\n".join("\t".join(row) for row in _rows(run)))
        elif kind == "code":
            paragraphs.append(_code(run))
        else:
            paragraphs.append(("\n\n" if kind in ("text", "heading") else "\n").join(map(_words, run)))
    return "\n\n".join(paragraphs)


def as_markdown(blocks: Sequence[Block]) -> str:
    paragraphs = []
    for kind, run in _runs(blocks):
        if kind == "cell":
            paragraphs.append(_table(_rows(run)))
        elif kind == "code":
            code = _code(run)
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
            paragraphs.append(f"{fence}\n{code}\n{fence}")
        elif kind == "heading":
            paragraphs += [f"{'#' * _level(block)} {escaped(block.text)}" for block in run]
        elif kind == "text":
            paragraphs += [escaped(block.text) for block in run]
        else:
            paragraphs.append("\n".join(f"{_bullet(block)} {escaped(_words(block))}" for block in run))
    return "\n\n".join(paragraphs)


def escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _runs(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Neighbours of one kind, and of one table or listing."""

    def key(block: Block) -> tuple[str, object]:
        if block.kind == "cell":
            table = _around(block, "table")
            return ("item" if table is None else "cell"), table
        return block.kind, _around(block, "pre") if block.kind == "code" else None

    return ((kind, list(run)) for (kind, _), run in groupby(blocks, key))


def _around(block: Block, *tags: str) -> Element | None:
    element = block.element
    return element if element is None or element.tag in tags else next(element.iterancestors(*tags), None)


def _words(block: Block) -> str:
    return f"{block.column}: {block.text}" if block.kind == "field" and block.column else block.text


def _rows(cells: list[Block]) -> list[list[str]]:
    rows = []
    for element, row in groupby(cells, lambda block: _around(block, "tr")):
        texts: list[str] = []
        siblings = () if element is None else element.iterchildren("td", "th")
        places: dict[Element | None, int] = {cell: place for place, cell in enumerate(siblings)}
        for cell, parts in groupby(row, lambda block: _around(block, "td", "th")):
            texts += [""] * (places.get(cell, 0) - len(texts))  # empty cells keep their place
            texts.append(" ".join(part.text for part in parts))
        rows.append(texts)
    return rows


def _table(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    lines = [[*map(escaped, row), *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _code(lines: list[Block]) -> str:
    """A listing with its indentation, which blocks do not keep."""
    texts = [line.text for line in lines]
    listing = _around(lines[0], "pre")
    written = "" if listing is None else "".join(listing.itertext()).strip("\n").rstrip()
    is_whole = [" ".join(line.split()) for line in written.splitlines() if line.strip()] == texts
    return written if is_whole else "\n".join(texts)


def _level(heading: Block) -> int:
    """The first level is kept for the title."""
    tag = "" if heading.element is None else str(heading.element.tag)
    return max(int(tag[1]), 2) if re.fullmatch("h[1-6]", tag) else min(len(heading.section) + 2, 6)


def _bullet(item: Block) -> str:
    listed = _around(item, "ol", "ul")
    return "1." if listed is not None and listed.tag == "ol" else "-"
