"""The one text that fingerprints, diffs and alerts share, whatever the format."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from lxml.etree import _Element as Element

from watcher.documents.ignoring import Eraser
from watcher.model.content import Block, Format, Version
from watcher.model.watch import Limits, Watch

# Controls, soft hyphens, zero-width spaces and direction marks. The joiners stay: Persian spells with them.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_RUN_OF_MARKS = re.compile(r"(\W{200})")  # composing takes quadratic time in a run of accents


def normalise(text: str) -> str:
    """One line in composed form, with single spaces and no invisible characters."""
    text = text.strip()
    if "  " in text or not text.isprintable():  # no white space but the space is printable
        text = " ".join(text.split())
        if not text.isprintable():
            text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))
            text = " ".join(text.split()).strip(" \u200c\u200d")
    if text.isascii():
        return text
    if len(text) < 1000:
        return normalize("NFC", text)
    return "".join(normalize("NFC", piece) for piece in _RUN_OF_MARKS.split(text))


def make_version(
    url: str,
    format: Format,
    blocks: Iterable[Block],
    watch: Watch,
    limits: Limits,
    *,
    title: str | None = None,
    tree: Element | None = None,
) -> Version:
    """Take the ignored text out of normalised blocks, drop the empty ones, and fingerprint the rest."""
    if watch.ignore:
        eraser = Eraser(watch.ignore, limits.max_regex_seconds)
        blocks = (_without_ignored(block, eraser) for block in blocks)
    kept = tuple(block for block in blocks if block.text)
    return Version(url, format, _fingerprint(kept), kept, title, tree=tree)


def _without_ignored(block: Block, eraser: Eraser) -> Block:
    # Labels and headings are quoted in alerts, so the ignored text leaves them too.
    erase = eraser.erase
    return replace(
        block,
        text=erase(block.text),
        section=tuple(filter(None, map(erase, block.section))),
        row=block.row and (erase(block.row) or None),
        column=block.column and (erase(block.column) or None),
        documents=tuple((erase(words), kept) for words, link in block.documents if (kept := erase(link))),
    )


def _fingerprint(blocks: Sequence[Block]) -> str:
    lines = []
    for block in blocks:
        lines.append(block.text)
        if block.row or block.column:  # a value that moves to an empty cell leaves the text as it was
            lines.append(f"\x1f{block.row or ''}\x1f{block.column or ''}")
        if block.number:
            lines.append(f"\x1d{block.number}")
        if block.documents:
            lines.extend(f"\x1e{link}" for _, link in block.documents)
    return hashlib.sha256("\n".join(lines).encode("utf-8", "surrogatepass")).hexdigest()
