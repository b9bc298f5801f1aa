"""Numbers as people write them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal

from price_parser.parser import parse_number

from watcher.errors import PageError
from watcher.prices.offers.currencies import decimal_mark_of, usual_decimals

_FIGURE = re.compile(r"\d(?:[\d.,]|[\s'’](?=\d{3}))*(?<=\d)")
_THREE_AFTER_ONE_MARK = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"\d*|\d{1,4}(?:[.,]\d{2,3})*[.,]\d{3}")  # also India's 1,23,456
# A thousandth of these buys nothing, so no price is written to three decimals.
_SMALL_UNITS = frozenset({"ARS", "INR", "KZT", "MXN", "NGN", "PHP", "RUB", "THB", "TRY", "UAH", "ZAR"})
_LARGEST = Decimal(10) ** 15
_MOST_DECIMALS = 30


class UnsettledError(PageError):
    def __init__(self, figure: str) -> None:
        whole, fraction = re.split("[.,]", figure)
        super().__init__(
            f"the price {figure} may mean {whole}{fraction} or {whole}.{fraction}, and the page does not "
            'settle it: set `decimal` to "." or ",", whichever stands before its cents'
        )


@dataclass(frozen=True, slots=True)
class Notation:
    """What is known of how a page writes its prices."""

    decimal: str | None = None  # set by the user
    currency: str | None = None  # the likely one, for marks that several share
    shown: str | None = None  # the decimal mark of the page's other prices
    language: str | None = None


def is_sane(amount: Decimal) -> bool:
    exponent = amount.as_tuple().exponent
    return isinstance(exponent, int) and exponent >= -_MOST_DECIMALS and -_LARGEST < amount < _LARGEST


def decimal_mark(text: str) -> str | None:
    """The decimal mark that the first number in a text gives away, if it does."""
    found = _FIGURE.search(text)
    if not found or _THREE_AFTER_ONE_MARK.fullmatch(found[0]):
        return None
    marks = re.findall("[.,]", found[0])
    if len(marks) > 1 and len(set(marks)) == 1:
        return _other(marks[0]) if _GROUPED.fullmatch(found[0]) else None
    return marks[-1] if marks else None


def parse_amount(figure: str, notation: Notation, currency: str | None = None) -> Decimal | None:
    """None when it is no amount, such as a date. Raises UnsettledError for a 1.299 that nothing settles."""
    if doubtful := _THREE_AFTER_ONE_MARK.fullmatch(figure):
        mark: str | None = _settle(figure, doubtful[1], notation, currency or notation.currency)
    else:
        mark = decimal_mark(f"0{figure}")
    digits = re.sub(r"[\s'’]", "", figure)
    whole = digits.rpartition(mark)[0] if mark and mark in digits else digits
    if not _GROUPED.fullmatch(whole) or (mark and mark in whole):
        return None
    amount: Decimal | None = parse_number(digits, mark)
    return amount if amount is not None and is_sane(amount) else None


def readings(figure: str) -> set[Decimal]:
    """What a figure can mean, under either decimal mark."""
    return {amount for mark in ".," if (amount := parse_amount(figure, Notation(mark))) is not None}


def _settle(figure: str, written: str, notation: Notation, currency: str | None) -> str:
    """The decimal mark, for a figure such as 1.299."""
    if notation.decimal:
        return notation.decimal
    decimals = usual_decimals(currency) if currency else 2
    if decimals == 0:
        return _other(written)
    if notation.shown:
        return notation.shown
    if currency in _SMALL_UNITS:
        return _other(written)
    customs = [decimal_mark_of(notation.language)] if notation.language else []
    if currency and currency != "EUR":  # the euro's countries differ
        customs.append(decimal_mark_of(f"und-{currency[:2]}"))
    if decimals == 3 and (written == "." or written in customs):
        return written
    # Three decimals are rare, so custom is enough to make it thousands, but not to make it a fraction.
    if _other(written) in customs:
        return _other(written)
    raise UnsettledError(figure)


def _other(mark: str) -> str:
    return "," if mark == "." else "."
