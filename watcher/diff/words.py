"""The words that differ between two texts."""

from __future__ import annotations

import re
from typing import Literal

from watcher.diff.align import differences

Mark = tuple[Literal["same", "removed", "added"], str]

_UNSPACED = "\u2e80-\u2fdf\u3040-\u9fff\uf900-\ufaff"
# Vowel signs and joiners belong to their word, though `\w` leaves them out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u200c\u200d"
_WORD = rf"[{_UNSPACED}]|\d+(?:[.,:٫٬]\d+)+|(?:[^\W{_UNSPACED}]+|[{_MARKS}]+)+"
_WORDS = re.compile(_WORD)
_TOKENS = re.compile(rf"{_WORD}|\s+|.", re.DOTALL)


def words(text: str) -> list[str]:
    """A text's words. In Chinese and Japanese, each character counts as one."""
    return _WORDS.findall(text)


def mark(before: str | None, after: str | None) -> list[Mark]:
    """Runs of text: `same` and `removed` spell `before`, `same` and `added` spell `after`."""
    old, new = _TOKENS.findall(before or ""), _TOKENS.findall(after or "")
    spans: list[tuple[range, range]] = []
    for gone, come in differences(old, new):
        # A lone space that survives between two changed words would only chop the phrase up.
        if spans and "".join(old[spans[-1][0].stop : gone.start]).isspace():
            first, second = spans.pop()
            gone, come = range(first.start, gone.stop), range(second.start, come.stop)
        spans.append((gone, come))
    marks: list[Mark] = []
    done = 0
    for gone, come in spans:
        marks.append(("same", "".join(old[done : gone.start])))
        marks.append(("removed", "".join(old[gone.start : gone.stop])))
        marks.append(("added", "".join(new[come.start : come.stop])))
        done = gone.stop
    marks.append(("same", "".join(old[done:])))
    return [(kind, text) for kind, text in marks if text]
