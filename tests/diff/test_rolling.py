"""Lists that gain entries and lose their oldest."""

import pytest

from tests.diff.pages import LAYOUTS, alerted, edits, page
from watcher.diff.reasons import Reason

TOPICS = ["Quay closed", "New saws", "Winter hours", "Pump recall", "Price list", "Leeds opens", "Open day"]
SHAPES = {
    "list": '<ul>|<li><a href="/n/{n}">{topic}</a></li>|</ul>',
    "numbered list": '<ol>|<li><a href="/n/{n}">{topic}</a></li>|</ol>',
    "dated list": '<ul>|<li><time>{day} March 2027</time> <a href="/n/{n}">{topic}</a></li>|</ul>',
    "ages": '<ul>|<li><a href="/n/{n}">{topic}</a> <span>{age} days ago</span></li>|</ul>',
    "Chinese ages": '<ul>|<li><a href="/n/{n}">{topic}</a> <span>{age}小时前</span></li>|</ul>',
    "counted": '<ul>|<li><a href="/n/{n}">{topic}</a> <span>{age}1 views</span></li>|</ul>',
    "articles": '|<article><h3><a href="/n/{n}">{topic}</a></h3><p>All about {topic}.</p></article>|',
    "cards": '|<div class="k"><h3>{topic}</h3><p>All about {topic}.</p><a href="/n/{n}">Read more</a></div>|',
    "linked cards": '|<a class="k" href="/n/{n}"><h3>{topic}</h3><p>{day} March</p></a>|',
    "paragraphs": '<div>|<p><a href="/n/{n}">{topic}</a></p>|</div>',
    "flat": '|<h3><a href="/n/{n}">{topic}</a></h3><p>All about {topic}.</p>|',
    "table": '<table><tr><th>Date<th>Notice|<tr><td>2027-03-0{day}<td><a href="/n/{n}">{topic}</a>|</table>',
    "ranks": "<table><tr><th>#<th>On<th>At|<tr><td>{rank}<td><a href=/n/{n}>{topic}</a><td>{day}|</table>",
    "terms": '<dl>|<dt>2027-03-0{day}</dt><dd><a href="/n/{n}">{topic}</a></dd>|</dl>',
}


def listing(shape, numbers):
    start, entry, end = SHAPES[shape].split("|")
    entries = (
        entry.format(n=n, topic=TOPICS[n], day=n + 1, age=max(numbers) - n + 2, rank=rank)
        for rank, n in enumerate(numbers, 1)
    )
    return f"<h2>Notices</h2><div>{start}{''.join(entries)}{end}</div>"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("old", "new"), [((3, 2, 1, 0), (4, 3, 2, 1)), ((3, 2, 1, 0), (5, 4, 3, 2)), ((0, 1, 2, 3), (1, 2, 3, 4))]
)
def test_the_alert_is_the_new_entries_with_their_links(layout, shape, old, new):
    found = alerted(layout(listing(shape, old)), layout(listing(shape, new)))
    arrived = sorted(set(new) - set(old))
    assert {edit.op for edit in found} == {"added"}
    assert {edit.link for edit in found} - {None} == {f"https://example.com/n/{n}" for n in arrived}
    said = " ".join(edit.after for edit in found)
    assert [n for n, topic in enumerate(TOPICS) if topic in said] == arrived


@pytest.mark.parametrize("shape", ["list", "articles", "table"])
@pytest.mark.parametrize("new", [(3, 2, 1), (3, 1, 0), (4, 3, 1, 0)])
def test_an_entry_that_was_not_pushed_off_the_end_is_told(shape, new):
    found = alerted(page(listing(shape, (3, 2, 1, 0))), page(listing(shape, new)))
    assert [edit.op for edit in found].count("removed") == 1


@pytest.mark.parametrize(
    "last",
    [
        "No work after dark",
        'Keep to the limits that <a href="/law">the law</a> sets for noise and dust.',
        '<h4>Keep the law</h4><p>Stay within the limits that <a href="/law">it</a> sets for noise.</p>',
        "Machines that were built before 2015 need a permit.",
    ],
)
def test_a_rule_that_goes_is_told_though_another_came(last):
    kept = "<li>Wear a helmet</li><li>Check the oil</li>"
    found = edits(page(f"<ul>{kept}<li>{last}</li></ul>"), page(f"<ul><li>Bring ID</li>{kept}</ul>"))
    assert {(edit.op, edit.ignored) for edit in found} == {("added", None), ("removed", None)}


@pytest.mark.parametrize("above", [True, False])
def test_a_new_list_of_the_same_markup_does_not_keep_an_entry_from_rolling_off(above):
    between = "".join(f"<p>Ask at the desk about {topic.lower()}.</p>" for topic in TOPICS)
    parts = [listing("list", (4, 3, 2, 1)), between, '<ul><li><a href="/fair">Spring fair</a></li></ul>']
    old = [listing("list", (3, 2, 1, 0)), between]
    found = edits(*(page("".join(side[::-1] if above else side)) for side in (old, parts)))
    assert [edit.ignored for edit in found if edit.op == "removed"] == [Reason.ROLLED_OFF]


@pytest.mark.parametrize(
    ("shape", "headings", "reason"),
    [
        ("list", ("Leeds", "York"), None),
        ("list", ("Today", "3 March 2027"), Reason.ROLLED_OFF),
        ("list", ("2027", "2026"), Reason.ROLLED_OFF),
        ("dated list", ("Latest", "Earlier"), Reason.ROLLED_OFF),
    ],
)
def test_an_entry_is_not_pushed_off_by_those_of_another_topic(shape, headings, reason):
    def lists(*entries):
        parts = zip(entries, headings, strict=True)
        return page("".join(listing(shape, numbers).replace("Notices", name) for numbers, name in parts))

    found = edits(lists((5, 4, 3), (2, 1, 0)), lists((6, 5, 4, 3), (2, 1)))
    assert [edit.ignored for edit in found if edit.op == "removed"] == [reason]


def test_two_like_lists_that_are_both_all_new_have_rolled_on():
    def lists(day):
        entry = '<li><time>{0} March 2027</time> <a href="/{1}/{0}">{2}</a></li>'
        towns = {"leeds": TOPICS, "york": [topic[::-1] for topic in TOPICS]}
        parts = (
            "".join(entry.format(n, town, topics[n]) for n in (day + 2, day + 1, day))
            for town, topics in towns.items()
        )
        between = "".join(f"<p>Ask at the desk about {topic.lower()}.</p>" for topic in TOPICS)
        return page(between.join(f"<ul>{part}</ul>" for part in parts))

    found = edits(lists(1), lists(4))
    assert [edit.ignored for edit in found if edit.op == "removed"] == [Reason.ROLLED_OFF] * 6
