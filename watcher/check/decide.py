"""What one check means: the page's next state, a version to store, and what to alert. Values in and out."""

from dataclasses import replace

from watcher.check import flapping
from watcher.diff.summary import by_weight, summarise
from watcher.diff.thresholds import hold_back
from watcher.errors import PageError
from watcher.model.comparison import Comparison, Outage
from watcher.model.content import Version
from watcher.model.events import Edit, Edits, EventType, Notice, counted, silenced
from watcher.model.pages import (
    FAILURES_TO_ALERT,
    GONE,
    SOURCES,
    Departure,
    Fetch,
    Flips,
    Outcome,
    Page,
    Placement,
)
from watcher.model.watch import Limits, Watch
from watcher.reading import Reading, reading_key

FLAPPING = "the page alternates between two texts"
AS_LAST_ALERTED = "back to the text last told"
DAMAGED = "It may have changed, but its last version is damaged in the database. This is the new baseline."
NEW_BASELINE = "the last version cannot be read under the present rules, so this is the new baseline"


def decide(
    watch: Watch,
    page: Page,
    fetch: Fetch,
    reading: Reading | None,
    comparison: Comparison,
    placement: Placement,
    limits: Limits,
    now: float,
) -> Outcome:
    """The outcome of a check. `reading` is None where there is no body: a refusal, or a 304."""
    leaving, error = placement.departure, (reading and reading.error) or comparison.error
    if page.result == "removed" and (leaving or error or fetch.refusal):
        return Outcome(replace(page, checked_at=now, failures=page.failures + 1) if fetch.tried else page)
    if leaving and (not leaving.keeps_history or fetch.refusal or error):
        return _departed(page, fetch, leaving, now)
    if error:
        if error.code == "no_match" and page.version is None:
            page = replace(page, reading=reading_key(watch))  # it waits for a match of this very selector
        return _failed(page, failure_of(fetch, error), placement, now)
    if comparison.outage:
        return _offline(page, fetch, comparison.outage, now)
    if fetch.refusal:
        return _failed(page, fetch, placement, now)
    fetched, new = _fetched(watch, page, fetch, reading, now), reading.version if reading else None
    try:
        outcome = _weigh(watch, fetched, new, comparison, placement, limits)
    except PageError as error:  # a `trigger` that takes too long
        return _failed(page, failure_of(fetch, error), placement, now)
    if new and page.version is None and page.role == "seed" and page.reading == reading_key(watch):
        edits = tuple(
            Edit("added", block.section[-1] if block.section else None, None, block.text, block.link)
            for block in new.blocks
        )
        outcome = _alert("page.changed", outcome.page, new, edits, None, placement) if edits else outcome
    if counted(comparison.diff.edits) and _has_old_validators(page, fetch):
        outcome = replace(outcome, page=replace(outcome.page, validators_stuck=True))
    if flapping.has_settled(outcome.page.flips):
        outcome = _settled(outcome, comparison.since_alerted, placement)
    doubt = next((offer.doubt for offer in (new.offers if new else ()) if offer.doubt), None)
    reason = (
        "; ".join(filter(None, [placement.note or outcome.page.reason, doubt, *placement.problems])) or None
    )
    what = "network" if page.code == "offline" else "spider" if watch.kind == "spider" else "page"
    recovered = (Notice("page.recovered", f"The {what} works again."),) * page.failing_alerted
    placed = replace(outcome.page, role=placement.role or page.role, reason=reason)
    if page.result == "removed" and page.version is not None:
        notices = (Notice("page.added", "Back again"), *outcome.notices)
        return replace(outcome, page=replace(placed, result="changed", announce=True), notices=notices)
    moved = _departed(page, fetch, leaving, now).notices if leaving else ()
    return replace(outcome, page=placed, notices=(*recovered, *moved, *outcome.notices))


def _departed(page: Page, fetch: Fetch, leaving: Departure, now: float) -> Outcome:
    """The outcome for a page that has left its address. If it keeps its history, it is checked there next."""
    if leaving.to:
        notice = Notice("page.moved", f"Moved from {page.url}", text=leaving.to.url, moved_from=page.url)
    else:
        notice = Notice("page.removed", "Removed")
    checked = replace(page, checked_at=now, http=fetch.http, code=None, failures=0, failing_alerted=False)
    reason = f"it has moved to {leaving.to.url}" if leaving.to else "the page is gone"
    # Should it come back, it is read in full.
    checked = replace(checked, etag=None, last_modified=None, body_digest=None, markup_digest=None)
    ended = replace(checked, result="changed" if leaving.keeps_history else "removed", reason=reason)
    return Outcome(ended, notices=() if leaving.is_silent else (notice,))


def _has_old_validators(page: Page, fetch: Fetch) -> bool:
    validators = fetch.etag, fetch.last_modified
    return any(validators) and validators == (page.etag, page.last_modified)


def failure_of(fetch: Fetch, error: PageError) -> Fetch:
    return replace(fetch, refusal="failed", reason=str(error), code=error.code)


