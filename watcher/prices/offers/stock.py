"""Availability, as markup, feeds and pages state it."""

from __future__ import annotations

import re

_NAMES = (
    *("InStock", "OutOfStock", "SoldOut", "Discontinued", "PreOrder", "PreSale", "BackOrder"),
    *("LimitedAvailability", "InStoreOnly", "OnlineOnly", "MadeToOrder", "Reserved"),
)
_BY_LETTERS = {name.lower(): name for name in _NAMES}
_BY_LETTERS |= dict.fromkeys(("true", "yes", "y", "available", "availablefororder"), "InStock")
_BY_LETTERS |= dict.fromkeys(("false", "no", "n", "oos"), "OutOfStock")

_OUT = re.compile(
    r"out of stock|sold out|not in stock|(?:currently|temporarily) unavailable|no longer available"
    r"|^unavailable|^not available\W*$|(?:currently|item is|product is) not available"
    r"|(?:been|^) ?discontinued|listing (?:has|was) ended|ausverkauft"
    r"|nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager)|vergriffen|rupture de stock|en rupture"
    r"|épuisé|indisponible|plus disponible|non disponibl?i?l?e|esaurito|agotado|sin (?:stock|existencias)"
    r"|no (?:está )?disponible|esgotado|indisponível|fora de estoque|uitverkocht"
    r"|niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar)|slut i lager|slutsåld|udsolgt|utsolgt"
    r"|ikke på lager|loppuunmyyty|niedostępny|brak w magazynie|wyprzedan|vyprod[aá]no|vypredané|není skladem"
    r"|nedostupn|elfogyott|nincs készleten|stoc epuizat|indisponibil|tükendi|stokta yok|εξαντλ|μη διαθέσιμο"
    r"|нет в наличии|нет в продаже|распродан|немає в наявності|изчерпан|غير متوفر|نفد|ناموجود|אזל|在庫切れ"
    r"|在庫なし|売り切れ|品切れ|缺货|缺貨|售罄|售完|无货|품절|hết hàng|stok habis|สินค้าหมด"
)
_IN = re.compile(
    r"in stock|auf lager|(?:sofort )lieferbar|vorrätig|en stock|disponibilità immediata|^disponibl?i?l?e\W*$"
    r"|em (?:estoque|stock)|op voorraad|i lager|på lager|varastossa|w magazynie|skladem|skladom|készleten"
    r"|[iî]n stoc\b|stokta|в наличии|в наявності|在庫あり|有货|有現貨|còn hàng"
)
# "Tell me when it is back in stock" states nothing, and delivery or a size may be what is not available.
_ASIDE = re.compile(
    r"\b(?:when|if|once|notify|wenn|falls|lorsque|quand|si|cuando|se|hide|include|show|exclude"
    r"|pick ?up|delivery|shipping|collect|image|video|store|stores|filiale)\b|\?"
)
_APOLOGY = re.compile(
    r"^(?:(?:we(?:.re| are) )?sorry|unfortunately|oops|oh no|désolés?|lo sentimos|spiacenti|ops|desculpe"
    r"|извините|к сожалению)[,.!]* "
)
_SENTENCE_END = re.compile(r"[.!;] | [-–—] |, |(?:(?<=of stock)|(?<=sold out)): ")


def availability_name(text: str | None) -> str | None:
    """The schema.org name for what a field meant to hold availability says."""
    last = (text or "").strip().rstrip("/").rpartition("/")[2].rpartition(":")[2].lower()
    if last.isdecimal():  # a count, or a flag
        return "InStock" if last.strip("0") else "OutOfStock"
    return (_BY_LETTERS.get(re.sub("[^a-z]", "", last)) or stated_availability(last)) if last else None


def stated_availability(line: str) -> str | None:
    """What a line of a page states, judged by its first sentence."""
    sentence = _SENTENCE_END.split(_APOLOGY.sub("", line.strip().lower()), maxsplit=1)[0]
    if len(sentence) > 80 or _ASIDE.search(sentence):
        return None
    return "OutOfStock" if _OUT.search(sentence) else "InStock" if _IN.search(sentence) else None
