"""Long sequences in pieces."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists of at most `size` items. The default fits one SQL statement, and holds Redis up only briefly."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
