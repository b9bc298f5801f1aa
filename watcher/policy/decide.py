"""What one check means: the page's next state, a version to store, and what to tell."""

from __future__ import annotations

from dataclasses import replace

from watcher.documents.read import reading_key
from watcher.errors import PageError
from watcher.model.events import Notice
from watcher.model.pages import Fetch, Flips, Outcome, Page
from watcher.model.watch import Limits, Watch
from watcher.policy import flapping
from watcher.policy.cut_off import is_cut_off
from watcher.policy.history import History
from watcher.policy.reading import Reading

FAILURES_TO_TELL = 3


def decide(
    watch: Watch,
    page: Page,
    fetch: Fetch,
    reading: Reading | None,
    history: History,
    limits: Limits,
    now: float,
    *,
    confirming: bool = False,
) -> Outcome | None:
    """None means that most of the content has vanished: fetch again, with `confirming`.

    `reading` is None where there is no body: a refusal, or a 304.
    """
    if fetch.refusal:
        return refused(page, fetch, now)
    try:
        if reading and reading.error:
            raise PageError(reading.error)
        fetched = _fetched(watch, page, fetch, reading, now)
        new = reading.version if reading else None
        if new is None or (page.reading == fetched.reading and page.fingerprint == new.fingerprint):
            outcome: Outcome | None = Outcome(fetched)
        else:
            # Imported late: a run in which no text differs needs none of the diff.
            from watcher.policy.differences import weigh

            old = history.version(page.version) if new.unclosed and page.version else None
            if old and is_cut_off(old, new):
                raise PageError("the page is cut off: it stops in the middle, with no </html>")
            if page.reading != fetched.reading:
                # Older versions may differ where the earlier rules did not look.
                fetched = replace(fetched, told_version=page.version, flips=Flips())
            outcome = weigh(watch, fetched, new, history, limits, confirming=confirming)
    except PageError as error:
        return refused(page, replace(fetch, refusal="failed", reason=str(error)), now)
    if outcome is None:
        return None
    if flapping.has_settled(outcome.page.flips):
        from watcher.policy.differences import settle

        outcome = settle(outcome, history)
    if page.failing_told:
        recovered = Notice("page.recovered", "The page works again.")
        outcome = replace(outcome, notices=(recovered, *outcome.notices))
    return outcome


def refused(page: Page, fetch: Fetch, now: float) -> Outcome:
    """No usable page. The baseline and all that was learned of the page stay."""
    page = replace(page, result=fetch.refusal, http=fetch.http, reason=fetch.reason)
    if not fetch.tried:
        return Outcome(replace(page, detour=fetch.detour or page.detour))
    page = replace(page, checked_at=now, failures=page.failures + 1, detour=None)
    someone_relies_on_it = page.role == "seed" or page.version is not None
    at_once = fetch.refusal == "blocked"
    if page.failing_told or not someone_relies_on_it or not (at_once or page.failures >= FAILURES_TO_TELL):
        return Outcome(page)
    summary = fetch.reason if at_once else f"{page.failures} checks in a row failed: {fetch.reason}"
    return Outcome(replace(page, failing_told=True), notices=(Notice("page.failing", summary or ""),))


def _fetched(watch: Watch, page: Page, fetch: Fetch, reading: Reading | None, now: float) -> Page:
    """The page after a successful check, supposing that nothing has changed."""
    if reading and fetch.snapshot:
        baseline = {
            "final_url": fetch.snapshot.url,
            "etag": fetch.etag,
            "last_modified": fetch.last_modified,
            "body_digest": reading.body_digest,
            "gist": reading.gist,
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
        checked_at=now,
        succeeded_at=now,
        failures=0,
        failing_told=False,
        detour=None,
        flips=flapping.after_check(page.flips),
        **baseline,  # type: ignore[arg-type]
    )
