"""What a test of a channel sends."""

from __future__ import annotations

from uuid import uuid4

from watcher.model.events import Edit, Event

_PREFIX = "test-"


def sample_event(now: float) -> Event:
    edit = Edit("changed", "Payment", "Payment is due within 30 days.", "Payment is due within 14 days.")
    return Event(
        id=f"{_PREFIX}{uuid4().hex}",
        type="page.changed",
        time=now,
        watch="A test from watcher",
        url="https://example.com/terms",
        summary="Payment: 30 → 14 days",
        edits=(edit,),
    )


def is_sample(event: Event) -> bool:
    """Whether the event is a test's, which is stored nowhere and so has no screen to link to."""
    return event.id.startswith(_PREFIX)
