"""A version's blocks and offers in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat

from watcher.cli.output import console, styled
from watcher.model.content import Version, numbered
from watcher.model.items import Item
from watcher.words.plurals import count_of


def print_version(version: Version, reasons: Iterable[str | None] | None = None) -> None:
    """Print its offers, or else its blocks. A block with a reason is dimmed, and the reason follows it."""
    out = console()
    for offer in version.offers:
        parts = offer.name, offer.price, offer.currency, offer.availability, offer.location
        out.print(styled("  ".join(str(part) for part in parts if part is not None)), soft_wrap=True)
    if version.offers:
        return
    for (number, block), reason in zip(numbered(version.blocks), reasons or repeat(None), strict=False):
        line = styled(number + block.labelled, "dim" if reason else "bold" if block.kind == "heading" else "")
        out.print(line + styled(f"  (quiet: {reason})" if reason else "", "yellow"), soft_wrap=True)


def print_items(items: Sequence[Item]) -> None:
    """Each item's title and link, with its other fields below."""
    out = console()
    if items:
        out.print(styled(f"\n{count_of(len(items), 'item')}", "bold"))
    for item in items:
        out.print(styled(item.title) + styled(f"  {item.link or ''}".rstrip(), "dim"), soft_wrap=True)
        for name, value in item.fields.items():
            if value != item.title:
                out.print(styled(f"  {name}: ", "dim") + styled(str(value)), soft_wrap=True)
