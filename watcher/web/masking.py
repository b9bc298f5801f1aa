"""A watch's options without their secrets, and with them again when they are sent back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from watcher.config import headers
from watcher.errors import UsageError
from watcher.model.watch import Watch
from watcher.notify.routing import describe, is_description


def masked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options with channels' addresses and secret headers masked."""
    hidden = {"notify": list(map(describe, options["notify"]))} if "notify" in options else {}
    return {**options, **hidden} | (
        {"headers": headers.masked(options["headers"])} if "headers" in options else {}
    )


def unmasked(changes: Mapping[str, Any], watch: Watch) -> dict[str, Any]:
    """The changes with each masked channel or header replaced by the watch's own."""
    whole = dict(changes)
    if isinstance(sent := changes.get("headers"), dict):
        own = watch.headers or {}
        whole["headers"] = {k: own.get(k, v) if v == headers.HIDDEN else v for k, v in sent.items()}
    if isinstance(given := changes.get("notify"), str):
        given = given.splitlines()
    if isinstance(given, list) and all(isinstance(line, str) for line in given):
        whole["notify"] = _addresses([line.strip() for line in given], watch.notify)
    return whole


def _addresses(lines: Sequence[str], known: Sequence[str]) -> list[str]:
    """The lines, with each masked one replaced by its channel. Raises UsageError where that is a guess."""
    meant: dict[str, list[str]] = {}
    for channel in known:
        if channel not in lines:
            meant.setdefault(describe(channel), []).append(channel)
    for line, count in Counter(lines).items():
        if line in meant and count < len(meant[line]):
            raise UsageError(
                f"notify: {len(meant[line])} channels read {line}, so it is unclear which to keep; "
                "give their whole addresses, or delete one by its id at /api/v1/channels"
            )
        if is_description(line) and count > len(meant.get(line, ())):
            raise UsageError(
                "notify: a line is masked, and is not as one of this watch's channels was shown; "
                "give the whole address"
            )
    return [meant[line].pop(0) if meant.get(line) else line for line in lines]
