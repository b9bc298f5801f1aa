"""A version's blocks and offers in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from watcher.cli.output import console, counted, styled
from watcher.model.content import Block, Version
from watcher.model.items import Item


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


def print_items(items: Sequence[Item]) -> None:
    """Each item's title and link, with its other fields below."""
    out = console()
    if items:
        out.print(styled(f"\n{counted(len(items), 'item')}", "bold"))
    for item in items:
        out.print(styled(item.title) + styled(f"  {item.link or ''}".rstrip(), "dim"), soft_wrap=True)
        for name, value in item.fields.items():
            if value != item.title:
                out.print(styled(f"  {name}: ", "dim") + styled(str(value)), soft_wrap=True)
