"""One watch of another monitor, as it is translated into ours."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from watcher.config import headers
from watcher.config.options import validate
from watcher.config.values import shown
from watcher.errors import UsageError

DatedText = tuple[float, str]  # when, and the text as the other monitor rendered it

NO_POST = "it sends a POST or another method, and watcher only uses GET"


@dataclass(slots=True)
class Job:
    """A watch in the making. A rule that cannot be translated leaves more watched, never less."""

    label: str
    options: dict[str, Any] = field(default_factory=dict)
    paused: bool = False
    muted: bool = False
    refusal: str | None = None  # why it is not imported at all
    lost: list[str] = field(default_factory=list)  # what did not carry over, and why
    history: Callable[[], Iterable[DatedText]] = tuple  # oldest first; read late, since it can be large

    @classmethod
    def at(cls, url: object, name: object) -> Job:
        # An address can hold a password, which a report must not repeat.
        job = cls(str(name or re.sub(r"//[^/]*@", "//", str(url or "")) or "(no name)")[:200])
        try:
            job.options = validate({"url": url}, "")
        except UsageError as error:
            job.refusal = str(error).removeprefix("url: ")
        else:
            job.refusal = None if job.options else "it has no address"
            job.set("name", None if name == url else name)
        return job

    def set(self, key: str, value: object) -> None:
        try:
            self.options |= validate({key: value}, "")
        except UsageError as error:
            self.lost.append(str(error))

    def add(self, key: str, values: Iterable[object]) -> None:
        """Add each value that is valid. Not for `select` or `trigger`, where a part would watch less."""
        for value in values:
            self.set(key, [*self.options.get(key, ()), value])

    def set_headers(self, given: object, cookies: object = None) -> None:
        """Set those of its headers that a watch may set, and its cookies."""
        wanted = {str(name): value for name, value in as_table(given).items()}
        if cookies:
            wanted["Cookie"] = "; ".join(f"{name}={value}" for name, value in as_table(cookies).items())
        if own := [name for name in wanted if not headers.is_allowed(name)]:
            self.lost.append(f"the headers {', '.join(own)}: watcher sends its own")
        for name in (name for name in wanted if name not in own):
            value = str(wanted[name])
            if "{{" in value or "{%" in value or "${" in value:  # it would read this machine's variables
                self.pause_without(f"the header {name}: it is a template, and nothing in a file is executed")
            else:
                self.set("headers", self.options.get("headers", {}) | {name: value})

    def pause_without(self, lost: str) -> None:
        """Pause it for lack of a part without which it might watch the wrong page, and never alert."""
        self.lost.append(f"{lost}. It is paused: preview it, then resume it")
        self.paused = True

    def json_path(self, jq: str) -> str | None:
        """JSONPath for a jq query that only names a place."""
        if re.fullmatch(r"(?:\.[A-Za-z_]\w*|\.?\[[0-9]*\])+|\.", jq := jq.strip()):
            return "$" + jq.rstrip(".").replace(".[", "[").replace("[]", "[*]")
        self.lost.append(
            f"the jq query {shown(jq)}: watcher reads JSONPath, so the whole document is watched"
        )
        return None


@dataclass(frozen=True, slots=True)
class Source:
    """The jobs of one file or backup."""

    name: str
    jobs: list[Job]
    lost: list[str] = field(default_factory=list)  # what concerns no single job


def whole_lines(pattern: str) -> str:
    """A pattern for the whole line: other monitors ignore that, and `ignore` only the match."""
    return f"^.*(?:{pattern}).*$"


def literal(text: str) -> str:
    return re.escape(" ".join(text.split())).replace("\\ ", " ")


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def as_table(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}
