"""Features of each block's own text. They count kinds of characters, so they hold in any language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from watcher.documents.classifier.layout import Array, Columns
from watcher.model.content import Block

# Scripts that put no spaces between words: Thai to Myanmar, Khmer, kana and Han.
_UNSPACED = ((0x0E00, 0x109F), (0x1780, 0x17FF), (0x3040, 0x30FF), (0x3400, 0x9FFF))
_UNSPACED_CLASS = "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED)
_WORD = re.compile(rf"[{_UNSPACED_CLASS}]|[^\W{_UNSPACED_CLASS}]+")
_CLASSES = {
    "space": " ",
    "stop": ".!?。！？؟।۔",
    "comma": ",;，、；،؛",
    "colon": ":：",
    "digit": "0123456789٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "capital": "".join(chr(code) for code in range(0x41, 0x430) if chr(code).isupper()),
    "quote": "\"“”„«»「」’')",
    "currency": "$€£¥₹₺₽%",
    "divider": "|·•/›→>©@#",
    "ellipsis": "…]",
}
_UNSPACED_CODE = len(_CLASSES) + 1
_CHARACTERS_A_WORD = 1.8


def words_of(text: str) -> list[str]:
    """Lower-case words; in a script without spaces, single characters."""
    return _WORD.findall(text.lower())


@cache
def _class_of_character() -> Array:
    table = np.zeros(0x10000, np.intp)
    for code, characters in enumerate(_CLASSES.values(), 1):
        table[[ord(character) for character in characters]] = code
    for first, last in _UNSPACED:
        table[first : last + 1] = _UNSPACED_CODE
    return table


def wording_features(blocks: Sequence[Block], title: str, description: str, data: str) -> Columns:
    """`data` is the page's JSON-LD, where many declare their article or their product's description."""
    texts = [block.text for block in blocks]
    length = np.array(list(map(len, texts)))
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    codes = _class_of_character().take(characters, mode="clip")
    width = _UNSPACED_CODE + 1
    rows = np.repeat(np.arange(len(texts)) * width, length)
    counts = np.bincount(rows + codes, minlength=len(texts) * width).reshape(-1, width).T
    count = dict(zip(_CLASSES, counts[1:], strict=False))
    words = 1 + count["space"] + counts[_UNSPACED_CODE] / _CHARACTERS_A_WORD
    ends = np.cumsum(length)
    link_density = np.minimum(np.array([block.linked for block in blocks]) / length, 1)
    times = Counter(texts)
    first_at = dict(zip(reversed(texts), range(len(texts) - 1, -1, -1), strict=True))
    return {
        "words": words,
        "word_length": length / words,
        "link_density": link_density,
        "linked_to_unlinked": link_density * words / (1 + words - link_density * words),
        "sentences": count["stop"],
        **{f"{name}_rate": count[name] / words for name in ("stop", "comma", "colon", "capital", "divider")},
        "digit_rate": count["digit"] / length,
        "currency_signs": count["currency"],
        "first_character": codes[ends - length],
        "last_character": codes[ends - 1],
        "ends_sentence": np.isin(codes[ends - 1], (2, 7)),
        "cut_short": np.array([text.endswith(("...", "…", "…]", "..]")) for text in texts]),
        "repeats": np.array([times[text] for text in texts]),
        "is_repeat": np.array([first_at[text] for text in texts]) < np.arange(len(texts)),
        "title_match": _match(texts, title),
        "title_words": _share_of_words(texts, title),
        "declared": np.array(
            [len(text) > 50 and (text[:24] in data or text[-25:-1] in data) for text in texts]
        ),
        "description_match": np.array([len(text) > 30 and text[:40] in description for text in texts]),
    }


def _share_of_words(texts: list[str], title: str) -> Array:
    """How many of the title's longer words each text has, as a share."""
    telling = [
        word for word in dict.fromkeys(words_of(title)) if len(word.encode()) > 3 or not word.isascii()
    ]
    lower = [text.lower() for text in texts]
    found = [[word in text for text in lower] for word in telling[:10]]
    shares: Array = np.mean(found, axis=0) if found else np.zeros(len(texts))
    return shares


def _match(texts: list[str], title: str) -> Array:
    """How much of the title each text is."""
    title = title.lower()
    size, opening = len(title), title[:25]
    return np.array(
        [
            len(text) / size
            if 3 < len(text) <= 2 * size and ((lower := text.lower()) in title or lower.startswith(opening))
            else 0.0
            for text in texts
        ]
    )
