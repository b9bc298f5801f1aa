"""A watch's own request headers."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from watcher.config.channels import refuse_broken_variables
from watcher.config.values import shown
from watcher.errors import UsageError

HIDDEN = "…"
_OWN = """
    user-agent host connection content-length transfer-encoding accept-encoding range
    if-none-match if-modified-since
"""
_PUBLIC = re.compile(r"accept(?:-language)?|referer|origin|x-requested-with|dnt", re.IGNORECASE)


def validate(value: object) -> dict[str, str]:
    """A table, one written as JSON, or lines of `Name: value`. No message repeats a value."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str | list):
        lines = (str(line) for line in (value.splitlines() if isinstance(value, str) else value))
        value = {
            name: text if colon else None
            for name, colon, text in (line.partition(":") for line in lines if line.strip())
        }
    if not isinstance(value, dict):
        raise UsageError('expected a table such as {"Accept-Language" = "de"}, or lines of Name: value')
    return dict(_header(str(name).strip(), text) for name, text in value.items())


def _header(name: str, value: object) -> tuple[str, str]:
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) or not isinstance(value, str | int):
        raise UsageError("write each header as Name: value, with a name such as Accept-Language")
    if not is_allowed(name):
        advice = "; set `agent` and `contact`" * (name.lower() == "user-agent")
        raise UsageError(f"{shown(name)} is watcher's own{advice}")
    if not (text := str(value).strip()).isprintable():
        raise UsageError(f"the value of {name} holds a control character")
    refuse_broken_variables(text)
    return name, text


def is_allowed(name: str) -> bool:
    return name.lower() not in _OWN.split()


def masked(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value if _PUBLIC.fullmatch(name) else HIDDEN for name, value in headers.items()}
