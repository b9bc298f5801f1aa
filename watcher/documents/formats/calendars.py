"""iCalendar: each event with the fields that a person goes by, and not the stamps of each download."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from icalendar import Calendar, vDDDLists

from watcher.documents.formats.records import number_repeats, shorten
from watcher.documents.formats.sizes import check_count
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.model.watch import Limits
from watcher.urls import resolve

_FIELDS = {
    "SUMMARY": None,
    "DTSTART": "Start",
    "DTEND": "End",
    "DURATION": "Duration",
    "DUE": "Due",
    "RRULE": "Repeats",
    "RDATE": "Also on",
    "EXDATE": "Not on",
    "LOCATION": "Location",
    "STATUS": "Status",
    "DESCRIPTION": "Description",
    "ATTACH": "Attachment",
}


def read_calendar(text: str, url: str, limits: Limits) -> tuple[str | None, list[Block]]:
    """The calendar's name, and its events by their start."""
    check_count(text.count("\n"), "lines", limits)
    if "END:VCALENDAR" not in text[-1000:].upper():
        raise PageError("the calendar is truncated: its last line is missing")
    try:
        calendars = Calendar.from_ical(text.strip().encode(), multiple=True)
        found = (each for calendar in calendars for each in calendar.walk())
        events = [event for event in found if event.name in ("VEVENT", "VTODO", "VJOURNAL")]
        events.sort(key=lambda event: [_text(event.get(name)) for name in ("DTSTART", "SUMMARY", "UID")])
        ids = (f"{_text(event.get('UID'))} {_text(event.get('RECURRENCE-ID'))}".strip() for event in events)
        rows = number_repeats(shorten(id or "event") for id in ids)
        blocks = [
            block for event, row in zip(events, rows, strict=True) for block in _blocks(event, row, url)
        ]
        return _text(calendars[0].get("X-WR-CALNAME")) or None, blocks
    except (ValueError, LookupError, OSError, RecursionError) as error:
        # An OSError comes from a zone's name, which is looked up as a file.
        raise PageError(f"the calendar is malformed: {normalise(str(error))[:200]}") from None


def _blocks(event: Any, row: str, url: str) -> Iterator[Block]:
    title, address = _text(event.get("SUMMARY")), _text(event.get("URL"))
    link = resolve(url, address) if address else None
    for name, label in _FIELDS.items():
        if text := _text(event.get(name)):
            yield Block(text, "field", (title,) if title else (), row, label, link)


def _text(value: Any) -> str:
    if isinstance(value, list | vDDDLists):
        return ", ".join(sorted(map(_text, value if isinstance(value, list) else value.dts)))
    if value is None or isinstance(value, str):
        return normalise(value or "")
    if (moment := getattr(value, "dt", None)) is None:
        return normalise(value.to_ical().decode(errors="replace"))
    ends = moment if isinstance(moment, tuple) else (moment,)  # a period has two
    return " – ".join(
        f"{end:%Y-%m-%d %H:%M %Z}".strip() if isinstance(end, datetime) else str(end) for end in ends
    )
