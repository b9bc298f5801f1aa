from dataclasses import replace

import pytest
from lxml import html

from watcher.config.settings import Settings
from watcher.diff.summary import summarise
from watcher.model.alerts import Failure, Heartbeat
from watcher.model.events import Edit
from watcher.notify import letter
from watcher.notify.digest import DigestBuilder, as_text
from watcher.notify.payload import Payload
from watcher.notify.sample import sample_event

RELEASE = Edit(
    "changed", None, "This is release 3.2 of the handbook.", "This is release 3.3 of the handbook."
)
WARNING = Edit(
    "added", "Safety", None, "Pier 17 is closed to all traffic until the piles have been replaced."
)


def within(room, events, web_url=None):
    builder = DigestBuilder(Payload(events, Settings(web_url=web_url), 0))
    return as_text(builder.fit(lambda digest: len(as_text(digest)), room))


def compose(events, heartbeat=None, **settings):
    return letter.compose(Payload(events, Settings(**settings), 0, heartbeat))


@pytest.fixture
def page(event):
    def make(number, *edits, **fields):
        values = {"watch": "Handbook", "url": f"https://example.com/p{number}", "summary": summarise(edits)}
        return replace(
            event(number), edits=edits, **values | {"title": f"Pier {number} — Handbook 3.3"} | fields
        )

    return make


def test_each_stored_event_links_to_its_page(event):
    text = within(2000, [event(1), event(2), sample_event(0)], "https://watcher.example")
    links = [line for line in text.split("\n") if "/changes/" in line]
    assert links == [f"Details: https://watcher.example/changes/e{number}" for number in (1, 2)]
    assert "Details" not in within(2000, [event()])


def test_an_outage_does_not_crowd_out_a_change(event):
    failing = [event(number, 0, "HTTP 500", type="page.failing") for number in range(100)]
    text = within(500, [*failing, event(100)])
    assert text.startswith("Changed: Terms 100")
    assert text.endswith("pages failing.")


def test_an_edit_is_not_shown_under_the_heading_of_another(event):
    edits = tuple(Edit("added", section, None, "Words") for section in ("Returns", None, "Returns"))
    _, text, markup = compose([replace(event(), edits=edits)])
    expected = ["Returns", "Elsewhere", "Returns"]
    assert [line[4:] for line in text.split("\n") if "§" in line] == expected
    assert html.fromstring(markup).xpath("//div[contains(@style, 'font-weight:600')]/text()") == expected


def test_a_new_page_is_called_so_once(event):
    added = [event(edits=0, type="page.added", summary="New page: Lifts")]
    assert (compose(added).subject.lower().count("new page"), within(2000, added).count("New page")) == (1, 1)


def test_the_outage_of_a_site_is_one_item(event):
    failing = [event(number, 0, "HTTP 500", type="page.failing", watch="News") for number in range(400)]
    text = compose(failing).text
    assert text.split("\n")[:4] == [
        "400 pages failing",
        "",
        "Failing: 400 pages failing (News)",
        "» HTTP 500",
    ]
    assert text.count("Failing:") == 1


@pytest.mark.parametrize("room", [700, 2000, 30_000])
def test_an_edit_on_every_page_stands_once_after_a_pages_own_news(page, room):
    events = [page(number, RELEASE, *[WARNING] * (number == 217)) for number in range(300)]
    text = within(room, events)
    assert text.startswith("Changed: Pier 217 (Handbook)\n» Safety: added “Pier 17 is closed")
    assert "The same on 300 pages" in text
    assert (text.count("3.2 → 3.3"), "Handbook 3.3" in text, "Left out" in text) == (1, False, False)


def test_a_release_number_in_sentences_that_differ_is_one_edit(page):
    edits = [
        Edit("changed", f"S{n}", f"Pier {n} of release 3.2", f"Pier {n} of release 3.3") for n in range(9)
    ]
    text = within(9000, [page(number, edit) for number, edit in enumerate(edits)])
    assert (text.count("Changed: "), text.count("https://example.com/p"), "S0" in text) == (1, 9, False)


