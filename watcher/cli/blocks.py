"""A version's blocks and offers in a terminal."""

from __future__ import annotations

from collections.abc import Iterable

from watcher.cli.output import console, styled
from watcher.model.content import Block, Version


def print_version(version: Version, reasons: Iterable[str | None] | None = None) -> None:
    """A block with a reason is dimmed, and the reason follows it."""
    out = console()
    for offer in version.offers:
        parts = offer.name, offer.price, offer.currency, offer.availability, offer.location
        out.print(styled("  ".join(str(part) for part in parts if part is not None)), soft_wrap=True)
    if version.offers:
        return
    for block, reason in zip(version.blocks, reasons or [None] * len(version.blocks), strict=True):
        line = styled(_labelled(block), "dim" if reason else "bold" if block.kind == "heading" else "")
        out.print(line + styled(f"  (quiet: {reason})" if reason else "", "yellow"), soft_wrap=True)


def _labelled(block: Block) -> str:
    place = ", ".join(label for label in (block.row, block.column) if label and label != block.text)
    return f"{place}: {block.text}" if place else block.text
