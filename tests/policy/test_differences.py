"""Check after check of one page: what is stored, and what is told."""

import pytest

from tests.changes.pages import URL, page
from watcher.changes.compare import compare
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch, Page
from watcher.model.watch import Limits, Watch
from watcher.policy.decide import decide
from watcher.policy.history import History
from watcher.policy.reading import read_snapshot

CLAUSES = "".join(f"<p>Clause {n}: machine {n} comes back clean and with a full tank.</p>" for n in range(12))
WALL = "<html><title>Just a moment...</title><h1>Verify you are human</h1></html>"


class Checks:
    """A page's history, held in memory."""

    def __init__(self, first, **options):
        self.watch, self.page, self.versions = Watch(URL, **options), Page(1, 1, URL, URL), {}
        self.history = History(
            self.versions.get,
            lambda old, new: compare(old, new, self.watch),
            lambda: len(self.versions) + 1,
            tuple,
        )
        self.check(first)

    def check(self, body, confirming=False):
        fetch = Fetch(200, Snapshot(URL, body.encode(), "text/html"))
        reading = read_snapshot(self.watch, self.page, fetch.snapshot, Limits())
        outcome = decide(
            self.watch, self.page, fetch, reading, self.history, Limits(), 0, confirming=confirming
        )
        if outcome:
            self.page = outcome.page
            if outcome.version:
                self.versions[self.page.version] = outcome.version
        return outcome

    def tell(self, body):
        return " ".join(f"{notice.type} {notice.summary}" for notice in self.check(body).notices)


def terms(days, more=""):
    return page(f"<h2>Payment</h2><p>Pay within {days} days.</p>{more}")


@pytest.mark.parametrize("with_noise", [False, True])
@pytest.mark.parametrize(
    ("texts", "events"),
    [
        ("ABABABAB", ".ccf...."),
        ("ABABABC", ".ccf..c"),
        ("ABABAAA", ".ccf..c"),  # it settles on the text that was not told last
        ("ABABBBB", ".ccf..."),
        ("ABABBBA", ".ccf..c"),
        ("ABABAABB", ".ccf...."),
        ("ABBAAB", ".c.c.f"),
        ("ABBBAAAB", ".c..c..c"),  # three flips, but not within six checks
        ("ABCABC", ".ccccc"),
        ("ABABCBC", ".ccfccf"),
    ],
)
def test_flapping_is_told_once_and_then_damped(texts, events, with_noise):
    bodies = [terms(ord(text), f"<p>{n}7 views</p>" * with_noise) for n, text in enumerate(texts, 1)]
    checks = Checks(bodies[0])
    assert "." + "".join(checks.tell(body)[5:6] or "." for body in bodies[1:]) == events


def test_a_damped_flip_is_stored_with_its_reason_and_the_next_news_starts_from_what_was_told():
    checks = Checks(terms(30))
    for days in (14, 30, 14):
        checks.check(terms(days))
    damped = checks.check(terms(30))
    assert damped.page.result == "minor"
    assert [edit.ignored for edit in damped.edits] == ["the page alternates between two texts"]
    assert checks.tell(terms(7)) == "page.changed Payment: 14 → 7 days"


def test_an_impostor_fails_and_the_baseline_stays():
    checks = Checks(terms(30))
    failed = checks.check(WALL)
    assert (failed.page.result, failed.version) == ("failed", None)
    assert "bot wall" in failed.page.reason
    assert checks.tell(terms(14)) == "page.changed Payment: 30 → 14 days"


def test_an_impostor_is_no_first_version():
    checks = Checks(WALL)
    assert (checks.page.result, checks.versions) == ("failed", {})
    assert checks.check(terms(30)).page.result == "new"


def test_content_that_vanishes_for_one_fetch_is_no_change():
    checks = Checks(page(CLAUSES))
    assert checks.check(page()) is None
    assert checks.check(page(CLAUSES), confirming=True).page.result == "unchanged"


@pytest.mark.parametrize(
    "emptied",
    [
        page(),
        "<html><body><main><h1>Hiring from Harbour Tools</h1></main><script src='/a.js'></script></body>",
        "<html><body><nav><a href='/'>Start</a></nav><main></main></body></html>",
        "<html><body><p>We no longer hire out machines.</p></body></html>",
    ],
)
def test_a_page_that_stays_emptied_alerts(emptied):
    checks = Checks(page(CLAUSES))
    assert checks.check(emptied) is None
    assert [notice.type for notice in checks.check(emptied, confirming=True).notices] == ["page.changed"]


def test_a_rewritten_page_alerts_at_once():
    rewritten = CLAUSES.replace(
        "comes back clean and with a full tank", "is sold as it stands, with no warranty"
    )
    assert Checks(page(CLAUSES)).tell(page(rewritten)).startswith("page.changed")


def test_small_steps_add_up_to_min_change():
    def stock(*words):
        return page(f"<p>We hire out {' '.join(words)} by the day.</p>")

    checks = Checks(stock("saws"), min_change="3")
    held = checks.check(stock("saws", "pumps"))
    assert (held.page.result, [edit.ignored for edit in held.edits]) == ("minor", ["below min_change"])
    assert checks.tell(stock("saws", "pumps", "drills")) == ""
    (notice,) = checks.check(stock("saws", "pumps", "drills", "vans")).notices
    assert notice.edits[0].before == "We hire out saws by the day."
    assert checks.tell(stock("saws", "pumps", "drills", "vans", "lamps")) == ""


def test_min_change_can_be_a_share_of_the_page():
    checks = Checks(terms(30), min_change="20%")
    assert checks.tell(terms(14)) == ""
    assert checks.tell(terms(14, CLAUSES)).startswith("page.changed")


def test_noise_does_not_count_towards_min_change():
    checks = Checks(page(foot="<p>Made in Hull</p>"), min_change="3")
    assert checks.tell(page("<p>Closed.</p>", foot="<p>Proudly independent for forty years</p>")) == ""


def test_only_a_change_that_matches_a_trigger_alerts():
    checks = Checks(terms(30), trigger=("(?i)recall",))
    assert [edit.ignored for edit in checks.check(terms(14)).edits] == ["no trigger matched"]
    assert checks.tell(terms(14, "<p>Recall of saws.</p>")) == "page.changed Payment: added “Recall of saws.”"
    assert checks.tell(terms(7, "<p>Recall of saws.</p>")) == ""


def test_an_edit_that_matters_passes_every_threshold():
    checks = Checks(terms(30), min_change="50", trigger=("recall",), matters=("main p",))
    assert checks.tell(terms(14)) == "page.changed Payment: 30 → 14 days"
