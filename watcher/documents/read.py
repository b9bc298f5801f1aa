"""From a snapshot to a version, whatever its format."""

from __future__ import annotations

import hashlib
import json

from watcher.documents.decode import decode
from watcher.documents.formats.plain import binary_blocks, text_blocks
from watcher.documents.sniff import sniff
from watcher.documents.text import make_version
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.watch import Limits, Watch

# Raise it whenever the same bytes may read differently: baselines are then read again, not compared.
READER_VERSION = 1

_READING_OPTIONS = (
    *("select", "exclude", "ignore", "encoding", "key", "render", "wait_for"),
    *("decimal", "currency", "source", "licence", "preset", "feed", "postcodes", "fuels"),
)


def reading_key(watch: Watch) -> str:
    """Digests taken under one key say nothing about those taken under another."""
    options = [getattr(watch, name) for name in _READING_OPTIONS]
    text = json.dumps([READER_VERSION, watch.kind == "price", options], sort_keys=True, default=dict)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    """Read a snapshot under a watch's rules. Raises PageError when it holds no usable page."""
    if not snapshot.body or snapshot.body.isspace():
        raise PageError("the reply is empty")
    format = sniff(snapshot.body, snapshot.content_type)
    if format == "html":
        from watcher.documents.html.read import read_html

        return read_html(snapshot, watch, limits)
    if format in ("binary", "pdf", "zip", "gzip"):
        return make_version(snapshot.url, "binary", binary_blocks(snapshot.body), watch, limits)
    text = decode(snapshot.body, snapshot.content_type, watch.encoding, html=False)
    return make_version(snapshot.url, "text", text_blocks(text), watch, limits)
