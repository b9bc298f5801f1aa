"""Plain text, and files that can only be watched by size and digest."""

from __future__ import annotations

import hashlib

from watcher.documents.text import normalise
from watcher.model.content import Block


def text_blocks(text: str) -> list[Block]:
    return [Block(line) for line in map(normalise, text.splitlines()) if line]


def binary_blocks(body: bytes) -> list[Block]:
    facts = {"size": f"{len(body):,} bytes", "SHA-256": hashlib.sha256(body).hexdigest()}
    return [Block(text, "field", row="File", column=name) for name, text in facts.items()]
