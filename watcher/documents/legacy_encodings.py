"""Which legacy encoding a body is in: the declared one, unless that spells nonsense."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from unicodedata import category

# In order of use on the web, which settles ties.
_CANDIDATES = (
    *("cp1252", "cp1251", "cp1254", "cp1250", "iso8859-2", "gb18030", "cp932", "cp949", "euc_jp"),
    *("big5hkscs", "cp1256", "cp1253", "cp1255", "cp1257", "cp874", "koi8-u", "cp866"),
)
# Each language's letters beyond ASCII: the frequent ones, then the rest.
_LATIN_ALPHABETS = (
    ("äöüß", "é"),
    ("éèàçê", "âîôûùëïœ"),
    ("áéíóñú", "üºª"),
    ("ãçáéõíóê", "âàôúºª"),
    ("àèùòé", "ì"),
    ("åäöæø", "é"),
    ("ëé", "ïèöü"),
    ("ðáíþæö", "óúéý"),
    ("ıüşçğö", "âîû"),
    ("łęąóżś", "ćńź"),
    ("íáěéřžýčš", "ůúňťďľôä"),
    ("áéöőóí", "üúű"),
    ("ăîşţâ", ""),
    ("čšžć", "đ"),
    ("ėšųžįąū", "čę"),
    ("āēīšū", "ņļķžģč"),
    ("äõü", "öšž"),
)
_FREQUENT_THAI = "านรอกเงม่ย้ัว"
_OTHER_ALPHABETS = (
    ("оеаинтсрвлі", "кмдпуяыьгзбчйхжшюцщэфъёїєґјљњћђџў"),
    ("αοιετνσςηρ", "υκπμλωδγχθφβξζψάέήίόύώϊϋΐ"),
    ("اليمونرتبده", "ةعسفكقحجأشصىخإطضزثذغئءظؤآپچژگکی"),
    ("יוהלארמתבש", "נעםדקחכפסןגטצזךףץ"),
    (_FREQUENT_THAI, "".join(chr(code) for code in range(0xE01, 0xE4E) if chr(code) not in _FREQUENT_THAI)),
)
# National standards put their frequent characters first: the codec, and the range of those lead bytes.
_FREQUENT_LEADS = {
    "gb18030": ("gb2312", 0xB0, 0xD7),
    "big5hkscs": ("big5", 0xA4, 0xC6),
    "cp932": ("euc_jp", 0xB0, 0xCF),
    "euc_jp": ("euc_jp", 0xB0, 0xCF),
    "cp949": ("euc_kr", 0xB0, 0xC8),
}
_FREQUENT_EAST_ASIAN = frozenset(
    "的一是不了在人有我中大为為上个個国國们們到时時日年月会會发發"
    "이다는의에을를하가고지은한로서기니습" + "".join(map(chr, range(0x3041, 0x30F7)))
)
_SIGNS = frozenset("\xa0\xad€£¥©®™°§«»‘’‚“”„–—…•·×½²³№¿¡،؛؟\u200c\u200e\u200f")
_WIDE_SIGNS = frozenset("\u3000，。、：；！？（）「」『』《》【】・ー～“”…")
_WORD = re.compile(rb"[A-Za-z]?[\x80-\xff][\x40-\x7e\x80-\xff]*")
_LETTER_RUN = re.compile(r"(?:[^\W\d_]|[\u0e31-\u0e4e])+")
_DECLARED_CREDIT = 0.3


def choose_legacy(body: bytes, declared: Sequence[str]) -> str:
    """The codec under which the body's non-ASCII words look most like a language."""
    sample = b" ".join(word[0] for word in islice(_WORD.finditer(body), 400))[:4000]
    scores: dict[str, float] = {}
    # Western is what servers say when nobody has told them, so the document's own word comes before it.
    for name in sorted(declared, key="cp1252".__eq__):
        scores[name] = _plausibility(sample, name)
        if scores[name] > 0.8:
            return name
        scores[name] += _DECLARED_CREDIT / (3 if name == "cp1252" else 1)
    for rank, name in enumerate(_CANDIDATES):
        # A few bytes prove little, so the common encodings start ahead.
        prior = (0.01 * rank + 0.3 * bool(rank)) / (1 + len(sample) / 8)
        scores.setdefault(name, _plausibility(sample, name) - prior)
    return max(scores, key=scores.__getitem__)


def _plausibility(sample: bytes, codec: str) -> float:
    """About 1 for real text, and 0.5 or less for mojibake."""
    text = sample.decode(codec, "replace")
    counts = Counter(character for character in text if character > "\x7f")
    total = counts.total() or 1
    if codec in _FREQUENT_LEADS:
        return sum(count * _east_asian_worth(each, codec) for each, count in counts.items()) / total
    signs = sum(count for each, count in counts.items() if each in _SIGNS)
    letters: Counter[str] = Counter()
    for each, count in counts.items():
        letters["ı" if each == "İ" else each.lower()] += count
    latin, other = (
        max(
            sum(map(letters.__getitem__, often)) * 1.1 + sum(map(letters.__getitem__, rest)) * 0.7
            for often, rest in alphabets
        )
        for alphabets in (_LATIN_ALPHABETS, _OTHER_ALPHABETS)
    )
    # The Cyrillic encodings, read as one another, swap small letters for capitals.
    capitals = sum(count for each, count in counts.items() if each.isupper()) * (other > latin)
    fit = (signs * 0.9 + max(latin, other) - 0.25 * capitals) / total
    return fit - 0.7 * _misspelt(text, latin=latin >= other) / total


def _misspelt(text: str, *, latin: bool) -> int:
    """How many non-ASCII letters stand in words that no language would write."""
    count = 0
    for word in _LETTER_RUN.findall(text):
        plain = len(word.encode("ascii", "ignore"))
        marked = len(word) - plain
        odd_mix = (marked > 3 and not plain) if latin else plain > 0
        odd_case = category(word[-1]) == "Lu" and not word.isupper()
        if odd_mix or odd_case or (word[1:] != word[1:].lower() and not word.isupper()):
            count += marked
    return count


@cache
def _east_asian_worth(character: str, codec: str) -> float:
    if character in _FREQUENT_EAST_ASIAN:
        return 1.3 if codec != "gb18030" or character > "\u4000" else 0.3
    if character in _WIDE_SIGNS:
        return 1.0
    standard, first, last = _FREQUENT_LEADS[codec]
    coded = character.encode(standard, "ignore")
    return 0.85 if len(coded) == 2 and first <= coded[0] <= last else 0.0
