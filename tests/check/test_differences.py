"""Check after check of one page: what is stored, and what is told."""

import pytest

from tests.diff.pages import page
from tests.support.offline import URL

CLAUSES = "".join(f"<p>Clause {n}: machine {n} comes back clean and with a full tank.</p>" for n in range(12))
WALL = "<html><title>Just a moment...</title><h1>Verify you are human</h1></html>"


@pytest.fixture
def start(watcher, offline):
    """Makes the watch, with its first check."""

    def first(body, **options):
        watcher.configure({"url": URL, **options})
        return offline.check(body)

    return first


@pytest.fixture
def tell(offline):
    return lambda body: " ".join(f"{e['type']} {e['summary']}" for e in offline.check(body)["events"])


def reasons(result):
    return [edit.get("ignored") for edit in result["edits"]]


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
def test_flapping_is_told_once_and_then_damped(start, tell, texts, events, with_noise):
    bodies = [terms(ord(text), f"<p>{n}7 views</p>" * with_noise) for n, text in enumerate(texts, 1)]
    start(bodies[0])
    assert "." + "".join(tell(body)[5:6] or "." for body in bodies[1:]) == events


def test_an_item_that_comes_and_goes_flaps_though_its_age_moves(start, tell):
    def board(check):
        jobs = ["Welder for bridges", "Crane driver"] + ["Night watchman"] * (check % 2) + ["Yard foreman"]
        cards = (
            f'<li><a href="/{job[:5]}">{job}</a> <span>{check + 2} hours ago</span></li>' for job in jobs
        )
        return page(f"<h2>Jobs</h2><ul>{''.join(cards)}</ul>")

    start(board(0))
    types = [tell(board(check)).partition(" ")[0] for check in range(1, 6)]
    assert types == ["page.changed", "page.changed", "page.flapping", "", ""]


def test_a_damped_flip_is_stored_with_its_reason_and_the_next_news_starts_from_what_was_told(
    start, offline, tell
):
    start(terms(30))
    for days in (14, 30, 14):
        offline.check(terms(days))
    damped = offline.check(terms(30))
    assert damped["result"] == "minor"
    assert reasons(damped) == ["the page alternates between two texts"]
    assert tell(terms(7)) == "page.changed Payment: 14 → 7 days"


def test_an_error_page_fails_and_the_baseline_stays(start, offline, tell):
    start(terms(30))
    failed = offline.check(WALL)
    assert (failed["result"], offline.page().version) == ("failed", 1)
    assert "bot wall" in failed["reason"]
    assert tell(terms(14)) == "page.changed Payment: 30 → 14 days"


def test_an_error_page_is_no_first_version(start, offline):
    assert (start(WALL)["result"], offline.page().version) == ("failed", None)
    assert offline.check(terms(30))["result"] == "new"


def test_content_that_vanishes_for_one_fetch_is_no_change(start, offline):
    start(page(CLAUSES))
    replies = [page(CLAUSES), page()]
    assert (offline.check(replies.pop)["result"], replies) == ("unchanged", [])


@pytest.mark.parametrize(
    "emptied",
    [
        page(),
        "<html><body><main><h1>Hiring from Harbour Tools</h1></main><script src='/a.js'></script></body>",
        "<html><body><p>We no longer hire out machines.</p></body></html>",
    ],
)
def test_a_page_that_stays_emptied_alerts(start, tell, emptied):
    start(page(CLAUSES))
    assert tell(emptied).startswith("page.changed")


def test_a_page_that_is_left_with_only_its_menu_fails(start, offline):
    start(page(CLAUSES))
    line = offline.check("<html><body><nav><a href='/'>Start</a></nav><main></main></body></html>")
    assert (line["result"], line["reason"]) == ("failed", "the page has no visible text of its own")


def test_a_rewritten_page_alerts_at_once(start, tell):
    rewritten = CLAUSES.replace(
        "comes back clean and with a full tank", "is sold as it stands, with no warranty"
    )
    start(page(CLAUSES))
    assert tell(page(rewritten)).startswith("page.changed")


def test_small_steps_add_up_to_min_change(start, offline, tell):
    def stock(*words):
        return page(f"<p>We hire out {' '.join(words)} by the day.</p>")

    start(stock("saws"), min_change="3")
    held = offline.check(stock("saws", "pumps"))
    assert (held["result"], reasons(held)) == ("minor", ["below min_change"])
    assert tell(stock("saws", "pumps", "drills")) == ""
    assert tell(stock("saws", "pumps", "drills", "vans"))
    assert offline.events()[0].edits[0].before == "We hire out saws by the day."
    assert tell(stock("saws", "pumps", "drills", "vans", "lamps")) == ""


def test_min_change_can_be_a_share_of_the_page(start, tell):
    start(terms(30), min_change="20%")
    assert tell(terms(14)) == ""
    assert tell(terms(14, CLAUSES)).startswith("page.changed")


def test_noise_does_not_count_towards_min_change(start, tell):
    start(page(foot="<p>Made in Hull</p>"), min_change="3")
    assert tell(page("<p>Closed.</p>", foot="<p>Proudly independent for forty years</p>")) == ""


def test_only_a_change_that_matches_a_trigger_alerts(start, offline, tell):
    start(terms(30), trigger=("(?i)recall",))
    assert reasons(offline.check(terms(14))) == ["no trigger matched"]
    assert tell(terms(14, "<p>Recall of saws.</p>")) == "page.changed Payment: added “Recall of saws.”"
    assert tell(terms(7, "<p>Recall of saws.</p>")) == ""


def test_an_edit_that_matters_passes_every_threshold(start, tell):
    start(terms(30), min_change="50", trigger=("recall",), matters=("main p",))
    assert tell(terms(14)) == "page.changed Payment: 30 → 14 days"
