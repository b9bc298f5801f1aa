"""Blocks as lines to read: a table's row, or a record, is one line."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby

from watcher.model.content import Block


@dataclass(frozen=True, slots=True)
class Line:
    blocks: tuple[Block, ...]
    quiet: str | None = None  # why an edit here would not alert

    @property
    def kind(self) -> str:
        return self.blocks[0].kind

    @property
    def text(self) -> str:
        if self.kind == "field":
            fields = (
                f"{block.column}: {block.text}" if block.column else block.text for block in self.blocks
            )
            return " · ".join(filter(None, (self.blocks[0].row, *fields)))
        return (" · " if self.kind in ("cell", "option") else " ").join(block.text for block in self.blocks)


def as_lines(blocks: Iterable[tuple[Block, str | None]]) -> list[Line]:
    runs = groupby(blocks, lambda pair: (_place(pair[0]), pair[1]))
    return [Line(tuple(block for block, _ in run), quiet) for (_, quiet), run in runs]


def plain_lines(blocks: Iterable[Block]) -> list[Line]:
    return as_lines((block, None) for block in blocks)


def _place(block: Block) -> Hashable:
    """A key that is equal for neighbouring blocks that make one line."""
    if block.element is not None:
        return block.element.getparent() if block.kind in ("cell", "option") else block.element
    return (block.section, block.row) if block.row else id(block)
