"""Times as users write them: durations, moments such as `--since`, and the schedules of `every`."""

from __future__ import annotations

import re
import time
from datetime import UTC, datetime, timedelta, tzinfo
from difflib import get_close_matches

from watcher.errors import UsageError

AUTO = "auto"
_DAY = 86400.0
_UNITS = {
    name: length
    for names, length in (
        ("s sec secs second seconds", 1.0),
        ("m min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("d day days", _DAY),
        ("w wk week weeks", 7 * _DAY),
        ("mo month months", 30 * _DAY),
        ("y year years", 365 * _DAY),
    )
    for name in names.split()
}
_WORDS = {"hourly": "1h", "daily": "1d", "weekly": "1w", "monthly": "1mo", "yearly": "1y"}
_CRON_WORDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_TERM = re.compile(r"(?<!\d)(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_FIRST_RETRY = 3600.0
_LONGEST = 100 * 365 * _DAY

_zone: tzinfo | None = None  # the setting `timezone`; None for the machine's


def zone_named(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    from zoneinfo import ZoneInfo, available_timezones

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        known = available_timezones()
        cities = [zone for zone in known if zone.lower().endswith(name.lower().replace(" ", "_"))]
        meant = min(cities or get_close_matches(name, known, 1) or ["Europe/Berlin"], key=len)
        raise UsageError(f"{name!r} is not a time zone; write a name such as {meant!r}") from None


def use_zone(name: str | None) -> None:
    """From now on this process reads cron lines and dates, and shows times, in that zone."""
    global _zone
    _zone = zone_named(name)


def local(moment: float, zone: tzinfo | None = None) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone(zone or _zone)


def seconds(duration: str) -> float:
    """The length of "90s", "15m", "1h30m", "2 days" or "weekly"."""
    text = duration.strip().lower()
    text = _WORDS.get(text, text)
    terms = _TERM.findall(text)
    if not terms or _TERM.sub("", text) or any(unit not in _UNITS for _, unit in terms):
        raise UsageError(
            f"{duration!r} is not a duration. Write a number and a unit, like 15m, 6h, 1d or 2w."
        )
    length = sum(float(number) * _UNITS[unit] for number, unit in terms)
    if not 0 < length <= _LONGEST:
        raise UsageError(f"{duration!r} is out of range: a duration is more than 0 and at most 100 years.")
    return length


def moment(text: str, now: float, *, day_ends: bool = False) -> float:
    """The time that a date, a time, "yesterday" or an age ("7d") names.

    A whole day stands for its start, or with `day_ends` for its end.
    """
    written = text.strip()
    if (days := _DAYS_AGO.get(written.lower())) is not None:
        written = (local(now).date() - timedelta(days=days)).isoformat()
    try:
        is_day = len(written) <= len("2027-01-05")
        named = datetime.fromisoformat(written) + timedelta(days=day_ends and is_day)
        return max(0.0, named.replace(tzinfo=named.tzinfo or _zone).timestamp())
    except (ValueError, OverflowError):
        pass
    try:
        return max(0.0, now - seconds(written.removesuffix("ago")))
    except UsageError:
        raise UsageError(
            f"{text!r} is no date (2027-01-05, yesterday), time (2027-01-05T09:00) or age (7d)."
        ) from None


def is_auto(every: str) -> bool:
    return every.strip().lower() == AUTO


def is_cron(every: str) -> bool:
    fields = every.split()
    return (
        every.strip().lower() in _CRON_WORDS
        or "*" in every
        or (len(fields) == 5 and _starts_with_a_time(fields))
    )


def validate_every(every: str) -> None:
    if is_cron(every):
        next_due(every, time.time())  # Windows has no local time near 1970
    elif not is_auto(every):
        try:
            seconds(every)
        except UsageError as error:
            raise UsageError(f'{error} "auto" and cron lines like "0 7 * * 1-5" will also do.') from None


def next_due(every: str, now: float, zone: tzinfo | None = None) -> float:
    """When a page that is checked now is next due, for a duration or a cron line."""
    if not is_cron(every):
        return now + seconds(every)

    from cronsim import CronSim, CronSimError

    line = _CRON_WORDS.get(every.strip().lower(), every)
    try:
        for planned in CronSim(line, local(now, zone).replace(tzinfo=None)):
            # When the clocks go back, a time of day comes twice.
            for fold in (0, 1):
                if (due := planned.replace(fold=fold, tzinfo=zone or _zone).timestamp()) > now:
                    return due
    except (CronSimError, ValueError) as error:
        raise UsageError(
            f"{every!r} is not a cron line ({str(error).lower()}): give minute, hour, day, month and weekday."
        ) from None
    raise UsageError(f"The cron line {every!r} names a time that never comes.")


def due_again(every: str, failures: int, now: float) -> float:
    """When a page is next due. After failures that is at most an hour on, then two, and so on."""
    regular = next_due(every, now)
    return min(regular, now + _FIRST_RETRY * 2.0 ** min(failures - 1, 20)) if failures else regular


def _starts_with_a_time(fields: list[str]) -> bool:
    """Whether minute and hour are written as in cron, which tells "0 7 1 1 1" from "1 d 2 h 3m"."""
    return all(re.fullmatch(r"[\d,/-]+", field) for field in fields[:2])
