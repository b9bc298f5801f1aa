"""Session ids and cache breakers under names of a site's own, which show by leading to the same pages."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

_OPAQUE = re.compile(r"(?=.*\d).{8,}")


def without(url: str, names: Collection[str]) -> str:
    """A canonical URL, less these parameters."""
    path, _, query = url.partition("?")
    if not (query and names):
        return url
    kept = [pair for pair in query.split("&") if pair.partition("=")[0] not in names]
    return f"{path}?{'&'.join(kept)}" if kept else path


def suspects(alias: str, original: str) -> set[str]:
    """The parameters in which two addresses of one page differ, if only opaque values do."""
    ours, theirs = (set(url.partition("?")[2].split("&")) - {""} for url in (alias, original))
    differing = [pair.partition("=") for pair in ours ^ theirs]
    names = {name for name, _, value in differing if _OPAQUE.match(value)}
    return names if without(alias, names) == without(original, names) else set()


def tells_apart(name: str, urls: Iterable[str]) -> bool:
    """Whether any two of these pages, which differ in content, differ in this parameter alone."""
    rest = [without(url, {name}) for url in urls]
    return len(set(rest)) < len(rest)
