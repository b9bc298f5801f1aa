"""A watch's `ignore` expressions, run on one page under one time limit."""

from __future__ import annotations

from collections.abc import Sequence
from time import thread_time

import regex

from watcher.errors import PageError


class Eraser:
    """Takes ignored text out, and remembers what it took."""

    def __init__(self, patterns: Sequence[str], seconds: float) -> None:
        try:
            self._patterns = [regex.compile(pattern) for pattern in patterns]
        except regex.error as error:
            raise PageError(f"`ignore` is not a regular expression: {error}") from error
        self._seconds = self._seconds_left = seconds
        self._done: dict[str, str] = {}
        self.erased: list[tuple[str, str]] = []  # the text, and the expression that matched it

    def erase(self, text: str) -> str:
        if (kept := self._done.get(text)) is None:
            kept = self._done[text] = self._erase(text)
        return kept

    def _erase(self, text: str) -> str:
        started = thread_time()
        for pattern in self._patterns:
            try:
                if self._seconds_left <= 0:
                    raise TimeoutError
                matches = [match for match in pattern.finditer(text, timeout=self._seconds_left) if match[0]]
            except (TimeoutError, MemoryError):
                raise PageError(
                    f"`ignore` expression '{pattern.pattern}' took more than {self._seconds:g} s on this "
                    "page (max_regex_seconds)"
                ) from None
            if matches:
                self.erased.extend((match[0], pattern.pattern) for match in matches)
                spans = sorted(match.span() for match in matches)
                edges = [0, *(edge for span in spans for edge in span), len(text)]
                rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
                text = " ".join(rest.split())
        self._seconds_left -= thread_time() - started
        return text
