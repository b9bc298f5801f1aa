"""Finding session ids and cache breakers that have names of a site's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

_OPAQUE = re.compile(r"(?=.*\d).{8,}")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[^-_ ]{12,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{12,}")
_SHORT_ID = re.compile(r"(?:sid|\w*sess\w*|token|visit(?:or)?|_)=(?!(?:19|20)\d\d$)(?=.*\d).{4}", re.I)


def without(url: str, names: Collection[str]) -> str:
    """A canonical URL, less these ids. A name such as `/s/` stands for the token after it in a path."""
    if not names:
        return url
    path, _, query = url.partition("?")
    for name, token in _in_path(path):
        if name in names:
            path = path.replace(f"{name}{token}/", name, 1)
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names]
    return f"{path}?{'&'.join(kept)}" if kept else path


def ids(url: str) -> set[tuple[str, str]]:
    """The names and values of all in an address that looks like a session id."""
    path, _, query = url.partition("?")
    pairs = (pair.partition("=") for pair in query.split("&"))
    return {*_in_path(path)} | {
        (name, value)
        for name, _, value in pairs
        if _OPAQUE.match(value) or _SHORT_ID.match(f"{name}={value}")
    }


def suspects(alias: str, original: str) -> set[str]:
    """The ids in which two addresses of one page differ, if nothing else does."""
    names = {name for name, _ in ids(alias) ^ ids(original)}
    return names if without(alias, names) == without(original, names) else set()


def renewed(here: str, links: Iterable[str]) -> set[str]:
    """The ids that a page was asked with, and for which all its links have one other value."""
    if not (own := ids(here)):
        return set()
    counts = Counter(found for url in set(links) - {here} for found in ids(url))
    values = Counter(name for name, _ in {*counts, *own})
    changing = {name for (name, _), count in counts.items() if count > 1 and values[name] == 2}
    return changing & {name for name, _ in own - counts.keys()}


def _in_path(path: str) -> Iterator[tuple[str, str]]:
    """A token in one of the first two folders of a path, after the folders before it."""
    folders = path.split("/")[3:-1]
    for place, folder in enumerate(folders[:2]):
        if _TOKEN.fullmatch(folder):
            yield "/".join(["", *folders[:place], ""]), folder
            return


def tells_apart(name: str, urls: Iterable[str]) -> bool:
    """Whether any two of these pages, which differ in content, differ in this parameter alone."""
    rest = [without(url, {name}) for url in urls]
    return len(set(rest)) < len(rest)
