"""Plain text, and files that can only be watched by size and digest."""

from __future__ import annotations

import hashlib
import re

from watcher.documents.formats.sizes import check_count
from watcher.documents.text import normalise
from watcher.model.content import Block
from watcher.model.watch import Limits


def text_blocks(text: str, limits: Limits) -> list[Block]:
    check_count(max(text.count("\n"), text.count("\r")), "lines", limits)
    return [Block(line) for line in map(normalise, re.split("[\r\n]+", text)) if line]


def binary_blocks(body: bytes) -> list[Block]:
    facts = {"size": f"{len(body):,} bytes", "SHA-256": hashlib.sha256(body).hexdigest()}
    return [Block(text, "field", row="File", column=name) for name, text in facts.items()]