def _failed(page: Page, fetch: Fetch, placement: Placement, now: float) -> Outcome:
    """The outcome of a check that got no usable page. The baseline and all that was learned stay."""
    if page.code == "offline" and fetch.tried:  # it has alerted for the machine, and not yet for itself
        page = replace(page, failing_alerted=False)
    page = replace(page, result=fetch.refusal, http=fetch.http, reason=fetch.reason, code=fetch.code)
    if not fetch.tried:
        return Outcome(replace(page, detour=fetch.detour or page.detour))
    page = replace(page, checked_at=now, failures=page.failures + 1, detour=None)
    if placement.is_waypoint:
        return Outcome(replace(page, failures=0, failing_alerted=False))
    is_lasting = fetch.refusal == "blocked" or page.failures >= FAILURES_TO_ALERT
    if page.role != "seed" and page.version is None:  # a link that has never worked
        if page.http in GONE and page.role not in SOURCES:
            page = replace(page, announce=True)  # whatever comes to be there is new
        return Outcome(page, notices=(placement.promised,) if is_lasting and placement.promised else ())
    if page.failing_alerted or not is_lasting or (placement.may_be_gone and page.http in GONE):
        return Outcome(page)
    count = "" if fetch.refusal == "blocked" else f"{page.failures} checks in a row failed: "
    notice = Notice("page.failing", f"{count}{fetch.reason or ''}", code=fetch.code)
    return Outcome(replace(page, failing_alerted=True), notices=(notice,))


def _offline(page: Page, fetch: Fetch, outage: Outage, now: float) -> Outcome:
    """The outcome while this machine is offline. One page alerts for all, and has the code `offline`."""
    failed = _failed(page, fetch, Placement(), now).page
    if outage.is_alerted and page.code != "offline":
        return Outcome(replace(failed, failing_alerted=False))
    summary = f"{outage.pages:,} pages cannot be reached, so this machine may be offline: {fetch.reason}"
    notices = () if page.code == "offline" else (Notice("page.failing", summary, code="offline"),)
    return Outcome(replace(failed, failing_alerted=True, code="offline"), notices=notices)


def _fetched(watch: Watch, page: Page, fetch: Fetch, reading: Reading | None, now: float) -> Page:
    """The page after a successful check, supposing that nothing has changed."""
    if reading and fetch.snapshot:
        baseline = {
            "final_url": fetch.snapshot.url,
            "etag": fetch.etag,
            "last_modified": fetch.last_modified,
            "body_digest": reading.body_digest,
            "markup_digest": reading.markup_digest,
            "fingerprint": reading.version.fingerprint if reading.version else page.fingerprint,
            "reading": reading_key(watch),
        }
    else:
        baseline = {
            "etag": fetch.etag or page.etag,
            "last_modified": fetch.last_modified or page.last_modified,
        }
    return replace(
        page,
        result="unchanged",
        http=fetch.http,
        reason=None,
        code=None,
        checked_at=now,
        succeeded_at=now,
        failures=0,
        failing_alerted=False,
        detour=None,
        flips=flapping.after_check(page.flips),
        **baseline,  # type: ignore[arg-type]
    )


def _weigh(
    watch: Watch,
    page: Page,
    new: Version | None,
    comparison: Comparison,
    placement: Placement,
    limits: Limits,
) -> Outcome:
    """The outcome of a successful check: whether it stores a version, and whether that alerts."""
    number, old, edits = comparison.number, comparison.old, comparison.diff.edits
    if new is None or number is None:
        return Outcome(page)
    stored = replace(page, result="minor", version=number, alerted_version=number)
    if page.version is None:
        arrival = placement.arrival
        return Outcome(replace(stored, result="new"), new, *((arrival.edits, (arrival,)) if arrival else ()))
    if comparison.is_source:
        return Outcome(stored, new)
    if comparison.is_damaged:
        return Outcome(
            replace(stored, result="changed", reason=DAMAGED), new, (), (Notice("page.changed", DAMAGED),)
        )
    if old is None:
        return Outcome(replace(stored, result="new", reason=NEW_BASELINE), new)
    if watch.kind == "price":
        notices = () if placement.muted else comparison.price_notices
        return Outcome(
            replace(stored, result="changed" if notices else "minor"), new, edits, notices, page.version
        )
    minor = replace(stored, alerted_version=page.alerted_version)
    if not counted(edits):
        return (
            Outcome(stored if page.alerted_version == page.version else minor, new, edits)
            if edits
            else Outcome(page)
        )
    flips = flapping.after_change(page.flips, page.version, comparison.is_back)
    if flips.damped and page.flips.damped:
        return Outcome(replace(minor, flips=flips), new, silenced(edits, FLAPPING))
    alerted = comparison.alerted
    news = hold_back(comparison.since_alerted if alerted else edits, alerted or old, watch, limits)
    if not counted(news):
        # What never alerted cannot have flapped.
        return Outcome(
            replace(minor, flips=Flips()), new, silenced(edits, _why_held(news, edits)) if alerted else news
        )
    since = page.alerted_version if alerted else page.version
    type: EventType = "page.flapping" if flips.damped else "page.changed"
    return _alert(type, replace(stored, flips=flips), new, news, since, placement)


def _settled(outcome: Outcome, since_alerted: Edits, placement: Placement) -> Outcome:
    """The outcome once flapping has stopped. The last text alerts, unless it is the one last alerted."""
    page = outcome.page
    calm = replace(page, flips=Flips(), alerted_version=page.version)
    if not counted(since_alerted):
        return replace(outcome, page=calm)
    return _alert("page.changed", calm, outcome.version, since_alerted, page.alerted_version, placement)


def _alert(
    type: EventType, page: Page, new: Version | None, edits: Edits, since: int | None, placement: Placement
) -> Outcome:
    if placement.muted:
        return Outcome(replace(page, result="minor"), new, silenced(edits, placement.muted))
    notice = Notice(type, summarise(counted(edits)), by_weight(counted(edits)))
    return Outcome(replace(page, result="changed"), new, edits, (notice,), since)


def _why_held(since_alerted: Edits, since_last: Edits) -> str:
    """The threshold's reason for holding back what the judge had counted."""
    places = {edit.section for edit in counted(since_last)}
    reasons = (edit.ignored for edit in since_alerted if edit.ignored and edit.section in places)
    return next(reasons, AS_LAST_ALERTED)
