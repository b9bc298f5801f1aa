"""A rule made from an edit must work on the next edit of its kind, and on nothing else."""

import pytest

from tests.diff.pages import alerted, edits, page
from watcher.diff.rules import insisting_rule, silencing_rule


def shown(template, value, days=30):
    return page(f"{template.format(value)}<p>Pay within {days} days.</p>")


@pytest.mark.parametrize(
    ("template", "values"),
    [
        ("<p>Batch K{} is on the shelves.</p>", ["41", "42", "107"]),
        ("<p>Tide (Hull): {} m</p>", ["4.1", "3.95", "5"]),
        ("<p>Tide (Hull): {} m</p>", ["0.4", "0.2", "-0.3"]),
        ("<p>Your adviser today: {}</p>", ["Ann", "Omar", "Li Wei Chen"]),
        ("<p>Desk <b>{}</b> is free.</p>", ["A1", "B7", "C12"]),
        ("<p>今日水位{}米</p>", ["4.1", "3.9", "12"]),
        (
            '<blockquote class="motto">{}</blockquote>',
            ["Measure twice.", "Oil is cheap. Use it.", "Go slow."],
        ),
        ('<div id="tip"><p>{}</p></div>', ["Oil the chain first.", "Oil the blade first.", "Wear gloves."]),
        ("<table><tr><th>Port<th>Wind<tr><td>Hull<td>{}</table>", ["12", "30", "7"]),
        ('<ul class="picks"><li><a href="/{0}">{0}</a></li></ul>', ["Saws", "Big drills", "Pumps"]),
        ('<p><span id="load">{}</span></p>', ["12", "30", "7"]),
    ],
)
def test_a_silencing_rule_hides_the_next_such_edit_and_no_other(template, values):
    first, second, third = (shown(template, value) for value in values)
    rule = silencing_rule(alerted(first, second)[0])
    options = {rule.key: (rule.value,)}
    assert alerted(first, second, **options) == alerted(second, third, **options) == []
    (edit,) = alerted(second, shown(template, values[2], 14), **options)
    assert edit.after == "Pay within 14 days."


def test_a_rule_spares_another_element_with_the_same_id():
    def twins(tip, fee):
        return page(f'<div id="box"><p>{tip}</p></div><div id="box"><p>The fee is {fee} euros.</p></div>')

    rule = silencing_rule(alerted(twins("Oil the chain.", 5), twins("Wear gloves and a hat.", 5))[0])
    (edit,) = alerted(twins("Oil the chain.", 5), twins("Go slow.", 9), **{rule.key: (rule.value,)})
    assert edit.after == "The fee is 9 euros."


def test_a_rule_for_a_json_field_hides_it_in_every_record():
    old, new = (f'[{{"id": "a", "seq": {n}, "size": 1}}, {{"id": "b", "seq": {n + 1}}}]' for n in (1, 5))
    rule = silencing_rule(alerted(old, new, "application/json")[0])
    assert alerted(old, new, "application/json", **{rule.key: (rule.value,)}) == []


def test_no_rule_is_offered_that_would_hide_the_whole_page():
    assert silencing_rule(alerted("<html><body>12</body></html>", "<html><body>15</body></html>")[0]) is None


def test_an_insisting_rule_makes_an_ignored_edit_count():
    old, new = (page(foot=f"<p>{city}</p>") for city in ("Made in Hull", "Made in Leeds"))
    (ignored,) = edits(old, new)
    assert ignored.ignored == "footer"
    (edit,) = alerted(old, new, matters=(insisting_rule(ignored).value,))
    assert edit.matters
