"""The words and the class names that tell a product's price from other amounts."""

from __future__ import annotations

import re
from functools import lru_cache

from watcher.words.phrases import Phrases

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
INCLUDED = re.compile(
    r"\b(?:(?:free|with|inc|incl|including|inkl|gratis|kostenloser?|mit|avec|con|com)\.? (?:\d+ ?% )?[\w&]+"
    r"|after \w+|\w+ (?:included|gratuite?|offerte|gr[aá]tis|inclus[eoa]?|incluido|inklusive)\b"
    r"|\w+\.? in[ck]l\W*$)"
)
_OURS = re.compile(r"^(?:our|your|sale|deal|special|online|web|unser|ihr|notre|nuestro|ваша) ")
PER_UNIT = re.compile(
    r"\W{0,3}(?:/|per |pro |je |par |le |por |al |za |за )\s?(?:\d+ ?)?"
    r"(?:k?g|kilo\w*|m?l|lit\w+|cl|oz|ounce|fl|lb|count|unit\w*|meter|mètre|[gt]b|m2|sq|кг|л"
    r"|meal|serving|portion|dose|wash|load|capsule|tablet|sheet)\b"
)

# Beside the regions that documents/regions.toml names
_NEIGHBOURS = r"recommend|\brecs?\b|\breco\b|\bsims\b|recent|viewed|sponsor|suggest|together"
_NAME_CUES = {
    "price": r"price|preis|prix|precio|preco|prezzo|prijs|\bpris\b|cena|fiyat|\bpret\b|\bprc\b"
    r"|\bcost\b|amount|money",
    "present": r"\b(?:current|final|sale|now|our|special|actual|selling|offer|new|main|promo"
    r"|deal|best|discounted|reduced|primary|big|large)(?:price)?\b",
    "former": r"\b(?:old|was|before|previous|prev|original|orig|compare|rrp|msrp|mrp|uvp|retail"
    r"|former|crossed|barre|antes|listprice|list price|price list|market)(?:price)?\b",
    "regular": r"\b(?:regular|normal|standard|base)\b",
    "struck": r"strike|line through|linethrough|\bstroke\b|crossed out",
    "extra": r"shipping|\bship\b|delivery|postage|versand|livraison|frete|warranty|insurance|instal+ment"
    r"|financ|monthly|\bparcel|klarna|afterpay|credit|\bemi\b|coupon|\bsav(?:e|ings?)\b"
    r"|\bper unit|unit price|price unit|\bppu\b|bonus|loyalty|\bpoints\b|\beco\b|\bconv",
    "net": r"\b(?:net|netto|excl?|excluding|ex vat|without (?:vat|tax)|no vat|novat|ht)\b",
    "neighbours": _NEIGHBOURS,
    "others": rf"{_NEIGHBOURS}|\bowl\b|accessor|bundle|bestseller|comparison",
    "chrome": r"mini ?cart|cart (?:drawer|total|summary)|subtotal|\breviews?\b|\bcomments?\b|popover|tooltip",
    "unseen": r"visually ?hidden|sr only|screen ?reader|offscreen|a y\b|badge",
    "product": r"\bpdp\b|buy ?box|product (?:info|main|detail|summary|single|view|essential|page|form|shop)",
    "hidden": r"(?:^|\| )(?:hidden|hide|d none|is hidden)(?: \||$)",
}
_NAME_PATTERNS = {cue: re.compile(pattern) for cue, pattern in _NAME_CUES.items()}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_\d]+")


@lru_cache(maxsize=8192)
def name_cues(names: str) -> frozenset[str]:
    """What an element's class, id and the like say about it."""
    words = " | ".join(_WORD_BREAK.sub(" ", name).strip().lower() for name in names[:400].split())
    found = frozenset(cue for cue, pattern in _NAME_PATTERNS.items() if pattern.search(words))
    return found - {"hidden"} if _SHOWN_WHEN_WIDE.search(names) else found


def is_other_price(label: str) -> bool:
    """Whether these words announce an amount that is not the price: a former one, a fee or a saving."""
    label = re.split(r"\d", label.lower())[-1]
    return any(words.search(label) for words in (FORMER, EXTRA, SAVING))


def is_price_caption(label: str) -> bool:
    """Whether these words say only that a price follows ("Our price"), and name no thing."""
    rest = INCLUDED.sub("", label.lower()).strip(" .:()")
    word = _OURS.sub("", rest)
    is_caption = word in ("now", "total") or (PRICE_NAME.pattern.fullmatch(word) and word[:3] != "fee")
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
