"""Text that changes by itself: clocks, ages, counters, request ids and copyright years."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache

from watcher.diff.phrases import figures, times
from watcher.diff.reasons import Reason

LONGEST = 300  # characters; such stamps are short, or stand in a short line
_MOST_NUMBERS = 24  # a line with more is data
_FEW = 20  # so few visits or downloads are more often allowed than counted
GAP = "\0"  # stands where one was taken out; normalised text never holds it

_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"\d+(?:[.,٬  ]\d{3})*(?:[.,]\d+)?[kKmM]?")
_ROUND = re.compile(r"[\d.,٬  ]*(?:[05]0|[۰۵]۰|(?<![.,])[05][kKmM])")
_VERY_ROUND = re.compile(r"\d\d?(?:[.,٬  ]?[0۰]){2,}|\d\d?[.,٬  ][5۵][0۰]{2}|\d+[kKmM]")
# People set times to the minute, and mostly to five of them. A clock shows any time.
_ODD_SECONDS = re.compile(r"\d\d:\d\d:(?!00|59|۰۰|۵۹)\d\d")
_ODD_MINUTES = re.compile(r"\d:(?!59|۵۹)\d(?![05۰۵])\d")
_MIDNIGHT = re.compile(r"(?<![\d:+-])(?:00:00(?::00)?(?!:?\d)|12:00(?::00)? ?[aA]\.?[mM])")
_FULL_DATE = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d")
TIME_RANGE = re.compile(r"[:.h]\d\d ?(?:[ap]m)? ?[-–] ?\d\d?[:.h]\d\d", re.IGNORECASE)
_GOES_ON = re.compile(r" (?:is|are|ist|sind|est|es) ")  # the time is the subject of a sentence
_LETTERS = re.compile(r"[^\W\d]")
# The patterns are large. These tell cheaply whether one is worth compiling and running.
_MAY_BE_CLOCK = re.compile(r"\d ?[:：hH时時点]|\d[./-]\d|(?:19|20|1[34]|۱[۳۴]|۲۰)\d\d|\d (?:min|sec)")
_MAY_BE_AGE = re.compile(
    "ago|geleden|önce|پیش|قبل|vor |il y a|hace |前|now|eben|zojuist|instant|ahora|الان|刚|剛"
    "|[or]day|last |letzte|vorige|dernière|pasada|geçen|上周|heute|gester|vandaag|gister|hui|hier|hoy|ayer"
    "|bugün|dün|[今昨]天|روز|week|woche|semaine|semana|hafta|本周|هفته"
)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def _without_ages(text: str) -> str:
    if not _MAY_BE_AGE.search(text.lower()):
        return text
    if len(text) < 60 and (dateline := _pattern(times.DATELINE).fullmatch(text)):
        return text.replace(dateline["after"] or dateline["before"], GAP)

    def age(match: re.Match[str]) -> str:
        lead = text[max(0, match.start() - 16) : match.start()]
        rest = text[match.end() :]
        goes_on = rest[1:2].isupper() and rest.endswith(".") and match.start() > 0
        in_prose = (rest in (".", "。") and match.start() > 40) or goes_on
        in_prose = in_prose and not _pattern(times.POSTED).search(text, 0, match.start())
        in_prose = in_prose or _pattern(times.COUNTED_FROM).search(lead) is not None
        return match[0] if in_prose or _pattern(rf"{times.THRESHOLD}\W*$").search(lead) else GAP

    return _pattern(times.DAY_AGE).sub(_keep_verb, _pattern(times.AGE).sub(age, text))


def _keep_verb(match: re.Match[str]) -> str:
    verb = _pattern(rf"{times.POSTED}:? ?").match(match[0])
    return (verb[0] if verb else "") + GAP


def _without_clocks(text: str) -> str:
    if not _MAY_BE_CLOCK.search(text):
        return text
    text = _pattern(times.COUNTDOWN).sub(GAP, text)
    cue = _pattern(rf"(?<![a-z])(?:(?P<now>{times.NOW})|{times.REFRESHED})(?![a-z])[ :：,]*").search(text)
    ticks = _ODD_SECONDS.search(text) or (_ODD_MINUTES.search(text) and _FULL_DATE.search(text))
    if not (cue or ticks) or _pattern(times.APPOINTED).search(text) or TIME_RANGE.search(text):
        return text
    if cue is None:
        return GAP if _is_only_a_time(text) else text
    stamp = _pattern(times.STAMP).match(text, cue.end())
    if stamp is None and not _LETTERS.search(text, cue.end()):  # Turkish and Chinese put the verb last
        stamp = _pattern(times.STAMP).search(text, 0, cue.start())
    if stamp and _GOES_ON.match(text, stamp.end()):
        return text
    if stamp and (_pattern(times.TIME).search(stamp[0]) or (cue["now"] and _FULL_DATE.search(stamp[0]))):
        return text[: min(cue.start(), stamp.start())] + GAP + text[max(cue.end(), stamp.end()) :]
    return text


def _is_only_a_time(text: str) -> bool:
    label = _pattern(rf"{times.TIME_LABEL}[ :：]+").match(text) if _ODD_SECONDS.search(text) else None
    return bool(_pattern(times.STAMP).fullmatch(text[label.end() if label else 0 :].rstrip(".")))


def _without_counters(text: str) -> str:
    rest = _pattern(figures.COUNTER).sub(GAP, text) if _DIGIT.search(text) else text
    return text if rest != text and _pattern(figures.LIMIT).search(text) else rest


def _without_tokens(text: str) -> str:
    return _pattern(figures.TOKEN).sub(GAP, text) if _DIGIT.search(text) else text


def _without_years(text: str) -> str:
    if _DIGIT.search(text) and _pattern(figures.RIGHTS).search(text):
        return _pattern(figures.YEARS).sub(GAP, text)
    return text


_MASKS: tuple[tuple[Reason, Callable[[str], str]], ...] = (
    (Reason.RELATIVE_TIME, _without_ages),
    (Reason.CLOCK, _without_clocks),
    (Reason.COUNTER, _without_counters),
    (Reason.TOKEN, _without_tokens),
    (Reason.COPYRIGHT, _without_years),
)


@lru_cache(maxsize=2048)
def _steadied(text: str) -> str:
    if len(_DIGITS.findall(text)) > _MOST_NUMBERS:
        return text
    for _, mask in _MASKS:
        text = mask(text)
    return text


def steady(text: str) -> str:
    """The text, with a gap for each part that changes by itself."""
    return _steadied(text) if len(text) <= LONGEST else text


def is_bare(text: str) -> bool:
    """Whether the text is a clock, counter or the like, with hardly a word beside it."""
    rest = steady(text)
    return rest != text and len(_LETTERS.findall(rest)) <= (24 if rest.isascii() else 14)


def volatile(before: str, after: str) -> Reason | None:
    """What it is that differs, if nothing else does."""
    if steady(before) != steady(after):
        if _passed_round_time(before, after) or _passed_round_time(after, before):
            return Reason.CLOCK
        if _counts_readers(before, after):
            return Reason.COUNTER
        return Reason.RELATIVE_TIME if _aged_into_date(before, after) else None
    was, now = before, after
    for reason, mask in _MASKS:
        masked = mask(was), mask(now)
        if reason is Reason.COUNTER and masked != (was, now) and _is_quota(was, now):
            return None
        if reason is Reason.CLOCK and masked != (was, now) and _is_new_date(was, now):
            return None
        was, now = masked
        if was == now:
            return reason
    return None


def volatile_line(text: str) -> Reason | None:
    """What a line that came or went is, if it is nothing but a stamp."""
    if not is_bare(text):
        return None
    reason = next(reason for reason, mask in _MASKS if mask(text) != text)
    if reason is Reason.COUNTER:
        return None if all(map(_ROUND.fullmatch, _NUMBER.findall(text))) else reason
    # A few words or a version number beside an age can be a new entry's title.
    if reason in (Reason.RELATIVE_TIME, Reason.CLOCK) and _DIGIT.search(steady(text)):
        return None
    return reason if len(_LETTERS.findall(_pattern(times.POSTED).sub("", steady(text)))) <= 4 else None


def is_appointed(text: str) -> bool:
    """Whether the text speaks of a time that somebody has set, such as a deadline."""
    return len(text) <= LONGEST and bool(_pattern(times.APPOINTED).search(text))


def is_weekday_date(text: str) -> bool:
    """Whether the text is only a date, in the way that a masthead shows today's."""
    is_date = len(text) < 50 and _FULL_DATE.search(text) and _pattern(times.STAMP).fullmatch(text)
    return bool(is_date and _pattern(rf"\b{times.WEEKDAY}\b|星期").search(text))


