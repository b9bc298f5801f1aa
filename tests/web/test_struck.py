import pytest

from tests.support.site import page
from watcher.config.settings import Settings
from watcher.model.events import Edit, Event
from watcher.notify.letter import compose
from watcher.notify.payload import Payload
from watcher.notify.struck import mark_words, struck


@pytest.mark.parametrize(
    ("before", "after", "removed", "added"),
    [
        ("Costs 90", "Costs ~~90~~", "90", "~~90~~"),
        ("~~Was 90 €~~ now 80", "~~Was 95 €~~ now 80", "~~Was 90 €~~", "~~Was 95 €~~"),
        ("\U0010ffff ~~90~~ now 80", "\U0010ffff ~~90~~ now 70", "80", "70"),
    ],
)
def test_no_run_cuts_a_struck_part(before, after, removed, added):
    marks = mark_words(before, after)
    assert [mark for mark in marks if mark[0] != "same"] == [("removed", removed), ("added", added)]
    assert "".join(text for kind, text in marks if kind != "removed") == after


def test_only_paired_marks_strike_and_the_text_stays_text():
    assert struck("~~<b>~~, a ~~ b ~~ c") == "<s>&lt;b&gt;</s>, a ~~ b ~~ c"


def test_an_edit_shows_struck_text_as_struck(changed):
    web = changed(page("<p>A pallet costs 90 euros.</p>"), page("<p>A pallet costs <s>90</s> 70 euros.</p>"))
    assert web.texts(".edit ins s") == ["90"]
    assert "~~" not in "".join(web.texts("h1, .prose"))
    assert "&lt;s&gt;90&lt;/s&gt;" in web.http.get("/feed.atom").text


def test_a_letter_shows_struck_text_as_struck():
    edit = Edit("changed", None, "Costs 90", "Costs ~~90~~ 70")
    event = Event("1", "page.changed", 0, "Shop", "https://example.com/", "90 → 70", (edit,))
    assert "<s>90</s> 70" in compose(Payload([event], Settings(), 0)).html
