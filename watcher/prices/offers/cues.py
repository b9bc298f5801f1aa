"""The words and the class names that tell a product's price from other amounts."""

from __future__ import annotations

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from watcher.words.phrases import Phrases, Wording

PRICE_NAME = Phrases("prices", "price")
PRESENT = Phrases("prices", "price", "present")
FORMER = Phrases("prices", "former")
REGULAR = Phrases("prices", "regular")  # former prices that are the price when there is no other
EXTRA = Phrases("prices", "extra")  # fees, and other things that are sold beside it
SAVING = Phrases("prices", "saving")
TAX = Phrases("prices", "tax")
NET = Phrases("prices", "net")  # without tax
CONDITIONAL = Phrases("prices", "conditional")  # for some buyers
THRESHOLD = Phrases("prices", "threshold")  # "on orders over"
INSTALMENT = Phrases("prices", "instalment")
TIER = re.compile(r"(?:^|\s)\d+ ?(?:\+|[-–] ?\d+)(?: \w+)?\W*$")  # of a bulk price: "10+", "5–9 units"
PERIOD = re.compile("month|year|annual")
# "Free delivery" and "incl. VAT" speak of the price, and announce no amount of their own.
INCLUDED = Wording(
    "prices", r"\b(?:<including>\.? (?:\d+ ?% )?[\w&]+|after \w+|\w+ <included>\b|\w+\.? in[ck]l\W*$)"
)
_OURS = Wording("prices", "^<ours> ")  # "Our price"
PER_UNIT = Wording("prices", r"\W{0,3}(?:/|<per> )\s?(?:\d+ ?)?<measure>\b")

_NAME_CUES: dict[str, str] = tomllib.loads((files(__package__) / "cues.toml").read_text("utf-8"))
_NAME_PATTERNS = {cue: re.compile(lines.strip().replace("\n", "|")) for cue, lines in _NAME_CUES.items()}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_\d]+")


@lru_cache(maxsize=8192)
def name_cues(names: str) -> frozenset[str]:
    """What an element's class, id and the like say about it."""
    words = " | ".join(_WORD_BREAK.sub(" ", name).strip().lower() for name in names[:400].split())
    found = frozenset(cue for cue, pattern in _NAME_PATTERNS.items() if pattern.search(words))
    found |= {"others"} if "neighbours" in found else set()
    return found - {"hidden"} if _SHOWN_WHEN_WIDE.search(names) else found


def is_other_price(label: str) -> bool:
    """Whether these words announce an amount that is not the price: a former one, a fee or a saving."""
    label = re.split(r"\d", label.lower())[-1]
    return any(words.search(label) for words in (FORMER, EXTRA, SAVING))


def is_price_caption(label: str) -> bool:
    """Whether these words say only that a price follows ("Our price"), and name no thing."""
    rest = INCLUDED.pattern.sub("", label.lower()).strip(" .:()")
    word = _OURS.pattern.sub("", rest)
    is_caption = word in ("now", "total") or (PRICE_NAME.fullmatch(word) and word[:3] != "fee")
    return bool(is_caption if rest else TAX.search(label.lower()))


def is_term(name: str) -> bool:
    """Whether a row of this name is a number of instalments or of pieces."""
    is_count = re.match(r"\d+ ?(?:$|[+,]|[-–] ?\d+(?: \w+)?$)", name)
    return bool(
        is_count or (re.match(r"\D{0,6}\d", name) and len(name) < 40 and INSTALMENT.search(name.lower()))
    )


def names_price(label: str) -> bool:
    """Whether a column or a field of this name holds prices."""
    return bool(PRICE_NAME.search(label) or PERIOD.search(label))
