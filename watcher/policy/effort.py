"""Which pages are light: sure to be read and compared in a moment, whatever they hold."""

from __future__ import annotations

from watcher.documents.sniff import sniff
from watcher.model.content import Snapshot, Version
from watcher.model.watch import Watch

_MOST_BYTES = 1_000_000
_MOST_BLOCKS = 2000
_MOST_CHARACTERS = 150_000


class Heavy(Exception):
    """What was begun as light work has turned out not to be."""


def is_light_to_read(watch: Watch, snapshot: Snapshot) -> bool:
    """A file's size does not bound its work, as HTML's does. Nor does it bound a user's patterns."""
    has_rules = watch.select or watch.exclude or watch.ignore or watch.matters or watch.trigger
    return (
        watch.kind == "page"
        and not has_rules
        and len(snapshot.body) <= _MOST_BYTES
        and sniff(snapshot.body, snapshot.content_type) == "html"
    )


def is_light_to_compare(version: Version) -> bool:
    blocks = version.blocks
    return len(blocks) <= _MOST_BLOCKS and sum(len(block.text) for block in blocks) <= _MOST_CHARACTERS
