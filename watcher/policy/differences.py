"""A page reads differently from its last version: is that news, noise, or not the page at all?"""

from __future__ import annotations

from dataclasses import replace

from watcher.changes.impostors import impostor, vanished
from watcher.changes.summary import summarise
from watcher.changes.thresholds import hold_back
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.events import EventType, Notice
from watcher.model.pages import Flips, Outcome, Page
from watcher.model.watch import Limits, Watch
from watcher.policy import flapping
from watcher.policy.history import Edits, History, counted, silenced

FLAPPING = "the page alternates between two texts"
AS_LAST_TOLD = "back to the text last told"
NEW_BASELINE = "the last version cannot be read under the present rules, so this is the new baseline"


def weigh(
    watch: Watch, page: Page, new: Version, history: History, limits: Limits, *, confirming: bool
) -> Outcome | None:
    old = None if page.version is None else history.version(page.version)
    if old and old.fingerprint == new.fingerprint:
        return Outcome(page)
    if watch.kind != "price" and (reason := impostor(new, old, watch)):
        raise PageError(reason)
    number = history.next_number()
    if old is None:
        reason = None if page.version is None else NEW_BASELINE
        return Outcome(replace(page, result="new", reason=reason, version=number, told_version=number), new)
    if watch.kind == "price":
        return _weigh_offers(watch, page, old, new, number, history)
    if not confirming and vanished(old, new):
        return None
    return _weigh_text(watch, page, old, new, number, history, limits)


def settle(outcome: Outcome, history: History) -> Outcome:
    """Flapping has stopped. Tell where, unless that is the text last told."""
    page = outcome.page
    calm = replace(page, flips=Flips(), told_version=page.version)
    told, current = _told(page, history), outcome.version or history.version(page.version or 0)
    edits = history.compare(told, current) if told and current else ()
    if not counted(edits):
        return replace(outcome, page=calm)
    notices = (_notice("page.changed", edits),)
    return Outcome(replace(calm, result="changed"), outcome.version, edits, notices, page.told_version)


def _weigh_text(
    watch: Watch, page: Page, old: Version, new: Version, number: int, history: History, limits: Limits
) -> Outcome:
    edits = history.compare(old, new)
    minor = replace(page, result="minor", version=number)
    if not counted(edits):
        if page.told_version == page.version:
            minor = replace(minor, told_version=number)
        return Outcome(minor, new, edits) if edits else Outcome(page)

    flips = flapping.after_change(page.flips, page.version or 0, _is_back(page.flips, new, history))
    minor = replace(minor, flips=flips)
    if flips.damped and page.flips.damped:
        return Outcome(minor, new, silenced(edits, FLAPPING))

    # Small steps add up, and after flapping the reader knows only the text last told.
    told = _told(page, history) if watch.min_change or page.flips.damped else None
    news = hold_back(history.compare(told, new) if told else edits, told or old, watch, limits)
    if not counted(news):
        held = silenced(edits, _why_held(news, edits)) if told else news
        # What was never told cannot have flapped.
        return Outcome(replace(minor, flips=Flips()), new, held)
    notice = _notice("page.flapping" if flips.damped else "page.changed", news)
    since = page.told_version if told else page.version
    return Outcome(replace(minor, result="changed", told_version=number), new, news, (notice,), since)


def _weigh_offers(
    watch: Watch, page: Page, old: Version, new: Version, number: int, history: History
) -> Outcome:
    from watcher.changes.price_losses import check_whole
    from watcher.changes.prices import compare_offers

    check_whole(old.offers, new.offers, watch)
    edits, notices = compare_offers(old.offers, new.offers, watch, told=history.told_offers())
    stored = replace(page, result="changed" if notices else "minor", version=number, told_version=number)
    return Outcome(stored, new, edits, notices, page.version)


def _told(page: Page, history: History) -> Version | None:
    """The version last told, where that is not the last version."""
    if page.told_version is None or page.told_version == page.version:
        return None
    return history.version(page.told_version)


def _is_back(flips: Flips, new: Version, history: History) -> bool:
    """Whether this is the text before the last change again, noise aside."""
    other = None if flips.other_version is None else history.version(flips.other_version)
    if other is None:
        return False
    return other.fingerprint == new.fingerprint or not counted(history.compare(other, new))


def _why_held(since_told: Edits, since_last: Edits) -> str:
    """The threshold's reason for holding back what the judge had counted."""
    places = {edit.section for edit in counted(since_last)}
    return next(
        (edit.ignored for edit in since_told if edit.ignored and edit.section in places), AS_LAST_TOLD
    )


def _notice(type: EventType, edits: Edits) -> Notice:
    return Notice(type, summarise(counted(edits)), counted(edits))
