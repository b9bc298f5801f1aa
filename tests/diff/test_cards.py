"""A page's repeated cards and rows, compared as items."""

import random

import pytest

import watcher
from tests.diff.pages import URL, alerted, edits, page, version
from watcher.diff.summary import summarise
from watcher.diff.thresholds import hold_back
from watcher.model.watch import Limits, Watch

JOBS = {
    1: "Bridge painting",
    2: "Gate repair",
    3: "Harbour dredging",
    4: "School meals",
    5: "Street lighting",
}
SHAPES = {
    "cards": '<div class="job"><p class="due">{due}</p><h3><a href="/j/{n}">{title}</a></h3>{fields}</div>',
    "linked cards": '<a class="job" href="/j/{n}"><h3>{title}</h3><p class="due">{due}</p>{fields}</a>',
    "entries": '<li><div><a href="/j/{n}">{title}</a></div><p class="due">{due}</p>{fields}</li>',
    "pictures": '<div class="k"><a href="/j/{n}"><img></a><h3>{title}</h3><p>{due}</p>{fields}</div>',
}
FIELDS = '<p class="price">€{price}</p><p class="talk">{talk} comments</p><p class="age">{age} hours ago</p>'


def board(numbers, shape="cards", **of_second):
    def card(n):
        values = {"n": n, "title": JOBS.get(n, f"Lot {n} of the works"), "due": f"Closes {n % 28 + 1} May"}
        values |= {"price": 100 * n, "talk": 10 + n, "age": 2} | (of_second if n == 2 else {})
        return SHAPES[shape].format(**values, fields=FIELDS.format(**values))

    return page(f"<p>{len(numbers)} results</p><h2>Tenders</h2><ul>{''.join(map(card, numbers))}</ul>")


@pytest.mark.parametrize("shape", SHAPES)
def test_an_item_that_comes_or_goes_is_one_edit_with_its_title_and_link(shape):
    few, more = board([1, 2, 4], shape), board([1, 2, 3, 4], shape)
    (come,), (gone,) = alerted(few, more), alerted(more, few)
    assert (come.op, gone.op) == ("added", "removed")
    assert come.after == gone.before
    assert come.after.startswith("Harbour dredging")
    assert come.link == gone.link == "https://example.com/j/3"


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "field", [{"due": "Closes 9 May"}, {"price": 250}, {"title": "Gate repairs"}], ids=str
)
def test_a_changed_field_is_one_edit_under_its_own_title(shape, field):
    (edit,) = alerted(board([1, 2, 3], shape), board([1, 2, 3], shape, **field))
    assert (edit.op, edit.link) == ("changed", "https://example.com/j/2")
    assert edit.section.startswith("Gate repair")


@pytest.mark.parametrize("shape", SHAPES)
def test_an_items_comments_and_age_are_no_news(shape):
    found = edits(board([1, 2, 3], shape), board([1, 2, 3], shape, talk=14, age=5))
    assert [edit.ignored for edit in found] == ["counter", "relative time"]


def test_two_items_of_one_name_are_two_items():
    (edit,) = alerted(board([1, 2, 3], title=JOBS[1]), board([1, 3]))
    assert (edit.op, edit.link) == ("removed", "https://example.com/j/2")


def test_two_rows_that_differ_in_all_but_a_word_are_two_items():
    def firms(*names):
        return page("".join(f'<div class="row"><h3>{name}</h3><p>{about}</p></div>' for name, about in names))

    others = ("Quay Holdings", "Ships and cranes"), ("Alder Foods", "Tinned fish")
    old = firms(*others, ("Norrow Pharmaceuticals", "Splits one for eight on the main market"))
    new = firms(*others, ("Hull Pharmaceuticals", "Two for one, over the counter"))
    assert sorted(edit.op for edit in alerted(old, new)) == ["added", "removed"]


def test_thousands_of_items_in_another_order_are_no_change():
    numbers = list(range(10, 5010))
    assert not alerted(board(numbers), board(random.Random(1).sample(numbers, len(numbers))))


def test_the_summary_names_the_new_items():
    assert summarise(alerted(board([3, 4, 5]), board([1, 2, 3, 5]))) == (
        "2 new: “Bridge painting”, “Gate repair”; 1 gone"
    )


