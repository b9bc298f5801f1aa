"""The limits that every kind of document shares."""

from __future__ import annotations

from watcher.errors import PageError
from watcher.model.watch import Limits


def check_size(size: int, what: str, limits: Limits) -> None:
    if size > limits.body_bytes:
        raise PageError(
            f"{what} is too large: over the limit of {limits.max_body_mb:g} MB (max_body_mb)", "too_large"
        )


def check_count(count: int, what: str, limits: Limits) -> None:
    if count > limits.max_values:
        raise PageError(f"the document has more than the limit of {limits.max_values:,} {what} (max_values)")


def too_deep(levels: int) -> PageError:
    return PageError(f"nesting is deeper than the limit of {levels:,} levels (max_nesting)")
