"""JSONPath, for `select` and `exclude`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from watcher.errors import PageError, UsageError

_REMOVED = object()
_LIBRARY_ERRORS = RecursionError, ValueError, OverflowError, re.error  # which it lets through


def validate_jsonpath(text: str) -> None:
    import jsonpath

    try:
        jsonpath.compile(text)
    except (jsonpath.JSONPathError, *_LIBRARY_ERRORS) as error:
        raise UsageError(f"{text!r} is not valid JSONPath: {str(error).splitlines()[0]}") from None


def select(data: Any, plain: Any, paths: Sequence[str]) -> list[tuple[str, Any]]:
    """What the paths match, each with a name that does not depend on its position in a list.

    Paths are matched against `plain`, the same document with floats, which is all that filters can compare.
    """
    found: list[tuple[str, Any]] = []
    for path in paths:
        matches = _match(path, plain)
        name = path.removeprefix("$").lstrip(".")
        values = [_follow(data, parts) for parts in matches]
        if len(values) == 1 and not _may_match_several(path, values[0]):
            found.append((name, values[0]))
        elif values:
            found.append((name, values))
    if not found:
        raise PageError(f"the selector {', '.join(paths)} matches nothing", "no_match")
    return found


def exclude(documents: Sequence[Any], paths: Sequence[str]) -> None:
    """Remove what the paths match in the last of these copies of one document from all of them."""
    matches = [parts for path in paths for parts in _match(path, documents[-1]) if parts]
    for document in documents:
        places = [(_follow(document, parts[:-1]), parts[-1]) for parts in matches]
        for parent, last in places:
            parent[last] = _REMOVED
        for parent in {id(parent): parent for parent, _ in places}.values():
            if isinstance(parent, list):
                parent[:] = [item for item in parent if item is not _REMOVED]
            else:
                for name in [name for name, value in parent.items() if value is _REMOVED]:
                    del parent[name]


def _may_match_several(path: str, value: Any) -> bool:
    """Whether a lone record belongs in a list, so that it reads the same when a second one joins it."""
    return isinstance(value, dict) and any(mark in path for mark in ("*", "?", "..", ":"))


def _match(path: str, data: Any) -> list[tuple[Any, ...]]:
    if not path.startswith("$"):
        raise PageError(f"the reply is JSON, so {path!r} must be JSONPath, which starts with $")
    if not isinstance(data, dict | list):  # the library would parse a string as JSON
        return [()] if path == "$" else []
    import jsonpath

    try:
        return [match.parts for match in jsonpath.finditer(path, data)]
    except (jsonpath.JSONPathError, *_LIBRARY_ERRORS) as error:
        raise PageError(f"the selector {path} cannot be applied: {str(error).splitlines()[0]}") from None


def _follow(data: Any, parts: Sequence[Any]) -> Any:
    try:
        for part in parts:
            data = data[part]
    except (LookupError, TypeError):
        raise PageError("the selector must match values, not their names") from None
    return data
