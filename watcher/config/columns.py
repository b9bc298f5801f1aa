"""What the headings of a list's columns mean."""

from __future__ import annotations

import re
from collections.abc import Sequence

from watcher.config.options import KEYS

_ADDRESS_WORDS = (
    "url urls uri link links hyperlink website web_site web_page webpage web_address web site page address "
    "domain homepage lien webseite adresse enlace dirección adres bağlantı ссылка адрес 网址 链接 آدرس لینک"
)
_ADDRESS = _ADDRESS_WORDS.split()  # the likeliest first, for a sheet with both "Address" and "Website"
_OTHER_NAMES = {
    "name": ("title", "label", "nom", "titre", "titel", "naam", "nombre", "ad", "название", "名称", "نام"),
    "tags": ("tag", "category", "categories", "group"),
    "every": ("interval", "frequency", "check_every"),
    "select": ("selector", "css", "xpath"),
    "licence": ("license",),
}
_MEANINGS = {word: key for key, words in _OTHER_NAMES.items() for word in words}


def heading_key(heading: str) -> str:
    """A heading as an option's name: `Min. change (words)` gives min_change."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"\(.*", "", heading[:100]).casefold()))


def read_header(cells: Sequence[str]) -> dict[int, str]:
    """The option in each column that has one; nothing, if this row is not a header."""
    if any("://" in cell or re.search(r"\w\.[a-z]{2}", cell) for cell in cells):
        return {}
    headings = [heading_key(cell) for cell in cells]
    ranked = [(rank, column) for column, heading in enumerate(headings) if (rank := _rank(heading))]
    if len(cells) == 1 and headings[0].count("_") > 1:
        return {}
    if not ranked:
        return {}
    columns = {min(ranked)[1]: "url"}
    for meanings in ({key: key for key in KEYS}, _MEANINGS):
        for column, heading in enumerate(headings):
            if (key := meanings.get(heading)) and key not in columns.values():
                columns.setdefault(column, key)
    return columns


def _rank(heading: str) -> float | None:
    if heading in _ADDRESS:
        return 1 + _ADDRESS.index(heading)
    words = heading.split("_")
    if len(words) <= 3 and words[-1] in ("url", "link"):
        return 5.5  # "Product URL" gives way only to a plain URL or Link
    return None