def has_clock_word(text: str) -> bool:
    return bool(_pattern(times.NOW).search(text))


def is_counter_label(text: str) -> bool:
    return len(text) < 40 and bool(_pattern(rf"{figures.COUNTED}[:：]?").fullmatch(text))


def may_be_granted(text: str) -> bool:
    """Whether what is counted could as well be house calls, or a licence's downloads."""
    return bool(_pattern(figures.GRANTED).search(text))


def _is_quota(before: str, after: str) -> bool:
    """From "10,000 page views" to "5,000 page views" is a plan's allowance. Counters land on any number."""
    if _pattern(figures.AUDIENCE).search(after):
        return False
    was, now = _NUMBER.findall(before), _NUMBER.findall(after)
    differing = [pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]]
    are_few = all(_value(each) < _FEW for pair in differing for each in pair)
    if differing and are_few and may_be_granted(after):
        return not _pattern(figures.PRESENT).search(after)
    return bool(differing) and all(
        all(map((_ROUND if _value(new) < _value(old) else _VERY_ROUND).fullmatch, (old, new)))
        for old, new in differing
    )


def _is_new_date(before: str, after: str) -> bool:
    """A date that software prints with the time of midnight is still only a date."""
    dates = [text[: found.start()] for text in (before, after) if (found := _MIDNIGHT.search(text))]
    return len(set(dates)) == 2 and not has_clock_word(after)


