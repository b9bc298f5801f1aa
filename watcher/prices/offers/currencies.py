"""The ways of writing currencies, and what a page's language and country say about them."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from unicodedata import normalize

# Each code with its marks. A shared mark means the first code that has it, unless the page points to another.
# After the bar come marks that are also ordinary words or letters: they need the page's support.
_MARKS = """
USD $ US$ U$S U$ $US USD$ dollar dollars долл 美元 ドル 달러; EUR € euro euros евро eura 欧元 ユーロ ευρώ avro
GBP £ UK£ GB£ ₤ stg | pound pounds; JPY ¥ 円 JP¥ yen; CNY ¥ 元 CN¥ RMB yuan 人民币 | 圆 圓 块; KRW ₩ 원 | won
CAD $ C$ CA$ CAN$ CAD$ CDN$ $CA $CAD CND; AUD $ A$ AU$ AUD$; NZD $ NZ$; SGD $ S$ SG$; HKD $ HK$ 元
TWD $ NT$ NTD 元 | NT 圓; MXN $ MX$ Mex$ pesos; ARS $ AR$ pesos; CLP $ CL$ CLP$ pesos; COP $ COL$ pesos
UYU $ $U; DOP $ RD$; JMD $ J$; TTD $ TT$; BZD $ BZ$; GYD $ G$ GY$; MOP MOP$; TOP T$; ZWG Z$; CUP $ CUC$
NAD $ N$; BRL R$ reais; NIO C$; BOB $b | Bs; VES | Bs; PEN S/ soles; PAB B/; PYG ₲ | Gs; CRC ₡; GTQ | Q
HNL | L; HTG | G; CHF SFr Franken | Fr franc francs; SEK kr kronor; NOK kr kroner; DKK kr kroner; ISK kr
PLN zł zl złotych; CZK Kč | Kc; HUF forint | Ft; RON lei leu; MDL lei | L; BGN лв лева; HRK | kn; BAM | KM км
RSD дин dinara | din; MKD ден | den; ALL lek lekë | L; TRY ₺ TL; RUB ₽ руб рублей рубля рубль р | rbl p
BYN руб р б.р бел.руб | Br; UAH ₴ грн hrn гривень; KZT ₸ тг тенге; UZS so'm soʻm сум сўм | sum S' Sʻ
KGS сом | som с; TJS сомони; GEL ₾ ლ ლარი lari; AMD ֏ դր драм; AZN ₼ manat; MNT ₮; AFN ؋
INR ₹ Rs ₨ र रु ரூ rupees | Re; PKR Rs ₨ rupees; LKR Rs ₨ රු; NPR Rs ₨ रु; MUR Rs ₨; BDT ৳ | Tk; BTN | Nu
MVR | Rf; IDR Rp; MYR RM; THB ฿ บาท baht; VND ₫ đ VNĐ đồng; PHP ₱ | P; KHR ៛; LAK ₭; MMK | Ks K; VUV | Vt
ILS ₪ ש״ח ש"ח ש'ח שח | NIS; SAR ر.س ريال ﷼ | SR; AED د.إ درهم Dhs | Dh; QAR ر.ق ريال | QR; OMR ر.ع ريال
KWD د.ك دينار | KD; BHD د.ب .د.ب دينار | BD; JOD د.أ د.ا دينار | JD; IQD ع.د د.ع دينار | ID; YER ر.ي ريال
IRR ریال ﷼ ريال; IRT تومان; EGP E£ ج.م جنيه | LE; LBP ل.ل; SYP ل.س; MAD د.م درهم Dhs | Dh; DZD دج د.ج | DA
TND د.ت دينار | DT; LYD ل.د د.ل | LD; SDG ج.س; SOS ش.ص; ZAR | R; NGN ₦ | N; GHS ₵ GH₵ GH¢; KES KSh KShs
TZS TSh; UGX USh; ETB ብር | Br; ERN Nfk ናቕፋ نافكا; RWF FRw R₣ | RF; BIF FBu; DJF Fdj; GNF GFr | FG
XOF CFA FCFA; XAF CFA FCFA; BWP | P; ZMW | ZK K; MWK | MK; MZN | MT; AOA Kz kwz; MGA | Ar; GMD | D
SZL | E; CVE | Esc; STN | Db; MRU | UM; AWG ƒ; KMF; XPF ₣; BTC ₿ Ƀ
"""
# Codes that are also words, brands or names of things.
_WORDLIKE_CODES = frozenset({"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP"})
_CODES_IN_ANY_CASE = frozenset({"EUR", "USD", "GBP", "CHF", "PLN", "SEK", "NOK", "DKK", "CZK", "NZD", "VND"})
_FULL_WIDTH = str.maketrans("＄￡￥￦", "$£¥₩")
_GENERIC_DOMAINS = frozenset({"io", "co", "ai", "tv", "me", "cc", "fm", "ly", "to", "gg", "ws", "eu"})
LONGEST_MARK = 9


def _read_marks() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    sure: dict[str, list[str]] = {}
    doubtful: dict[str, list[str]] = {}
    for entry in re.split("[;\n]", _MARKS.strip()):
        clear, _, unclear = entry.partition("|")
        code, *marks = clear.split()
        for table, written in ((sure, marks), (doubtful, unclear.split())):
            for mark in written:
                table.setdefault(mark.casefold(), []).append(code)
        table = sure if code in _CODES_IN_ANY_CASE else doubtful
        table.setdefault(code.casefold(), []).append(code)
    return sure, doubtful


_SURE, _DOUBTFUL = _read_marks()
_CODES = frozenset(code for table in (_SURE, _DOUBTFUL) for codes in table.values() for code in codes)


@lru_cache(maxsize=4096)
def currency_of_mark(mark: str, local: str | None, *, expected: bool = False) -> str | None:
    """The code that a mark stands for on a page whose currency is likely `local`.

    Where a price is `expected`, a mark that could be a word counts too.
    """
    if mark in _CODES and mark not in _WORDLIKE_CODES:
        return mark
    if mark == "Ft":  # in lower case it is feet
        return "HUF"
    folded = mark.translate(_FULL_WIDTH).casefold()
    folded = re.sub(r"^([a-z]{1,3}) \$$", r"\1$", folded)  # "US $"
    sure, doubtful = _SURE.get(folded, []), _DOUBTFUL.get(folded, [])
    if local in sure or local in doubtful:
        return local
    if sure:
        return sure[0]
    return doubtful[0] if expected and doubtful and (len(mark) > 1 or mark.isupper()) else None


def currency_code(text: str | None, local: str | None) -> str | None:
    """The currency that a field meant to hold one names."""
    text = normalize("NFKC", text or "").strip().rstrip(".")
    if text.upper() == "RUR":  # withdrawn, but still common in markup
        return "RUB"
    if code := currency_of_mark(text, local, expected=True):
        return code
    return text.upper() if re.fullmatch("[A-Za-z]{3}", text) and _is_iso(text.upper()) else None


def currency_in_label(label: str, local: str | None) -> str | None:
    """Such as the heading "Price (EUR)"."""
    words = re.split(r"[\s(),/\[\]._]+", label)
    return next(filter(None, (currency_of_mark(word, local) for word in words)), None)


def local_currency(language: str | None, host: str) -> str | None:
    """The currency of the country that the domain, or else the language, points to."""
    from babel.core import get_global

    ending = host.rpartition(".")[2].lower()
    if len(ending) == 2 and ending not in _GENERIC_DOMAINS:
        country = "GB" if ending == "uk" else ending.upper()
    else:
        tongue, *rest = re.split("[-_]", language or "")
        likely = str(get_global("likely_subtags").get(tongue.lower(), ""))
        country = next((part.upper() for part in rest if len(part) == 2), likely.rpartition("_")[2])
    # Each entry is a code, its first and last day, and whether it is legal tender.
    history = get_global("territory_currencies").get(country, ())
    return next((str(code) for code, _, end, tender in reversed(history) if tender and not end), None)


@cache
def usual_decimals(currency: str) -> int:
    from babel.core import get_global

    # Each entry is the digits and rounding in accounts, then in cash.
    digits, _, cash_digits, _ = get_global("currency_fractions").get(currency, (2, 0, 2, 0))
    return 0 if currency == "IRT" else int(min(digits, cash_digits))


@lru_cache(maxsize=256)
def decimal_mark_of(language: str) -> str | None:
    """Of a language tag such as de-CH; und-BR stands for whatever is spoken in Brazil."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return get_decimal_symbol(Locale.parse(language.replace("-", "_")))
    except (UnknownLocaleError, ValueError, OSError):
        return None


def _is_iso(code: str) -> bool:
    from babel.core import get_global

    return code in get_global("all_currencies")
