import pytest

from tests.diff.pages import sides
from watcher.diff.summary import summarise
from watcher.model.events import Edit


def changed(story, section=None, **more):
    return Edit("changed", section, *sides(story), **more)


@pytest.mark.parametrize(
    ("story", "line"),
    [
        ("Payment is due within [[30|14]] days.", "30 → 14 days"),
        ("It costs $[[29.00|24.00]] a month.", "$29.00 → $24.00"),
        ("Es kostet [[9,50|11,00]] € am Tag.", "9,50 → 11,00 €"),
        ("The rate is [[4.25|4.5]]% a year.", "4.25 → 4.5%"),
        ("It closes on 2027-[[06-06|07-15]].", "2027-06-06 → 2027-07-15"),
        ("It closes on [[03|10]]/05/2027.", "03/05/2027 → 10/05/2027"),
        ("It closes on May [[3|10]], 2027.", "May 3 → May 10"),
        ("Call 555-[[7981|8665]] for help.", "555-7981 → 555-8665"),
        ("Keep it at -[[18|20]] degrees.", "-18 → -20 degrees"),
        ("Between [[2|3]] and 9 people.", "Between 2 → 3"),
        ("Our usual deposit is [[150|175]].", "usual deposit is 150 → 175"),
        ("We [[may|will]] share it.", "may → will"),
        ("We do [[|not ]]sell data.", "do sell → do not sell"),
        ("货款须在[[30|14]]天内付清。", "30 → 14天内"),
        ("مهلت [[۳۰|۱۴]] روز است.", "۳۰ → ۱۴ روز"),
    ],
)
def test_a_replacement_reads_as_old_and_new(story, line):
    assert summarise([changed(story, "Terms › Payment")]) == f"Payment: {line}"


def test_the_line_leads_with_the_edit_that_says_most():
    edits = [
        changed("[[12|19]] views", ignored="counter"),
        changed("Last updated: [[2|9]] March"),
        changed("Read the [[terms|Terms.]]"),
        Edit("added", "Fuel", after="Use diesel."),
    ]
    assert summarise(edits) == "Fuel: added “Use diesel.” (+2 more)"


def test_the_line_is_short_whatever_the_edit_holds():
    assert len(summarise([Edit("changed", "h " * 900, "a " * 9000, "b " * 9000)])) < 200


def test_a_rewrite_is_told_by_its_sections():
    clauses = [changed("We [[may|will]] share it.", name) for name in ("Fees", "Use", "Data", "Law") * 4]
    row = Edit("added", "Data", after="Mail | 2 years", title="Mail", whole=True)
    assert summarise([row, *clauses]) == "17 edits in “Fees”, “Use”, “Data” and 1 more"


def test_a_new_clause_leads_a_small_word():
    clause = Edit("added", "Fees", after="A charge of €20 applies to each late return of a machine.")
    assert summarise([changed("Pay [[on|by]] Friday.", "Terms"), clause]).startswith("Fees: added “A charge")


def test_a_link_to_another_file_is_told_by_its_words():
    edit = changed("Price list (https://example.com/[[2026|2027%20May]].pdf)", "Files")
    assert summarise([edit]) == "Files: “Price list” now leads to 2027 May.pdf"


def test_the_arrow_follows_a_text_that_reads_leftward():
    assert summarise([changed("مهلت [[۳۰|۱۴]] روز است.", "پرداخت")]) == "پرداخت: ۳۰ ← ۱۴ روز"