def test_an_article_with_one_link_is_no_item():
    text = "<article><h1>Terms</h1><p>Pay within {} days.</p><p><a href=/fees>All our fees</a></p></article>"
    (edit,) = alerted(text.format(30), text.format(14))
    assert (edit.section, edit.title) == (None, None)


def test_a_menus_heading_is_not_that_of_the_list_below_it():
    def news(count):
        items = "".join(f"<li><a href=/j/{n}>{JOBS[n]}</a></li>" for n in range(1, count))
        return f"<nav><h2>Breadcrumb</h2></nav><main><ul>{items}</ul></main>"

    assert [edit.section for edit in alerted(news(5), news(6))] == [None]


def test_the_option_item_overrides_the_guess():
    old, new = (
        page("".join(f"<section><p>{JOBS[n]}</p><p>Lot {n}</p></section>" for n in ns))
        for ns in ([1], [1, 2])
    )
    assert len(alerted(old, new)) == 2
    assert [edit.after for edit in alerted(old, new, item=("section",))] == ["Gate repair · Lot 2"]


@pytest.mark.parametrize(
    ("options", "ops"),
    [
        ({"only": ("added",)}, ["added"]),
        ({"only": ("removed", "changed")}, ["changed", "removed"]),
        ({"only": ("changed",), "trigger": ("Gate repair",)}, ["changed"]),
        ({"only": ("changed",), "trigger": ("School",)}, []),
    ],
)
def test_only_and_trigger_work_on_items(options, ops):
    old, new = board([1, 2, 3, 5]), board([1, 2, 5, 4], price=250)
    held = hold_back(edits(old, new), version(old), Watch(URL, **options), Limits())
    assert sorted(edit.op for edit in held if not edit.ignored) == ops


def test_extract_gives_the_items_and_not_the_menu():
    menu = "<ul>" + "".join(f"<li><a href=/{n}>Depot {n}</a></li>" for n in range(5)) + "</ul>"
    items = watcher.extract(board([1, 2, 3]).replace("</nav>", f"{menu}</nav>"), URL).items
    assert [(item.title, item.link) for item in items] == [
        (JOBS[n], f"https://example.com/j/{n}") for n in (1, 2, 3)
    ]
    assert (items[1].fields["price"], items[1].fields["due"]) == ("€200", "Closes 3 May")


def listed(*entries, tag="ul"):
    return f"<{tag}>" + "".join(f"<li>{entry}</li>" for entry in entries) + f"</{tag}>"


def job(n, more="", title=None):
    return f'<div><a href="/j/{n}">{title or JOBS[n]}</a></div>{more}'


def told(old, new, **options):
    return [(edit.op, edit.after or edit.before) for edit in alerted(page(old), page(new), **options)]


def test_the_same_words_under_a_new_link_are_a_new_item():
    old, new = listed(job(2), job(3), job(1)), listed(job(9, title=JOBS[1]), job(2), job(3))
    assert told(old, new) == [("added", JOBS[1])]


def test_an_item_is_replaced_where_only_a_link_at_its_end_differs():
    def jobs(*numbers):
        entries = zip(JOBS.values(), numbers, strict=True)
        return "".join(f'<p class="job">{title} <a href="/j/{n}">Apply</a></p>' for title, n in entries)

    assert sorted(op for op, _ in told(jobs(1, 2, 3, 4, 5), jobs(1, 9, 3, 4, 5))) == ["added", "removed"]


def test_an_item_without_a_link_that_gives_way_to_prose_is_removed_whole():
    cards = [
        f'<div class="k"><h3>{title}</h3><p>Depot {n}</p><p>£{n},000</p></div>' for n, title in JOBS.items()
    ]
    note = "<p>We are not hiring more now.</p><p>Ask again in spring.</p><p>Thank you all.</p>"
    assert ("removed", "Street lighting · Depot 5 · £5,000") in told(
        "".join(cards), "".join(cards[:4]) + note
    )


def test_a_link_that_is_signed_anew_is_the_same_item():
    old, new = (listed(job(1), job(f"out?to={token * 30}", title="Ship cook"), job(3)) for token in "ab")
    assert told(old, new) == []


