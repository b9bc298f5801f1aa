from dataclasses import replace

from lxml import html

from watcher.model.events import Edit
from watcher.notify.digest import as_text, fit, subject
from watcher.notify.letter import compose
from watcher.notify.sample import sample_event


def within(room, events, web_url=None):
    return as_text(fit(events, web_url, lambda digest: len(as_text(digest)), room))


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
    text, markup = compose([replace(event(), edits=edits)], None)
    expected = ["Returns", "Elsewhere", "Returns"]
    assert [line[4:] for line in text.split("\n") if "§" in line] == expected
    assert html.fromstring(markup).xpath("//div[contains(@style, 'font-weight:600')]/text()") == expected


def test_a_new_page_is_called_so_once(event):
    added = [event(edits=0, type="page.added", summary="New page: Lifts")]
    assert (subject(added).lower().count("new page"), within(2000, added).count("New page")) == (1, 1)


def test_the_outage_of_a_site_is_one_item(event):
    failing = [event(number, 0, "HTTP 500", type="page.failing", watch="News") for number in range(400)]
    text, _ = compose(failing, None)
    assert text.split("\n")[:4] == [
        "400 pages failing",
        "",
        "Failing: News",
        "» HTTP 500 (and 399 more pages)",
    ]
    assert text.count("Failing:") == 1
