"""News that takes the place of an ignored text, or comes into an ignored box, alerts."""

import pytest

from tests.noise.shapes import JSON, TIPS, links
from tests.noise.test_narrow_rules import (
    CLAUSE,
    OPENING,
    OTHER_CLAUSE,
    RETURNS,
    History,
    ignoring,
    note,
    paragraphs,
)
from watcher.words.senses import news_in
from watcher.words.vocabulary import News, entries

NUMBERED = ["Tip 1: keep pallets dry.", "Tip 2: label every crate.", "Tip 3: ask for a receipt."]
GERMAN = [
    "Halten Sie die Paletten trocken.",
    "Beschriften Sie jede Kiste.",
    "Schwere Ware gehört nach unten.",
]
CHINESE = ["冬天请保持托盘干燥。", "每个箱子都要贴标签。", "重物应放在底部。"]
CARD = '<li><h3><a href="/{}">{}</a></h3><p class="price">€{{}}</p></li>'
MIXER = CARD.format("c", "Mixer").format(4)


def between(markup):
    return paragraphs(OPENING, markup, RETURNS)


@pytest.mark.parametrize(
    ("values", "news"),
    [
        (TIPS, "A surcharge now applies to all orders."),
        (TIPS, "Orders must be placed by Friday."),
        (TIPS, "We no longer ship to Ireland."),
        (TIPS, "Do not drink the tap water."),
        (TIPS, "Our bank details have changed."),
        (NUMBERED, "Tip 4: pay within 7 days."),
        (NUMBERED, "Tip 4: orders close on 3 May."),
        (GERMAN, "Die Frist endet am Freitag."),
        (CHINESE, "即日起加收运费。"),
        (CHINESE, "红色梯子已售完。"),
    ],
)
def test_an_announcement_in_the_place_of_a_rotating_text(values, news):
    history = ignoring(lambda text: between(note(text)), values)
    assert history.then(between(note(values[2]))) == []
    assert news in history.then(between(note(news)))


@pytest.mark.parametrize(
    "markup",
    [
        '<p class="note warning">Mind the ramp at the back.</p>',
        '<p class="note" role="alert">Mind the ramp at the back.</p>',
        note('Read <a href="/terms.pdf">our booklet</a> on the way.'),
    ],
)
def test_a_text_that_its_markup_marks_out(markup):
    assert ignoring(lambda text: between(note(text)), TIPS).then(between(markup))


@pytest.mark.parametrize("value", ['"error"', "null"])
def test_a_failure_in_an_ignored_field(value):
    history = ignoring('{{"meta": {{"by": {}}}, "fee": 4}}'.format, ['"web-a"', '"web-b"'], type=JSON)
    assert history.then(f'{{"meta": {{"by": {value}}}, "fee": 4}}')


def test_an_entry_without_a_link_in_a_box_of_links():
    def picks(titles, more=""):
        return between(f"<h2>Staff picks</h2><ul>{links(*titles.split(', '))}{more}</ul>")

    history = ignoring(picks, ["Saws for oak, Big drills, Pumps", "Ladders, Winter gloves, Rope"])
    told = history.then(picks("Fire blankets, Tarpaulins, Hinges", "<li>Use the north gate.</li>"))
    assert told == ["Use the north gate."]


def test_an_unticked_box_is_quiet_only_for_the_kinds_of_fact_that_it_had():
    def box(day, more=""):
        return between(f'<div class="promo"><h3>Tips</h3><p>Fair on {day} May</p>{more}</div>')

    history = History(box(3)).untick("Tips", "Fair")
    assert history.then(box(9, f"<p>{TIPS[0]}</p>")) == []
    assert history.then(box(9, f"<p>{TIPS[0]}</p><p>Deliveries are suspended.</p>")) == [
        "Deliveries are suspended."
    ]


@pytest.mark.parametrize(
    ("markup", "values"),
    [
        ("Open {}–{} today", ["09:00", "08:00", "07:00", "17:00", "12:00"]),
        ("Open {}-{} today", ["09:00", "08:00", "07:00", "17:00", "12:00"]),
        ("Valid {} 2027 - {} 2027", ["1 May", "2 May", "3 June", "30 July", "9 July"]),
        (f"<ul>{CARD.format('a', 'Kettle')}{CARD.format('b', 'Kettle')}{MIXER}</ul>", [1, 2, 3, 50, 60]),
    ],
)
def test_the_other_end_of_a_range_and_a_row_of_the_same_name(markup, values):
    *noise, real, edited = values
    history = ignoring(lambda value: between(markup.format(value, real)), noise)
    assert history.then(between(markup.format(noise[2], real))) == []
    (told,) = history.then(between(markup.format(noise[2], edited)))
    assert str(edited) in told


@pytest.mark.parametrize(
    "texts",
    [[f"We ship within {days} days." for days in (3, 4, 45, 90)], [*TIPS[:2], CLAUSE, OTHER_CLAUSE]],
)
def test_its_like_under_another_heading_does_not_inherit_the_rule(texts):
    def sections(first="", second=""):
        return between(f"<h2>Stock</h2>{first}<h2>Custom</h2>{second}")

    history = ignoring(sections, list(map(note, texts)))
    for text in texts[2:]:
        assert text in history.then(sections(second=note(text)))


def test_a_cell_does_not_stand_for_its_like_in_a_second_table():
    tables = "<table><tr><th>Port<th>Wind<tr><td>Hull<td>{}<tr><td>Goole<td>4</table>" * 2
    history = ignoring(lambda wind: between(tables.format(wind, 50)), [1, 2])
    assert history.then(between(tables.format(2, 60))) == ["60"]


def test_a_rule_outlives_a_new_heading_above_it():
    def shipping(days, heading=""):
        return between(f"{heading}<p>We ship within {days} days.</p>")

    history = ignoring(shipping, [3, 4])
    assert history.then(shipping(5, "<h2>Delivery</h2>")) == ["Delivery"]
    assert [history.then(shipping(days, "<h2>Delivery</h2>")) for days in (6, 7)] == [[], []]


def test_a_stamp_at_the_foot_outlives_the_last_section():
    def stamped(time, last="<h2>Custom</h2>"):
        return between(f"<h2>Stock</h2>{last}<p>Made in Hull.</p><p>Last updated at {time}</p>")

    history = ignoring(stamped, ["09:00", "10:30"])
    assert history.then(stamped("11:45", last="")) == ["Custom"]


def test_loanwords_that_end_alike_do_not_narrow_the_rule():
    def pick(word):
        return between(f"今日のおすすめは{word}です。")

    assert ignoring(pick, ["テープ", "ロープ"]).then(pick("木槌")) == []


@pytest.mark.parametrize("product", ["a fire blanket", "storm lanterns", "terminal blocks", "scampi"])
def test_a_product_is_no_announcement(product):
    def featured(name):
        return between(f"Today's featured product is {name}.")

    assert ignoring(featured, ["tape", "rope"]).then(featured(product)) == []


@pytest.mark.parametrize("kind", News)
def test_each_word_of_an_announcement_is_found(kind):
    listed = entries("news", kind.name.lower())
    assert listed
    assert [entry for entry in listed if not news_in(entry.replace("*", "")) & kind] == []
