"""A place whose words differ at every request falls silent. One that is edited often does not."""

from itertools import count

from tests.diff.pages import page
from tests.support.documents import counted
from tests.support.offline import URL

WORDS = ["oak", "lime", "slate", "brick", "copper", "granite", "cedar", "flint", "clay", "zinc", "ash", "elm"]


def tip(word, days=30):
    return page(f'<p class="tip">Builders swear by {word} for a garden wall.</p><p>Pay in {days} days.</p>')


def test_words_that_differ_at_every_request_fall_silent_and_hide_nothing_else(watcher, offline):
    watcher.configure({"url": URL})
    words = iter(WORDS)
    lines = [offline.check(lambda: tip(next(words))) for _ in range(5)]
    assert [line["result"] for line in lines] == ["new", "changed", "minor", "minor", "minor"]
    assert [edit["ignored"] for edit in lines[-1]["edits"]] == ["differs at every request"]
    assert next(words) == WORDS[6], "only the third check fetched the page twice"
    line = offline.check(lambda: tip(next(words), days=14))
    assert counted(line) == [("changed", "Pay in 30 days.", "Pay in 14 days.")]


def test_words_that_are_edited_before_each_check_alert_each_time(watcher, offline):
    watcher.configure({"url": URL})
    assert [offline.check(tip(word))["result"] for word in WORDS[:5]] == ["new", *["changed"] * 4]


def test_a_figure_never_rotates(watcher, offline):
    watcher.configure({"url": URL})
    days = count(10)
    assert [offline.check(lambda: tip("oak", next(days)))["result"] for _ in range(5)] == [
        "new",
        *["changed"] * 4,
    ]


def test_a_place_that_has_stood_still_is_tested_again(watcher, offline):
    watcher.configure({"url": URL})
    words = iter(WORDS)
    assert [offline.check(lambda: tip(next(words)))["result"] for _ in range(3)][-1] == "minor"
    assert [offline.check(tip(word))["result"] for word in (WORDS[3], "steel")] == ["unchanged", "changed"]
