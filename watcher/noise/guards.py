"""Edits that are worth an alert even in a doubtful place: prices, deadlines, hours and stock."""

from __future__ import annotations

import re
from decimal import Decimal

from watcher.diff.change import Change
from watcher.diff.volatile import TIME_RANGE, is_appointed
from watcher.diff.words import mark

_CURRENCY = (
    r"[$€£¥₺₹₽₩₪฿₫﷼￥]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN"
    r"|CZK|TRY|TL|AED|SAR|ZAR|RM|Rs|Rp|Ft|kr|zł|Kč|lei|[Ee]uros?|[Dd]ollars?|руб|грн)(?![A-Za-z])"
    r"|[元円원]|تومان|ریال"
)
_PRICE = re.compile(rf"(?:{_CURRENCY})\.? ?\d|\d(?:,-)? ?(?:{_CURRENCY})")
_AMOUNT = re.compile(r"\d+(?:[.,' ]\d+)*")
_PRICE_NAME = re.compile(r"price|preis|prijs|prix|precio|prezzo|fiyat|amount", re.IGNORECASE)
_STOCK = re.compile(
    r"stock|sold out|availab|\bleft\b|lager|verfügbar|lieferbar|ausverkauft|voorra|uitverkocht|beschikbaar"
    r"|disponib"
    r"|épuisé|agotado|quedan|stok|tükendi|库存|有货|缺货|售罄|仅剩|موجود",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_NOT_FIGURES = re.compile(r"[\d.,:/'  –-]+")


def only_figures_differ(change: Change) -> bool:
    if change.op != "changed" or not change.before or not change.after:
        return False
    return _NOT_FIGURES.sub("", change.before) == _NOT_FIGURES.sub("", change.after)


def figures_differ(change: Change) -> bool:
    if change.op != "changed":
        return False
    return any(kind != "same" and _DIGIT.search(text) for kind, text in mark(change.before, change.after))


def is_reworded(change: Change) -> bool:
    """Whether most of the text stayed, where one teaser in the place of another leaves little."""
    if change.op != "changed" or not change.before or not change.after:
        return False
    kept = sum(len(text) for kind, text in mark(change.before, change.after) if kind == "same")
    return 3 * kept > 2 * max(len(change.before), len(change.after))


def may_be_counter(change: Change) -> bool:
    text = change.after or ""
    return only_figures_differ(change) and not _PRICE.search(text) and not is_stock(text)


def may_be_clock(change: Change) -> bool:
    text = change.after or ""
    return change.op == "changed" and not is_deadline(text) and not _PRICE.search(text)


def is_stated_figure(change: Change) -> bool:
    """Such as "Minimum order: 25 units": words that stay, and a figure that is not the weather."""
    text = change.after or ""
    return only_figures_differ(change) and "°" not in text and len(_NOT_FIGURES.sub("", text).encode()) >= 10


def is_price(text: str, names: str) -> bool:
    """`names` are the classes around the text: a shop may draw its currency sign with a style."""
    return bool(_PRICE.search(text) or (len(text) < 30 and _DIGIT.search(text) and _PRICE_NAME.search(names)))


def is_stock(text: str) -> bool:
    return len(text) < 80 and bool(_STOCK.search(text))


def is_hours(text: str) -> bool:
    return bool(TIME_RANGE.search(text))


def is_deadline(text: str) -> bool:
    return bool(_DIGIT.search(text)) and is_appointed(text)


def states_amount(text: str, amount: Decimal) -> bool:
    """Whether the text shows this amount, however it groups and separates the digits."""
    wanted = f"{amount:f}".replace(".", "").strip("0")
    for figure in _AMOUNT.findall(text):
        for part in (figure, *figure.split()):
            if "".join(str(int(digit)) for digit in _DIGIT.findall(part)).strip("0") == wanted:
                return True
    return False