def test_small_figures_and_other_hosts_agree_by_chance(page, event):
    cells = [page(number, Edit("changed", f"Row {number}", "5", "6")) for number in range(9)]
    assert "The same" not in within(9000, cells) + within(9000, [event(number) for number in range(9)])


def test_the_weightiest_come_first_and_keep_their_edits(page):
    commas = [
        page(n, Edit("changed", None, f"Note {n}, as before", f"Note {n} as before")) for n in range(200)
    ]
    gone = page(201, type="page.removed", summary="Removed: Pier 201")
    text = within(1500, [*commas, page(200, WARNING), gone])
    assert [line for line in text.split("\n") if "(Handbook)" in line][:2] == [
        "Removed: Pier 201 (Handbook)",
        "Changed: Pier 200 (Handbook)",
    ]
    assert f"Added: {WARNING.after}" in text


def test_an_appendix_that_is_numbered_anew_weighs_little(page):
    renumbered = Edit("changed", None, "E.16.1. Migration to 15.3", "E.18.1. Migration to 15.3")
    reworded = Edit(
        "changed", None, "Boats may moor at the eastern quay.", "Boats must never moor at any quay."
    )
    assert within(2000, [page(1, renumbered), page(2, reworded)]).startswith("Changed: Pier 2")


def test_a_pages_changes_keep_their_order(page):
    comma = Edit("changed", None, "Note, as before", "Note as before")
    text = within(2000, [page(1, comma), replace(page(1, WARNING), id="later")])
    assert text.index("Note") < text.index("Pier 17")


def test_a_long_letter_begins_with_what_was_added_removed_and_changed(page):
    events = [page(n, replace(WARNING, after=f"News of pier {n}")) for n in range(9)]
    events += [page(n, type="page.added", summary=f"New page: Pier {n}") for n in range(10, 50)]
    events += [page(50, type="page.moved", moved_from="https://example.com/old")]
    events += [page(51, *(replace(WARNING, after=f"{WARNING.after} ({n})") for n in range(12)))]
    _, text, markup = compose(events)
    top = [" ".join(line.text_content().split()) for line in html.fromstring(markup).xpath("//h1/../div")]
    assert top[0] == "New page Pier 10 · Pier 11 · Pier 12 · Pier 13 · Pier 14 and 35 more"
    assert [line.split()[0] for line in top[1:]] == ["Rewritten", "Changed", "Moved"]
    assert (text.count("New page: "), "Pier 49 https://example.com/p49" in text) == (1, True)
    assert "It was at /old" in text


def test_a_heartbeat_with_no_news():
    beat = Heartbeat(1_800_000_000, 12, 10, 1, [Failure("https://example.com/a", "HTTP 500")])
    subject, text, markup = compose([], beat, timezone="Asia/Tokyo")
    assert subject == "No changes: watcher"
    for part in (text, markup):
        assert "Pages checked since 15 Jan 2027, 17:00 JST: 10 of 12. Failing: 1." in part
        assert "HTTP 500" in part


def test_the_users_own_templates(event):
    hostile = [event(text="<b>{{ 7 * 7 }}</b>")]
    own = {"subject": "[web]\n{{ title }}", "body": "{% for c in cards %}{{ c.edits[0].after }}{% endfor %}"}
    assert compose(hostile, **own) == ("[web] 1 page changed", "<b>{{ 7 * 7 }}</b>", None)
    assert compose(hostile, html="<p>{{ cards[0].summary }}").html == "<p>&lt;b&gt;{{ 7 * 7 }}&lt;/b&gt;"


def test_a_template_cannot_hide_what_was_left_out(event):
    events = [event(number, text="words " * 40) for number in range(900)]
    assert "Left out" in compose(events, body="{% for c in cards %}{{ c.summary }}{% endfor %}").text


@pytest.mark.parametrize(
    "source",
    [
        "{{ title.__class__.__mro__ }}",
        "{{ cards.pop() }}",
        "{{ typo }}",
        "{{ 1 / 0 }}",
        "{% include 'x' %}",
        " ",
    ],
)
def test_a_template_that_fails_gives_way_to_the_usual(event, caplog, source):
    assert compose([event()], subject=source, body=source, html=source) == compose([event()])
    assert "The template `body` failed" in caplog.text
