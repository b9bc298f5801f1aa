"""Find amounts of money in text, also where markup has cut them into pieces."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price

from watcher.prices.offers.amounts import Notation, is_sane, parse_amount
from watcher.prices.offers.cues import is_other_price
from watcher.prices.offers.currencies import LONGEST_MARK, currency_of_mark

SEAM = "\x01"  # stands in a page's text where an inline element starts or ends

_NUMBER = re.compile(
    r"""(?<!\d)(?:\d{1,3}(?:(?:[ '’]|\x01?\xa0\x01?)\d{3}(?!\d))+|\d+
          |(?<![\w.,])[-–—](?=[.,]\d\d(?!\d))
          |(?<=[$£€])(?=[.,]\d)|(?<![^\s\x01])(?<!\d\x01)(?<!\d\n)(?=\.\d|,\d\d(?!\d)))
        (?:[.,]\d+|[\x01\n][.,][\x01\n]?\d+|[.,][\x01\n]\d{2,3}(?!\d)
          |[ ][\x01\n][.,][ ]?[\x01\n]\d\d(?!\d))*+""",
    re.VERBOSE,
)
_RAISED_CENTS = re.compile(r"(?:[.,]?[ ]?[\x01\n][.,]?|[.,] )(\d\d)(?![\d%]|[.,]\d|[ \xa0]\d{3})")
_CENTS_AFTER_MARK = re.compile(r"(?:[ ]?[\x01\n][.,]?| ?)(\d\d)(?![\w%]|[.,]\d| [^\x01\n])")
_NO_CENTS = re.compile(r"\x01?(?:[.,:]\x01?[-–—]{1,2}|/-)(?!\d)")
_GAP = re.compile(r"[ \xa0\x01\n]{0,6}")
_FACTORS = {"万": 10**4, "萬": 10**4, "만": 10**4, "lakh": 10**5, "crore": 10**7, "million": 10**6, "k": 1000}
_FACTOR = re.compile(r"[万萬만]|[kK]\b| (?i:lakh|crore|million)s?\b")
_SMALL_COIN = re.compile(r" ?¢|p\b")
_MEASURE = re.compile(r"\d[\d.,]*(?:\s?(?:[cmk]?m|k?g|m?l|ft|oz|lbs?|[gmt]b)\b|(?:[-/:]\d+)+)", re.IGNORECASE)
_LETTER_APART = re.compile(r"[A-Z][ \xa0\x01]+\$")
_CODE_BEFORE = re.compile(r"[A-Za-z]{2}\Z")
_LONGEST_BARE = 500  # characters; searching for a bare number takes quadratic time
_LEADING_MARKS = "$£¥₹₩₱₦"
_PLAIN = str.maketrans("٫٬，．\u202f\u2009⁰¹²³⁴⁵⁶⁷⁸⁹", ".,,.\xa0\xa00123456789")
_RAISED_DIGITS = re.compile("(?<=[\\d.,€])(?=[⁰¹²³⁴-⁹]{2})")

# What a page's markup says of two digits after a number, given the places of both
IsCents = Callable[[int, int], bool | None]


@dataclass(frozen=True, slots=True)
class Money:
    start: int  # of the whole, with its currency's mark
    end: int
    at: int  # of its first digit
    figure: str  # its digits and separators
    currency: str | None
    marked: bool  # whether anything says that it is money
    factor: Decimal = Decimal(1)

    @property
    def is_pieced(self) -> bool:
        """Whether its decimal mark is ours, put between pieces that the page shows without one."""
        return self.figure.startswith("0") and self.figure[1:2].isdigit()

    def shifted(self, by: int) -> Money:
        return replace(self, start=self.start + by, end=self.end + by, at=self.at + by)

    def amount(self, notation: Notation) -> Decimal | None:
        amount = parse_amount(self.figure, notation, self.currency)
        return None if amount is None else amount * self.factor


class _Mark(NamedTuple):
    currency: str
    start: int
    end: int
    gap: int  # how loosely it is tied to the number


def plain_figures(text: str) -> str:
    """The text with the separators and raised digits that `scan` expects."""
    return text if text.isascii() else _RAISED_DIGITS.sub(SEAM, text).translate(_PLAIN)


def parse_price(text: str, notation: Notation) -> tuple[Decimal | None, str | None]:
    """The amount and currency in a string that is meant to hold a price."""
    if re.fullmatch(r"\d+(?:\.\d+)?", text):  # as in most feeds
        return parse_amount(text, notation), None
    if re.fullmatch(r"\d(?:[.,]\d+)?[eE][-+]?\d\d?", text):  # as spreadsheets export it
        number = Decimal(text.replace(",", "."))
        return number if is_sane(number) else None, None
    text = plain_figures(re.sub(r"\s+", " ", text))
    found = list(scan(text, notation.currency, expected=True))
    marked = [money for money in found if money.marked]
    present = [money for money in marked if not is_other_price(text[: money.start][-25:])]
    # Without a currency to go by, price-parser picks the number.
    start = _MEASURE.sub(" ", text[:_LONGEST_BARE]).replace(SEAM, ".")
    picked = None if marked else Price.fromstring(start).amount_text
    bare = [money for money in found if picked and _digits(money.figure).startswith(_digits(picked))]
    for money in present or marked or bare:
        if (amount := money.amount(notation)) is not None:
            return -amount if re.fullmatch("[-−]", text[: money.start]) else amount, money.currency
    return None, None


def _digits(figure: str) -> str:
    return "".join(str(int(each)) for each in figure if each.isdecimal()).lstrip("0")


def scan(
    text: str, local: str | None, *, expected: bool = False, is_cents: IsCents = lambda *_: None
) -> Iterator[Money]:
    """Every number, with the currency that stands next to it."""
    position = 0
    while number := _NUMBER.search(text, position):
        money = _money_at(text, number, position, local, expected, is_cents)
        position = max(money.end, number.start() + 1)
        if money.figure:
            yield money


def _money_at(
    text: str, number: re.Match[str], free: int, local: str | None, expected: bool, is_cents: IsCents
) -> Money:
    at, end = number.span()
    figure = "".join(str(int(c)) if c.isdecimal() else c for c in number[0] if c not in "\x01\n-–—")
    figure = re.sub(" ?([.,]) ?", r"\1", figure)
    before = _mark_before(text, at, free, local, expected)
    has_cents = bool(re.search(r"[.,]\d\d?$", figure))
    if not (before or has_cents or expected) and _CODE_BEFORE.search(text, max(free, at - 2), at):
        return Money(at, end, at, "", None, False)  # part of a code, such as al2605
    if not has_cents and (cents := _RAISED_CENTS.match(text, end)):
        # Two more digits in an element of their own are cents only where the whole is money.
        closing = _mark_after(text, cents.end(), local, expected)
        is_first = text[max(0, at - 2) : at].strip(" ")[-1:] in "\x01\n"
        is_last = text[cents.end() : cents.end() + 2].strip(" ")[:1] in "\x01\n"
        is_raised = is_cents(at, cents.start(1))
        is_likely = (before and is_last) or (is_first and (closing or (expected and is_last)))
        if is_likely if is_raised is None else is_raised:
            figure, end, has_cents = _with_cents(figure, cents[1]), cents.end(), True
    factor = Decimal(1)
    if multiple := _FACTOR.match(text, end):
        factor, end = Decimal(_FACTORS[multiple[0].strip().lower().rstrip("s")]), multiple.end()
    if dash := _NO_CENTS.match(text, end):
        end = dash.end()
        figure = figure if has_cents else _with_cents(figure, "00")
    after = _mark_after(text, end, local, expected)
    if after and not before and not has_cents and text[after.start] == "€":
        cents = _CENTS_AFTER_MARK.match(text, after.end)
        if (
            cents
            and is_cents(at, cents.start(1)) is not False
            and not _mark_after(text, cents.end(), local, expected)
            and (not after.gap or cents[0] != cents[1] or is_cents(at, cents.start(1)))
        ):
            return Money(at, cents.end(), at, _with_cents(figure, cents[1]), "EUR", True)
    if after and _belongs_to_next(text, after, has_cents or bool(dash), bool(before), local):
        after = None
    if before and after:
        # "$10 CAD" names its currency twice, and the code is the more exact.
        if text[after.start : after.end].isalpha() and after.gap < 2:
            return Money(before.start, after.end, at, figure, after.currency, True, factor)
        before, after = (before, None) if before.gap <= after.gap else (None, after)
    if mark := before or after:
        return Money(min(at, mark.start), max(end, mark.end), at, figure, mark.currency, True, factor)
    if (coin := _SMALL_COIN.match(text, end)) and ("¢" in coin[0] or (local == "GBP" and len(figure) < 3)):
        return Money(at, coin.end(), at, figure, local or "USD", True, Decimal("0.01"))
    return Money(at, end, at, figure, None, bool(dash), factor)


def _with_cents(figure: str, cents: str) -> str:
    return f"0{re.sub(r'[^0-9]', '', figure)}.{int(cents):02}"


def _looseness(gap: str) -> int:
    return 2 if "\n" in gap else 1 if gap else 0


def _mark_before(text: str, at: int, free: int, local: str | None, expected: bool) -> _Mark | None:
    window = text[max(free, at - LONGEST_MARK - 8) : at]
    written = window.rstrip(" \xa0\x01\n")
    gap = _looseness(window[len(written) :])
    written = written.removesuffix(":") if expected else written
    for length in range(min(LONGEST_MARK, len(written)), 0, -1):
        start = at - len(window) + len(written) - length
        mark = written[-length:]
        if _joins_word(mark[0], text[start - 1 : start]) or (gap == 2 and not _starts_line(text, start)):
            continue
        if mark[0].isalpha() and re.search(r"(?:\d|\w-)\Z", text[max(0, start - 2) : start]):
            continue  # the end of a code, such as 3992-KR
        if _LETTER_APART.match(mark) and (mark[0] != "R" or _has_other_dollar(local)):
            continue  # a size or a word, before the mark; but R $ is mostly the real
        if currency := _currency(mark, local, expected):
            # A lone letter is a mark only when it touches the number; the rouble's follows it.
            is_stray = len(mark.rstrip(".")) == 1 and mark[0].isalpha() and currency == "RUB"
            return None if is_stray and not expected else _Mark(currency, start, start + length, gap)
    return None


def _has_other_dollar(local: str | None) -> bool:
    return local not in (None, "BRL") and _currency("$", local, False) == local


def _mark_after(text: str, end: int, local: str | None, expected: bool) -> _Mark | None:
    space = _GAP.match(text, end)
    start = space.end() if space else end
    gap = _looseness(text[end:start])
    for stop in range(min(len(text), start + LONGEST_MARK), start, -1):
        if _joins_word(text[stop - 1], text[stop : stop + 1]):
            continue
        if currency := _currency(text[start:stop], local, expected):
            return _Mark(currency, start, stop, gap)
    return None


def _currency(mark: str, local: str | None, expected: bool) -> str | None:
    mark = mark.removesuffix(".").replace("\xa0", " ")
    if SEAM in mark[1:-1]:
        mark = mark[0] + mark[1:-1].replace(SEAM, "") + mark[-1]
    return currency_of_mark(mark, local, expected=expected)


def _belongs_to_next(text: str, mark: _Mark, is_complete: bool, has_own: bool, local: str | None) -> bool:
    """Whether a mark between two numbers goes with the second."""
    space = _GAP.match(text, mark.end)
    following = _NUMBER.match(text, space.end()) if space else None
    if not space or not following or not following[0]:
        return False
    gap = _looseness(space[0])
    if has_own:
        return gap <= mark.gap or gap < 2
    if _mark_after(text, following.end(), local, False) and text[mark.end - 1] not in _LEADING_MARKS:
        return mark.gap == 2 > gap
    if gap != mark.gap:
        return gap < mark.gap
    if (SEAM in space[0]) != (SEAM in text[mark.start - 2 : mark.start]):
        return SEAM not in space[0]  # it shares an element with one of them
    has_cents = bool(re.search(r"[.,]\d\d$", following[0]))
    return not is_complete and (has_cents or text[mark.end - 1] in _LEADING_MARKS)


def _joins_word(edge: str, neighbour: str) -> bool:
    """Whether a would-be mark is only the end of a longer word. Scripts without spaces cannot tell."""
    is_spaced_script = edge < "\u0e00" and neighbour < "\u0e00"
    return is_spaced_script and neighbour.isalpha() and (edge.isalpha() or edge == ".")


def _starts_line(text: str, position: int) -> bool:
    return text[max(0, position - 3) : position].rstrip(" \x01")[-1:] in ("", "\n")
