"""The form in which text is searched: without case, accents or typographic variants."""

from __future__ import annotations

import re
import unicodedata

# Accents of Latin, Greek and Cyrillic, and the optional vowel marks of Hebrew and Arabic. Other
# scripts' marks are part of their spelling.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640\ufe00-\ufe0f]")
# Han, kana and Hangul.
_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]")
_PLAINER = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("‘’‚ʼ′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
)


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isspace():
            folded = " "
        elif unicodedata.category(character) in ("Cc", "Cf", "Cs"):
            folded = ""
        else:
            apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
            folded = unicodedata.normalize("NFC", _MARKS.sub("", apart)).translate(_PLAINER)
        # With spaces around each of these characters, a word of two is long enough for an index
        # of trigrams, and "30天" is "30 天".
        self[code] = _WIDE.sub(r" \g<0> ", folded)
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_FOLDS).split())


def places(text: str, needle: str) -> list[tuple[int, int]]:
    """The start and end of each place in a composed text where a folded needle stands."""
    characters: list[str] = []
    origins: list[int] = []
    for position, original in enumerate(text):
        for character in _FOLDS[ord(original)]:
            if character != " " or characters[-1:] != [" "]:
                characters.append(character)
                origins.append(position)
    found = re.finditer(re.escape(needle), "".join(characters))
    return [(origins[match.start()], origins[match.end() - 1] + 1) for match in found]
