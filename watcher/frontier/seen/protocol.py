"""What every kind of seen set does."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO, Protocol


@dataclass(frozen=True, slots=True)
class SeenStats:
    kind: str  # "bloom" or "set"
    place: str  # its file, or its keys in Redis
    count: int
    memory: int  # bytes
    capacity: int | None = None  # of a filter, until it next grows
    stages: int | None = None
    fill: float | None = None  # the share of a filter's bits that are set
    error_rate: float = 0.0  # the chance that a new URL is taken for a seen one


class Seen(Protocol):
    """A copy of what the database knows. Its stamp says which state of the database it copies."""

    def unseen(self, urls: Iterable[str]) -> list[str]:
        """Those of the URLs that it does not hold, in their order."""

    def add(self, urls: Iterable[str]) -> None: ...

    def stamp(self) -> str | None:
        """None when it is new, lost or damaged."""

    def restamp(self, old: str, new: str) -> None:
        """Move on to a new stamp, unless it has missed a step: then it stays stale, and gets rebuilt."""

    def rebuild(self, urls: Iterable[str], stamp: str) -> None:
        """Hold these URLs and no others."""

    def stats(self) -> SeenStats: ...

    def export(self, file: BinaryIO) -> None:
        """Write a filter as pybloom-live does, and a set as a URL a line."""

    def close(self) -> None: ...
