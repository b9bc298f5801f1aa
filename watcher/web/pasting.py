"""Addresses as people paste them: like a list file, but also several in one line."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from watcher.config.lists import WatchList, parse_list

_WITH_SCHEME = re.compile(r"[a-z][\w+.-]*://\S*", re.IGNORECASE)
_BARE = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?P<path>/\S*)?")


def read_pasted(text: str, form: Mapping[str, Any]) -> WatchList:
    pieces = [piece for word in text.split() for piece in _pieces(word)]
    if len(pieces) == 1 and _WITH_SCHEME.fullmatch(text.strip()):
        return WatchList([{"url": text.strip()}])  # taken to the letter, so that its own fault is named
    if _only_addresses(pieces):
        text = "\n".join(pieces)
    return parse_list(text.encode(errors="replace") + b"\n", "The pasted text", form)


def _pieces(word: str) -> list[str]:
    """A word, split before each further address. Commas within a query do not split it."""
    head, mark, query = word.strip(",;").partition("?")
    *earlier, last = re.split(r"[,;](?=https?://)", head, flags=re.IGNORECASE)
    return [piece for piece in (*earlier, last + mark + query) if piece]


def _only_addresses(pieces: list[str]) -> bool:
    """Whether all are addresses. Beside whole ones, "Shop.com" or "list.pdf" is a name."""
    bare = [_BARE.fullmatch(piece) for piece in pieces if not _WITH_SCHEME.fullmatch(piece)]
    alone = len(bare) == len(pieces)
    return all(found and (alone or found["path"] or found[0].startswith("www.")) for found in bare)
