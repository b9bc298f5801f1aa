"""Blocks written out as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from watcher.documents.runs import around, code_of, table_rows
from watcher.model.content import Block


def as_text(blocks: Sequence[Block]) -> str:
    """An empty line between paragraphs; a table's cells are divided by tabs."""
    paragraphs = []
    for kind, run in _runs(blocks):
        if kind == "cell":
            rows = ([" ".join(part.text for part in cell) for cell in row] for row in table_rows(run))
            paragraphs.append("\n".join("\t".join(row).rstrip("\t") for row in rows))
        elif kind == "code":
            paragraphs.append(code_of(run))
        else:
            paragraphs.append(("\n\n" if kind in ("text", "heading") else "\n").join(map(_words, run)))
    return "\n\n".join(paragraphs)


def _runs(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Neighbours of one kind, and of one table or listing."""

    def key(block: Block) -> tuple[str, object]:
        if block.kind == "cell":
            table = around(block, "table")
            return ("item" if table is None else "cell"), table
        return block.kind, around(block, "pre") if block.kind == "code" else None

    return ((kind, list(run)) for (kind, _), run in groupby(blocks, key))


def _words(block: Block) -> str:
    return f"{block.column}: {block.text}" if block.kind == "field" and block.column else block.text
