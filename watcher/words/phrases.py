"""Word lists of the language files as patterns, for short texts in which the place of a word matters.

An entry matches whole words, except in scripts without spaces. In it, * stands for any ending, a 0 for any
number, and ^ for the start or the end of the text.
"""

import re
from abc import ABC, abstractmethod
from functools import cached_property

from watcher.words.vocabulary import entries

_LETTER = r"[^\W\d_\u0e00-\u0eff\u3040-\ud7ff]"


class _Lazy(ABC):
    """A pattern that is compiled on first use, since reading the language files takes time."""

    @property
    @abstractmethod
    def pattern(self) -> re.Pattern[str]: ...

    def search(self, text: str) -> re.Match[str] | None:
        return self.pattern.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self.pattern.match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.pattern.fullmatch(text)


class Phrases(_Lazy):
    """Any entry of these lists of a table, in all languages, for text in lower case."""

    def __init__(self, table: str, *names: str) -> None:
        self._table, self._names = table, names

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        found = sorted({entry for name in self._names for entry in entries(self._table, name)}, reverse=True)
        spaced = [_pattern(entry) for entry in found if re.match(_LETTER, entry)]
        others = [_pattern(entry) for entry in found if not re.match(_LETTER, entry)]
        return re.compile("|".join([f"(?<!{_LETTER})(?:{'|'.join(spaced)})", *others]))


class Wording(_Lazy):
    """A regular expression in which `<name>` stands for any entry of that list, and sets no boundaries."""

    def __init__(self, table: str, expression: str, flags: int = 0) -> None:
        self._table, self._expression, self._flags = table, expression, flags

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.sub(r"<(\w+)>", self._alternatives, self._expression), self._flags)

    def _alternatives(self, name: re.Match[str]) -> str:
        found = sorted(set(entries(self._table, name[1])), reverse=True)
        return "(?:" + "|".join(map(re.escape, found)).replace(r"\*", r"\w*") + ")"


def _pattern(entry: str) -> str:
    core = entry.strip("^*")
    words = re.sub(r"(?<!\d)0(?!\d)", r"\\d+", re.escape(core))
    start = r"^\W*" if entry.startswith("^") else ""
    # A plain class: with the one for all letters, so many entries take a second to compile.
    end = r"\W*$" if entry.endswith("^") else r"\w*" if entry.endswith("*") else r"(?![^\W\d])"
    is_open = entry[-1] not in "^*" and not re.match(_LETTER, core[-1])
    return start + words + ("" if is_open else end)
