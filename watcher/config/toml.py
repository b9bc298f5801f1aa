"""TOML, with errors that name the usual mistakes."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from watcher.errors import UsageError

_COMMON_MISTAKES = (
    (r"=[\s\[]*[“”„‘’«]|[“”‘’»][\s\],]*$", "use straight quotes (\" or '), not curly ones"),
    (r"^\s*\[\s*(watch|channel)\s*\]", "start each table with double brackets, as in [[watch]]"),
    (r'"[^"]*\\', "a backslash needs 'single quotes' around the text, as in ignore = 'K\\d+'"),
    (r"[\xa0\u200b\u202f\ufeff]", "the line holds an invisible or no-break space; type it again"),
    (r"=\s*(True|False|TRUE|FALSE|yes|no)\s*$", "write true or false"),
    (r"^\s*[\w-]+\s*=[\s\[]*(?!true|false)([^\s\"'\[{\d]|\d+[a-z%])", "put text in quotes"),
    (r"^\s*https?://", 'write [[watch]] and url = "…" for each address, or use a watch list'),
    (r"^\s*(-\s+)?[\w-]+\s*:", 'write key = "value", with an equals sign'),
)


def parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{name} is nested too deeply") from None
    except ValueError as error:
        # The line itself is not shown, since it may hold a secret.
        raise UsageError(f"{name} is not valid TOML: {error}{_hint(text, str(error))}") from None


def _hint(text: str, error: str) -> str:
    lines = text.split("\n")
    place = re.search(r"at line (\d+)", error)
    line = (lines[int(place[1]) - 1] if place else lines[-1])[:1000]
    if error.startswith("Cannot overwrite") and "=" in line:
        return "; a key is given twice: is a [[watch]] line missing above it?"
    return next((f"; {advice}" for mistake, advice in _COMMON_MISTAKES if re.search(mistake, line)), "")
