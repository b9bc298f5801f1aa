"""The word lists of all languages as one index. A page's declared language is too often wrong to go by."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

Lists = dict[str, list[str]]
_SHORTEST_STEM, _LONGEST_STEM = 2, 16
CALENDAR = "calendar.json"  # Babel's data for these languages: loading it from Babel takes 30 MB
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u200c\u200d"
TOKEN = re.compile(
    r"(?P<DATE>(?<![\d.])(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4}|\d\d[./]\d\d[./]\d\d)(?!\d))"
    r"|(?P<TIME>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\d\d?h\d\d\b)"
    r"|(?P<CODE>(?a:(?=[\w-]{7})(?=[a-zA-Z_-]*\d[\d-]*[a-zA-Z]+-?\d)[\w-]+))"
    r"|(?P<NUMBER>\d+(?:[.,٬٫']\d+| \d{3}\b)*(?:[kK]\b| ?[万萬千亿])?)"
    r"|(?P<MONEY>[$¢-¥₠-₿฿﷼￥])|(?P<RIGHTS>[©ⓒ])|(?P<MEASURE>[%°²])"
    rf"|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+"
)


class _Bits(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count


class Sense(_Bits):
    """What a word says of the edit that it stands in."""

    # The lists of a language's file
    COUNTER = auto()  # what readers' doings are counted in
    AUDIENCE = auto()  # who is here now
    CLOCK = auto()  # labels the present time
    DATED = auto()  # labels when something was written
    DAY = auto()  # a time relative to now, without a figure
    AGO = auto()
    DEADLINE = auto()  # labels a time that somebody has set
    STATUS = auto()  # stock, and the fate of an offer or a service
    BADGE = auto()
    TEASER = auto()  # heads a box of other things to read or buy
    CONSENT = auto()
    ADVERT = auto()
    SHARING = auto()
    PROMPT = auto()  # what a site asks of its visitors
    FILLER = auto()
    RESULTS = auto()  # what a list says of itself
    GREETING = auto()
    LIMIT = auto()  # marks a figure as a term
    RIGHTS = auto()
    WARNING = auto()
    REQUEST = auto()  # labels an id or a timing of this one reply
    PAGE = auto()  # how a page speaks of itself
    MONEY = auto()
    # From Babel
    MONTH = auto()
    WEEKDAY = auto()
    UNIT = auto()  # of time
    AGE = auto()
    # From a token's form
    DATE = auto()
    TIME = auto()
    CODE = auto()
    NUMBER = auto()
    MEASURE = auto()


class News(_Bits):
    """What a word announces: the lists under `[news]`. No model reads them, so they may grow at any time."""

    CHARGE = auto()
    TERM = auto()  # a deadline or a duty
    STOP = auto()  # a closure, a ban or a failure
    DANGER = auto()
    CHANGE = auto()  # of terms or of address


class Sign(_Bits):
    """What a word says of a page that may be an error page: the lists under `[errors]`."""

    APOLOGY = auto()
    TROUBLE = auto()
    MISSING = auto()
    DENIED = auto()
    CHALLENGE = auto()  # of a bot wall
    BUSY = auto()
    WORKS = auto()  # maintenance
    LOGIN = auto()
    PARKED = auto()  # a domain without a site, or a server's default page
    WAITING = auto()  # for scripts
    RETRY = auto()  # advice to the visitor
    WEB = auto()  # the site itself is the subject
    SUBJECT = auto()  # something else is, or an end is announced: both are news


_Phrases = dict[tuple[str, ...], int]  # each phrase's bits, and 0 for words that only begin one


class Index:
    def __init__(self, phrases: _Phrases, stems: dict[str, int]) -> None:
        self._phrases, self._stems = phrases, stems
        self._stem_bits = lru_cache(maxsize=4096)(self._stem_bits_of)

    def look_up(self, keys: Sequence[str]) -> list[int]:
        """The bits of each word of a text."""
        words, found = tuple(keys), list(map(self._stem_bits, keys))
        for start in range(len(words)):
            end = start + 1
            while end <= len(words) and (bits := self._phrases.get(words[start:end])) is not None:
                for inside in range(start, end):
                    found[inside] |= bits
                end += 1
        return found

    def _stem_bits_of(self, key: str) -> int:
        bits = 0
        for length in range(_SHORTEST_STEM, min(len(key), _LONGEST_STEM) + 1):
            bits |= self._stems.get(key[:length], 0)
        return bits


def key_of(token: re.Match[str]) -> str:
    return "0" if token.lastgroup == "NUMBER" else token[0].casefold().replace("i̇", "i")


@cache
def languages() -> dict[str, Lists]:
    """Each language's lists of senses, by its locale."""
    return {code: _lists(file) for code, file in _files().items()}


@cache
def sense_index() -> Index:
    return _index(Sense, [*languages().values(), json.loads((files(__package__) / CALENDAR).read_bytes())])


@cache
def news_index() -> Index:
    return _index(News, [_lists(file.get("news", {})) for file in _files().values()])


@cache
def sign_index() -> Index:
    return _index(Sign, [_lists(file.get("errors", {})) for file in _files().values()])


def entries(table: str, name: str) -> list[str]:
    """One list of a table, from all languages."""
    return [entry for file in _files().values() for entry in _lists(file.get(table, {})).get(name, ())]


@cache
def _files() -> dict[str, dict[str, Any]]:
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
        for file in sorted(files(__package__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def _lists(table: dict[str, Any]) -> Lists:
    texts = {name: text for name, text in table.items() if isinstance(text, str)}
    return {name: [entry.strip() for entry in text.split(",")] for name, text in texts.items()}


def _index(meanings: type[_Bits], sources: Iterable[Lists]) -> Index:
    phrases, stems = defaultdict[tuple[str, ...], int](int), defaultdict[str, int](int)
    for lists in sources:
        for name, entries in lists.items():
            bit = meanings[name.upper()].value
            for entry in entries:
                words = tuple(map(key_of, TOKEN.finditer(entry)))
                if entry.endswith("*") and len(words) == 1:
                    stems[words[0]] |= bit
                else:
                    for end in range(1, len(words)):
                        phrases.setdefault(words[:end], 0)
                    phrases[words] |= bit
    return Index(dict(phrases), dict(stems))