def test_selling_out_counts_though_the_card_changes_its_class():
    def shop(*gone):
        cards = (job(n, f"<p>€{n}</p>" + "<p>Sold out</p>" * (n in gone)) for n in JOBS)
        return "".join(f"<div class={'out' if 'Sold' in card else 'in'}>{card}</div>" for card in cards)

    assert told(shop(5), shop(2, 5)) == [("added", "Sold out")]


def test_an_item_under_another_heading_has_changed():
    def tenders(*closed):
        lists = {"Open": [n for n in JOBS if n not in closed], "Closed": closed}
        return "".join(
            f"<h2>{name}</h2>" + listed(*map(job, ns)).replace("<ul", f"<ul class={name}")
            for name, ns in lists.items()
        )

    assert told(tenders(4, 5), tenders(3, 4, 5)) == [("changed", "Closed")]


def test_cards_that_are_only_links_of_phrases():
    def flats(*numbers):
        return (
            "<div>"
            + "".join(f"<a href=/f/{n}><span>{JOBS[n]}</span> <span>€{n}50</span></a>" for n in numbers)
            + "</div>"
        )

    assert told(flats(1, 2, 3), flats(4, 1, 2, 3)) == [("added", "School meals €450")]


def test_an_item_of_two_rows_is_one_and_its_rank_is_no_news():
    def front(*numbers):
        rows = (
            f"<tr><td>{rank}.</td><td></td><td><a href=/j/{n}>{JOBS[n]}</a></td></tr>"
            f"<tr><td></td><td><a href=/talk/{n}>{n} comments</a></td></tr>"
            for rank, n in enumerate(numbers, 1)
        )
        return f"<table>{''.join(rows)}</table>"

    assert [edit.title for edit in alerted(page(front(1, 2, 3)), page(front(4, 2, 1, 3)))] == [JOBS[4]]


def test_a_figure_that_moves_with_its_item_is_no_rank():
    old = listed(job(1, "<p>6 seats</p>"), job(2, "<p>2 seats</p>"), job(3, "<p>9 seats</p>"))
    new = listed(job(4, "<p>4 seats</p>")).removesuffix("</ul>") + old.removeprefix("<ul>").replace(
        "6 seats", "7 seats"
    )
    assert ("changed", "7 seats") in told(old, new)


def test_the_last_of_a_short_list_is_withdrawn_where_another_came_in_the_middle():
    assert told(listed(*map(job, (1, 3, 4, 5))), listed(*map(job, (1, 2, 3, 4)))) == [
        ("added", JOBS[2]),
        ("removed", JOBS[5]),
    ]


def test_steps_that_swap_count():
    steps = [
        f"<h4>{title}</h4><p>Do this with care.</p>"
        for title in ("Switch off", "Open the lid", "Cut the wire")
    ]
    assert told(listed(*steps, tag="ol"), listed(*reversed(steps), tag="ol"))


def test_an_item_that_a_paragraph_links_to_is_still_one_edit():
    intro = '<p>We badly need <a href="/j/4">School meals</a> this year, so please apply.</p>'
    old, new = (intro + listed(*(job(n, f"<p>€{n}00</p>") for n in range(1, count))) for count in (4, 5))
    assert told(old, new) == [("added", "School meals · €400")]


def test_a_table_without_links_has_items_and_a_trigger_sees_their_rows():
    def table(state):
        rows = ("<th>Ref<th>Title<th>State", "<td>T-1<td>Roofing<td>Open", f"<td>T-2<td>Asphalt<td>{state}")
        return page(f"<table><tr>{'<tr>'.join(rows)}</table>")

    assert watcher.extract(table("Open")).items[1].fields == {
        "Ref": "T-2",
        "Title": "Asphalt",
        "State": "Open",
    }
    for word, reason in (("Asphalt", None), ("Roofing", "no trigger matched")):
        found = edits(table("Open"), table("Closed"), trigger=(word,))
        (edit,) = hold_back(found, version(table("Open")), Watch(URL, trigger=(word,)), Limits())
        assert edit.ignored == reason