def _counts_readers(before: str, after: str) -> bool:
    """In whatever word order: so many people, or so many times, have looked at this page."""
    if len(after) > 90 or _NUMBER.sub(GAP, before) != _NUMBER.sub(GAP, after):
        return False
    if _pattern(figures.LIMIT).search(after) or _is_quota(before, after):
        return False
    if _pattern(figures.VOTES).search(after):
        return True
    was, now = _NUMBER.findall(before), _NUMBER.findall(after)
    if len(was) != 1 or not _FEW <= _value(was[0]) < _value(now[0]):
        return False
    return all(_pattern(sign).search(after) for sign in (figures.THIS_PAGE, figures.LOOKED, figures.SO_MANY))


def _value(number: str) -> int:
    return int("".join(_DIGIT.findall(number)))


def _passed_round_time(ticking: str, other: str) -> bool:
    """Even a clock shows 09:00:00 now and then."""
    if len(other) > LONGEST or steady(ticking) != GAP or _without_clocks(ticking) != GAP:
        return False
    stamp = _pattern(rf"(?:{times.TIME_LABEL}[ :：]+)?{times.STAMP}\.?").fullmatch(other)
    return bool(stamp and _pattern(times.TIME).search(other)) and not TIME_RANGE.search(other)


def _aged_into_date(before: str, after: str) -> bool:
    """Many sites write "6 days ago" for a week, and the date from then on."""
    if max(len(before), len(after)) > LONGEST:
        return False
    head, gap, tail = _without_ages(before).partition(GAP)
    if not gap or not after.startswith(head) or not after.endswith(tail):
        return False
    return bool(_pattern(times.STAMP).fullmatch(after[len(head) : len(after) - len(tail)]))
