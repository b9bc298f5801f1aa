"""Unticking a block makes it quiet, and leaves it in every version."""

import json

import pytest

from tests.noise.shapes import TIPS, jobs
from tests.support.offline import URL
from tests.support.site import Reply, page
from tests.web.pages import busy_terms
from tests.web.test_add import click, preview, watched


def results(offline, bodies, type="text/html"):
    return [offline.check(Reply(body, type=type))["result"] for body in bodies]


def test_clicks_in_a_preview_become_rules_and_are_taken_back_the_same_way(web, offline):
    preview(web, busy_terms())
    assert web.texts("details:not([open]) .pick .badge") == ["menu"]
    click(web, "pallets")
    click(web, "Spring offers")
    assert web.press("Update the preview").texts("details .pick .badge") == ["quiet rule"]
    assert watched(web) == []
    web.press("Watch")
    assert watched(web, "name", "exclude", "ignore", "matters") == [("Norrow", None, None, ["nav"])]

    pages = busy_terms(), busy_terms(tip=TIPS[1]), busy_terms(tip=TIPS[1], offer="Summer offers")
    assert results(offline, pages) == ["new", "minor", "changed"]
    assert TIPS[0] in web.open("/pages/1/versions/1").text
    click(web.open("/pages/1/blocks"), TIPS[1])
    assert web.press("Save").note == "Took back 1 rule."
    assert results(offline, [busy_terms(tip=TIPS[2], offer="Summer offers")]) == ["changed"]
    assert "watched already" in preview(web, busy_terms()).press("Watch").note


@pytest.mark.parametrize(
    ("markup", "type", "words"),
    [
        (
            page("<div>Loose words (lot {0}) here<p>The fee is {1} euros.</p></div>"),
            "text/html",
            "Loose words",
        ),
        (
            page('<div id="a"><p>It is {0} euros.</p></div><div id="a"><p>It is {1} euros.</p></div>'),
            "text/html",
            "is 1",
        ),
        (
            page("<table><tr><th>Port<th>Wind<tr><td>Hull<td>{0}<tr><td>Goole<td>{1}</table>"),
            "text/html",
            "Hull",
        ),
        ("Loose words (lot {0}) here\n\nThe fee is {1} euros.", "text/plain", "Loose words"),
        ("port,wind\nHull,{0}\nGoole,{1}\n", "text/csv", "Hull"),
        ('{{"served": {0}, "rate": {1}}}', "application/json", "served"),
        ('[{{"id": "hull", "wind": {0}}}, {{"id": "goole", "wind": {1}}}]', "application/json", "hull"),
    ],
    ids=["around a paragraph", "twins", "a row", "plain text", "CSV", "a field", "a record"],
)
def test_unticking_a_block_spares_its_neighbour(web, offline, markup, type, words):
    click(preview(web, markup.format(1, 5), type), words)
    web.press("Watch")
    bodies = [markup.format(*figures) for figures in ((1, 5), (2, 5), (2, 6), (3, 6))]
    assert results(offline, bodies, type) == ["new", "minor", "changed", "minor"]


def test_an_unticked_paragraph_is_followed_down_the_page(web, offline):
    def terms(*texts):
        return page("".join(f"<p>{text}</p>" for text in texts))

    click(preview(web, terms("Our terms.", TIPS[0], "Pay within 30 days.")), "pallets")
    web.press("Watch")
    offline.check(terms("Our terms.", TIPS[0], "Pay within 30 days."))
    edits = offline.check(terms("Disputes go to Hull.", "Our terms.", TIPS[1], "Pay within 14 days."))[
        "edits"
    ]
    assert [e["after"] for e in edits if "ignored" not in e] == [
        "Disputes go to Hull.",
        "Pay within 14 days.",
    ]


def test_a_preview_shows_the_pages_items(web):
    preview(web, page(jobs(1, 2, 3).replace("$real", "40")))
    assert "3 items found" in web.text
    assert web.texts(".found li")[0] == "Welder in Hull 1 applicants · 40 hours a week"
    assert web.tree.cssselect(".found a")[0].get("href") == URL.replace("terms", "jobs/0")
    records = json.dumps([{"id": f"port-{n}", "wind": n} for n in range(8)])
    assert len(preview(web, records, "application/json").texts(".found li")) == 8
    assert not preview(web, busy_terms()).texts(".found")
