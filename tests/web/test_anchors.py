"""A rule made by a click must never come to hide other text than the one that was clicked."""

import pytest

from tests.support.offline import URL
from tests.support.site import page
from tests.web.test_add import click, preview
from watcher.web.rule_wording import rule_in_words

OPENING = "These terms apply to every order."
RETURNS = "Unused goods may be returned in their packaging."
CLAUSE = "Disputes go before the court of Hull."
TIPS = ["Keep the pallets dry in winter.", "Label every crate on two sides.", "Ask the driver for a receipt."]


def paying(days):
    return f"Payment is due within {days} days."


def terms(*paragraphs):
    return page("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))


def alerted(offline, html):
    return [edit["after"] for edit in offline.check(html)["edits"] if not edit.get("ignored")]


@pytest.fixture
def ignore(watcher, web, offline):
    def click_on(before, after):
        watcher.configure(URL)
        offline.check(before)
        offline.check(after)
        return web.open(f"/changes/{offline.events()[-1].id}").press("Ignore this")

    return click_on


@pytest.mark.parametrize("went", [False, True])
def test_a_paragraph_that_comes_and_goes_never_hides_the_one_that_takes_its_place(ignore, offline, went):
    pair = terms(OPENING, paying(30), RETURNS), terms(OPENING, TIPS[0], paying(30), RETURNS)
    web = ignore(*pair[:: -1 if went else 1])
    assert ("Ignored from now on" in web.text, "Payment" in web.note) == (True, False)
    assert alerted(offline, terms(OPENING, paying(14), RETURNS)) == [paying(14)]
    assert alerted(offline, terms(OPENING, TIPS[0], paying(14), RETURNS)) == []
    assert alerted(offline, terms(OPENING, CLAUSE, paying(14), RETURNS)) == [CLAUSE]
    assert "“Keep the pallets dry in winter…”" in web.open("/watches/1").text


def test_a_place_whose_text_takes_turns_is_followed_down_the_page(ignore, offline):
    ignore(*(terms(OPENING, tip, paying(30)) for tip in TIPS[:2]))
    assert alerted(offline, terms(CLAUSE, OPENING, TIPS[2], paying(7))) == [CLAUSE, paying(7)]


def test_a_clause_that_is_put_beside_an_ignored_place_is_told(ignore, offline):
    ignore(*(terms(OPENING, tip, RETURNS) for tip in TIPS[:2]))
    assert alerted(offline, terms(OPENING, TIPS[2], RETURNS)) == []
    assert CLAUSE in alerted(offline, terms(OPENING, CLAUSE, TIPS[2], RETURNS))


def test_an_anchored_rule_is_shown_in_words_and_taken_back(ignore):
    web = ignore(*(terms("Our terms", tip, paying(30)) for tip in (TIPS[1], TIPS[0])))
    change = web.address
    said = "What stands between “Our terms…” and “Payment is due within…”"
    assert web.open("/watches/1").follow(said).texts("mark") == [TIPS[0]]
    assert web.open(change).press("Take back").follow("Preview").texts("mark") == [TIPS[0]]
    assert "exclude" not in web.api("/watches/1")["options"]
    assert "Ignored from now on" in web.press("Make the rule").text


def test_one_click_does_not_hide_much_text_unseen(ignore):
    def listing(*more):
        items = [f"You may withdraw from contract number {n} at any time." for n in range(8)]
        return page(f"<p>{OPENING}</p><ul>{''.join(f'<li>{item}</li>' for item in (*items, *more))}</ul>")

    web = ignore(listing(), listing('You may also complain to <a href="/board">the board</a> in writing.'))
    assert (web.note.startswith("The rule is not made yet."), len(web.texts("mark"))) == (True, 9)
    assert "exclude" not in web.api("/watches/1")["options"]
    assert "Ignored from now on" in web.press("Make the rule").text


def test_an_unticked_paragraph_is_followed_down_the_page(web, offline):
    click(preview(web, terms(OPENING, TIPS[0], paying(30))), "pallets")
    web.press("Watch")
    offline.check(terms(OPENING, TIPS[0], paying(30)))
    assert alerted(offline, terms(CLAUSE, OPENING, TIPS[1], paying(14))) == [CLAUSE, paying(14)]


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("ignore", r"Updated -?\d+(?:[.,:]\d+)*-?\d+(?:[.,:]\d+)* \(UTC\)", "“Updated … (UTC)”"),
        ("ignore", r"^Lot \d+(?:[.,:]\d+)* is sold\.$", "“Lot … is sold.”"),
        ("ignore", r"Your adviser: [^.!?。]+", "“Your adviser: …”"),
        ("ignore", r"Batch [A-K]\w", None),
        ("exclude", ".promo", None),
    ],
)
def test_rules_in_words(key, value, said):
    assert rule_in_words(value, key) == said
