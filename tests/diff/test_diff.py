"""What a comparison finds, and how it words it."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.diff.pages import alerted, edits, page, sides
from watcher.diff import align, sentences
from watcher.diff.words import mark

LETTERS = st.lists(st.sampled_from("abcd"), max_size=40)
SENTENCES = st.sampled_from(
    [
        f"{who} {what}."
        for who in ("We", "You", "Our drivers")
        for what in ("pay in 30 days", "pay in 14 days", "load the van", "never load the van", "sign twice")
    ]
)
PARAGRAPHS = st.lists(st.lists(SENTENCES, min_size=1, max_size=4), max_size=6)


def patched(old, new, hunks):
    result, done = [], 0
    for gone, come in hunks:
        result += [*old[done : gone.start], *new[come.start : come.stop]]
        done = gone.stop
    return result + old[done:]


@pytest.mark.parametrize("window", [4, align.WINDOW])
@given(old=LETTERS, new=LETTERS)
def test_applying_the_hunks_gives_the_new_sequence(window, old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(align, "WINDOW", window)
        assert patched(old, new, align.differences(old, new)) == new


@given(PARAGRAPHS, PARAGRAPHS)
@example([["We pay."], ["We pay.", "We pay."]], [["We pay.", "We pay."], ["We pay."]])
def test_applying_the_edits_gives_the_sentences_of_the_new_page(old, new):
    pages = [page("".join(f"<p>{' '.join(each)}</p>" for each in side)) for side in (old, new)]
    was, now = ([sentence for each in side for sentence in each] for side in (old, new))
    found = edits(*pages, noise="off")
    gone = Counter(sentence for edit in found for sentence in sentences.split(edit.before or ""))
    come = Counter(sentence for edit in found for sentence in sentences.split(edit.after or ""))
    assert gone <= Counter(was)
    assert Counter(was) - gone + come == Counter(now)
    if was != now or old == new:
        assert bool(found) == (was != now)
    else:  # the same sentences in other paragraphs, which may have swapped
        assert {edit.op for edit in found} <= {"moved"}


@given(st.text("ab 1.,款é", max_size=30), st.text("ab 1.,款é", max_size=30))
def test_the_marked_words_spell_both_texts(before, after):
    marks = mark(before, after)
    assert "".join(text for kind, text in marks if kind != "added") == before
    assert "".join(text for kind, text in marks if kind != "removed") == after


def test_whole_words_and_numbers_are_marked():
    assert mark("Pay 1,250.50 now", "Pay 1,350.50 now") == [
        ("same", "Pay "),
        ("removed", "1,250.50"),
        ("added", "1,350.50"),
        ("same", " now"),
    ]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Ames pays 4.50 a day.", "Is it due?", "Yes!"],
        ["See Art. 5, e.g. on refunds.", "Nothing else applies."],
        ["Die Frist endet am 3. März.", "Danach nicht mehr."],
        ["آیا باز است؟", "بله."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(parts):
    assert sentences.split(" ".join(parts)) == parts


def test_an_edit_in_text_without_full_stops_stays_short():
    text = " ".join(f"word{n}" for n in range(3000))
    (edit,) = alerted(page(f"<p>{text}</p>"), page(f"<p>{text.replace('word1500 ', 'other ')}</p>"))
    assert "other" in edit.after
    assert len(edit.after) <= sentences.LONGEST


def table(*rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split()) + "</tr>" for row in rows)
    return f"<h2>Rates</h2><table><tr><th>Tool</th><th>Day</th><th>Week</th></tr>{body}</table>"


def items(tag, *texts):
    return f"<{tag}>{''.join(f'<li>{text}</li>' for text in texts)}</{tag}>"


def cards(*rows):
    return "".join(
        f'<div class="c"><h3>{name}</h3><p>{value}</p></div>' for name, value in map(str.split, rows)
    )


def terms(*rows):
    return f"<dl>{''.join(f'<dt>{name}</dt><dd>{value}</dd>' for name, value in map(str.split, rows))}</dl>"


def labelled(*rows):
    return "".join(f"<p>{name}</p><p>{value}</p>" for name, value in map(str.split, rows))


def headed(*rows):
    return "".join(f"<h3>{name}</h3><p>{value}</p>" for name, value in map(str.split, rows))


def lines(*rows):
    return items("ul", *(row.replace(" ", ": ") for row in rows))


def offers(*rows):
    return "".join(
        f'<div><p>For hire</p><h3><a href="/{name}">{name}</a></h3><p>{value}</p><button>Book</button></div>'
        for name, value in map(str.split, rows)
    )


SHOWN = [table, cards, terms, labelled, headed, lines, offers]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (
            "<h2>Fuel</h2><p>Fill it up. We charge [[2|3]] euros a litre. Ask us.</p>",
            ("changed", "Fuel", "We charge 2 euros a litre.", "We charge 3 euros a litre."),
        ),
        ("<h2>Fuel</h2><p>Fill it up.[[| Use diesel.]]</p>", ("added", "Fuel", None, "Use diesel.")),
        ("<h2>Fuel</h2><p>[[Use diesel. |]]Fill it up.</p>", ("removed", "Fuel", "Use diesel.", None)),
        (table("Saw 9 30", "Drill 7 [[25|28]]"), ("changed", "Rates › Drill, Week", "25", "28")),
        ("<h2>油</h2><p>请加满。每升[[八|九]]元。谢谢。</p>", ("changed", "油", "每升八元。", "每升九元。")),
    ],
)
def test_one_edit_says_where_and_what(story, expected):
    (edit,) = edits(*map(page, sides(story)))
    assert (edit.op, edit.section, edit.before, edit.after) == expected
    assert edit.ignored is None


@pytest.mark.parametrize(
    "story",
    [
        "<p>Fill it up.[[ |</p><p>]]Use diesel.</p>",
        "<p>Fill [[it|<b>it</b>]] up.</p>",
        "<p>Fill it[[ |<br>]]up.</p>",
        "[[<p>Fill it up.</p>|<ul><li>Fill it up.</li></ul>]]",
        "<p>Machines for every trade</p>[[|<p>Machines for every trade</p>]]",
    ],
)
def test_the_same_words_in_other_markup_do_not_count(story):
    assert alerted(*map(page, sides(story))) == []


@pytest.mark.parametrize("shown", SHOWN)
def test_rows_in_another_order_do_not_count_but_values_that_swap_do(shown):
    old = page(shown("Saw €9", "Drill €7", "Pump €12"))
    assert alerted(old, page(shown("Pump €12", "Saw €9", "Drill €7"))) == []
    swapped = alerted(old, page(shown("Saw €7", "Drill €9", "Pump €12")))
    assert {"€7", "€9"} <= {(edit.after or "").rpartition(" ")[2] for edit in swapped}


@pytest.mark.parametrize("shown", SHOWN)
def test_words_that_swap_rows_count(shown):
    assert not alerted(page(shown("Hull open", "Leeds closed")), page(shown("Leeds closed", "Hull open")))
    assert alerted(page(shown("Hull open", "Leeds closed")), page(shown("Hull closed", "Leeds open")))


@pytest.mark.parametrize("shown", SHOWN)
def test_an_edit_is_found_among_rows_that_moved(shown):
    old, new = shown("Saw €9", "Drill €7", "Pump €12"), shown("Pump €15", "Drill €7", "Saw €9")
    said = " ".join(f"{edit.before} {edit.after}" for edit in alerted(page(old), page(new)))
    assert "€15" in said
    assert "Saw" not in said


@pytest.mark.parametrize(
    ("heading", "tag", "counts"),
    [("Starting", "ol", True), ("Top 3 tools", "ul", True), ("Sıralama", "ul", True), ("Stock", "ul", False)],
)
def test_order_counts_where_it_has_meaning(heading, tag, counts):
    old, new = (
        page(f"<h2>{heading}</h2>{items(tag, *order)}")
        for order in (
            ("Open the valve", "Pull the cord", "Wait"),
            ("Pull the cord", "Open the valve", "Wait"),
        )
    )
    assert {(edit.op, edit.ignored) for edit in edits(old, new)} == {
        ("moved", None if counts else "order only")
    }


def test_sentences_that_change_places_in_a_paragraph_count():
    (edit,) = alerted(page("<p>Unplug it. Open the lid.</p>"), page("<p>Open the lid. Unplug it.</p>"))
    assert edit.op == "moved"


@pytest.mark.parametrize("shown", SHOWN)
def test_no_shuffle_of_rows_counts_and_each_shuffle_of_values_does(shown):
    names, values = ("Saw", "Drill", "Pump", "Van"), ("yes", "no", "yes", "later")

    def listed(names, values):
        return page(shown(*map(" ".join, zip(names, values, strict=True))))

    for order in permutations(range(4)):
        moved_names, moved_values = (tuple(column[k] for k in order) for column in (names, values))
        assert not alerted(listed(names, values), listed(moved_names, moved_values))
        assert bool(alerted(listed(names, values), listed(names, moved_values))) == (moved_values != values)


def test_a_data_file_ticks_without_an_alert():
    old, new = sides('{"rate": 4, "timestamp": [[1790000000|1790000300]], "request_id": "[[a81f03|77b0e4]]"}')
    assert {edit.ignored for edit in edits(old, new, "application/json")} == {"clock", "request id"}


def test_an_item_that_moves_under_another_heading_counts():
    def rules(allowed, banned):
        return page(f"<h2>Allowed</h2>{items('ul', *allowed)}<h2>Banned</h2>{items('ul', *banned)}")

    assert alerted(rules(["Dogs", "Bikes"], ["Fires"]), rules(["Bikes"], ["Dogs", "Fires"]))


def test_a_link_to_another_file_counts_and_a_new_token_does_not():
    def offered(address):
        return page(f'<p>Get the <a href="{address}">tariff</a>.</p>')

    assert edits(offered("/a.pdf?token=a81f03c9d2"), offered("/a.pdf?token=77b0e4a1fc")) == ()
    (edit,) = alerted(offered("/a.pdf"), offered("/b.pdf"))
    assert "https://example.com/b.pdf" in edit.after
