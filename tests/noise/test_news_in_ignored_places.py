"""News that takes the place of an ignored text, or comes into an ignored box, alerts."""

import pytest

from tests.noise.shapes import JSON, TIPS, links
from tests.noise.test_narrow_rules import OPENING, RETURNS, History, ignoring, note, paragraphs
from watcher.words.senses import news_in
from watcher.words.vocabulary import News, entries

NUMBERED = ["Tip 1: keep pallets dry.", "Tip 2: label every crate.", "Tip 3: ask for a receipt."]
GERMAN = [
    "Halten Sie die Paletten trocken.",
    "Beschriften Sie jede Kiste.",
    "Schwere Ware gehört nach unten.",
]
CHINESE = ["冬天请保持托盘干燥。", "每个箱子都要贴标签。", "重物应放在底部。"]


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


@pytest.mark.parametrize("kind", News)
def test_each_word_of_an_announcement_is_found(kind):
    listed = entries("news", kind.name.lower())
    assert listed
    assert [entry for entry in listed if not news_in(entry.replace("*", "")) & kind] == []
