"""A rule that is learned from an edit silences the next ones of its kind in that place, and nothing else."""

import json
from dataclasses import replace

import pytest

from tests.diff.pages import URL, version
from tests.noise.shapes import CSV, HTML, NAMES, SHAPES, TIPS, jobs, links
from tests.support.site import page
from watcher.documents.listing import Listing
from watcher.errors import UsageError
from watcher.model.watch import Watch
from watcher.noise.compare import compare
from watcher.noise.rules.learn import for_blocks, learn
from watcher.noise.rules.rule import followed, parse_rule

OPENING, RETURNS = "Our terms apply to every order.", "Unused goods may be returned in their packaging."
CLAUSE, OTHER_CLAUSE = "Disputes go before the court of Hull.", "We keep title to all that is unpaid."
SURCHARGE = "A surcharge of 9 euros applies."


class History:
    def __init__(self, first, type=HTML, noise="off"):
        self.type, self.watch = type, Watch(URL, noise=noise)
        self.new = version(first, type)

    def then(self, body):
        """The texts of the edits that count."""
        self.old, self.new = self.new, version(body, self.type)
        self.edits = compare(self.old, self.new, self.watch)
        last = {**self.watch.last_silenced, **followed(self.watch.last_silenced, self.edits)}
        self.watch = replace(self.watch, last_silenced=last)
        return [edit.after or edit.before for edit in self.edits if not edit.ignored]

    def ignore(self, body, text=None):
        self.then(body)
        edit = next(edit for edit in self.edits if text in (None, edit.after or edit.before))
        self.lessons = learn(edit, self.old, self.new, self.watch)
        return self._keep(lesson.rule for lesson in self.lessons)

    def untick(self, *texts):
        listing = Listing(self.new)
        unwanted = {k for k, block in enumerate(listing.blocks) if any(text in block.text for text in texts)}
        return self._keep(lesson.rule for lesson in for_blocks(listing, unwanted))

    def _keep(self, rules):
        self.watch = replace(self.watch, quiet=(*self.watch.quiet, *map(str, rules)))
        return self


def paragraphs(*texts):
    return page("".join(text if text.startswith("<") else f"<p>{text}</p>" for text in texts))


def note(text):
    return f'<p class="note">{text}</p>'


def ignoring(make, values, **options):
    return History(make(values[0]), **options).ignore(make(values[1]))


@pytest.mark.parametrize("name", SHAPES)
def test_the_noise_stays_quiet_and_the_edit_beside_it_alerts(name):
    shape = SHAPES[name]
    history = History(shape.body(0), shape.type).ignore(shape.body(1))
    for step in (2, 3, 4):
        edited = step % 2 == 0
        told = history.then(shape.body(step, edited))
        assert [shape.real[edited] in text for text in told] == [True], told
        assert history.then(shape.body(step - 1, edited)) == []
        assert {edit.ignored for edit in history.edits} == {history.lessons[0].rule.reason}


@pytest.mark.parametrize("name", SHAPES)
def test_a_real_edit_in_the_same_change_is_not_learned(name):
    shape = SHAPES[name]
    history = History(shape.body(0), shape.type)
    alone = History(shape.body(0), shape.type).then(shape.body(1))
    if alone[0] in history.then(shape.body(1, True)):  # or else the two are one edit
        history = History(shape.body(0), shape.type).ignore(shape.body(1, True), alone[0])
        (told,) = history.then(shape.body(2))
        assert shape.real[0] in told


@pytest.mark.parametrize("is_above", [False, True])
@pytest.mark.parametrize(
    ("second", "edited"), [(SURCHARGE, SURCHARGE.replace("9", "19")), (CLAUSE, OTHER_CLAUSE)]
)
def test_a_sibling_of_the_same_class_is_never_taken_for_it(is_above, second, edited):
    def notes(tip, *more):
        return paragraphs(OPENING, *[note(text) for text in (tip, *more)][:: -1 if is_above else 1], RETURNS)

    history = ignoring(notes, TIPS)
    assert second in history.then(notes(TIPS[2], second))
    assert history.then(notes(TIPS[3], second)) == []
    assert history.then(notes(TIPS[3], edited)) == [edited]
    assert history.then(notes(TIPS[4], edited)) == []
    assert history.then(notes(TIPS[4])) == [edited]


def test_a_sibling_does_not_inherit_the_rule_of_a_note_that_went():
    def notes(*texts):
        return paragraphs(OPENING, *map(note, texts), RETURNS)

    history = ignoring(notes, TIPS)
    for texts in ((TIPS[2],), (TIPS[2], CLAUSE), (CLAUSE,)):
        history.then(notes(*texts))
    assert history.then(notes(OTHER_CLAUSE)) == [OTHER_CLAUSE]
    assert history.then(notes(TIPS[3], OTHER_CLAUSE)) == [TIPS[3]]
    assert history.then(notes(TIPS[4], OTHER_CLAUSE)) == []


@pytest.mark.parametrize(
    ("markup", "values"),
    [
        (
            "Driver of the day: {}",
            ["Sam Jones", "Ann Lee", "Mark Price", "Dr. A. B. Smith", "李明"],
        ),
        ("Today's pick is {}, and it is ready.", ["tape", "rope", "the X200 drill", "string"]),
        ("Tip: {}", [*TIPS[:2], "Turn left at the gate, and write it down."]),
        ("The last load left {}", ["5 minutes ago", "9 minutes ago", "an hour ago", "yesterday", "just now"]),
        ("{}", ["Yesterday 13:44", "22 Aug 13:44", "Today 09:00"]),
        ("Posted: {}", ["2 hours 7 min", "2 hours 37 min", "1 day 3 hours"]),
        ("Seen {}", ["2027-01-01T09:00:00+01:00", "2027-01-01T10:30:00+01:00", "2027-04-02T00:00:01+02:00"]),
        ("Build {} is live.", ["a1b2c3d", "9f8e7d6", "deadbee", "1234567"]),
        ("{} aboard", ["2 sailors", "3 sailors", "1 sailor"]),
        ("Tide (Hull): {} m", ["0.4", "0.2", "-0.3"]),
    ],
)
def test_the_same_kind_of_edit_takes_many_forms(markup, values):
    history = ignoring(lambda text: paragraphs(markup.format(text)), values)
    assert [history.then(paragraphs(markup.format(text))) for text in values[2:]] == [[]] * len(values[2:])


def test_a_plain_paragraph_is_followed_while_all_around_it_changes():
    history = ignoring(lambda tip: paragraphs(OPENING, tip, RETURNS), TIPS, noise="auto")
    for texts, told in (
        ((CLAUSE, TIPS[2], RETURNS), [CLAUSE]),
        ((CLAUSE, TIPS[3], OTHER_CLAUSE), [OTHER_CLAUSE]),
        ((OPENING, RETURNS, CLAUSE, TIPS[4], OTHER_CLAUSE), [OPENING, RETURNS]),
        ((TIPS[4], RETURNS, OPENING, CLAUSE, OTHER_CLAUSE), []),
        ((TIPS[2], RETURNS, OPENING, CLAUSE, OTHER_CLAUSE), []),
    ):
        found = history.then(paragraphs(*texts))
        assert [text for text in found if text in texts] == told
        assert not {*found} & {*TIPS}


def test_what_takes_the_place_of_a_paragraph_that_moved_is_not_ignored():
    history = ignoring(lambda tip: paragraphs(OPENING, tip, RETURNS), TIPS)
    history.then(paragraphs(OPENING, CLAUSE, RETURNS, TIPS[1]))
    assert history.then(paragraphs(OPENING, OTHER_CLAUSE, RETURNS, TIPS[2])) == [OTHER_CLAUSE]


def test_a_clause_that_comes_elsewhere_as_it_goes_is_told():
    history = ignoring(lambda tip: paragraphs(OPENING, tip, RETURNS), TIPS)
    assert CLAUSE in history.then(paragraphs(OPENING, RETURNS, CLAUSE))


@pytest.mark.parametrize("unticked", [False, True])
@pytest.mark.parametrize(
    ("markup", "values", "with_news"),
    [
        ("{}", TIPS, f"{TIPS[2]} {SURCHARGE}"),
        ("{}", TIPS, f"{TIPS[2]} {CLAUSE}"),
        ("{}", TIPS, f"{TIPS[1]} {CLAUSE}"),
        ("{}", TIPS, "Keep your receipt, as a fee is now charged."),
        ("{}", TIPS, "Label every crate on two sides or we turn the load away."),
        ("{}", TIPS, "The depot shuts on 24 December."),
        ("{}", TIPS, "All deliveries are suspended."),
        ("Driver of the day: {}", NAMES, "Ann Lee (surcharge €5)"),
        ("Driver of the day: {}", NAMES, "Ann Lee, and we no longer unload"),
        ("Driver of the day: {}", NAMES, f"Ann Lee. {CLAUSE}"),
        ("We ship within {}.", ["3 days", "4 days"], "4 days for a fee of 9 euros"),
    ],
)
def test_news_inside_the_ignored_block_alerts(markup, values, with_news, unticked):
    def make(text):
        return paragraphs(OPENING, note(markup.format(text)), RETURNS)

    history = History(make(values[1])).untick(values[1]) if unticked else ignoring(make, values)
    assert with_news[-12:] in " ".join(history.then(make(with_news)))


@pytest.mark.parametrize(
    ("markup", "values", "other"),
    [
        ("We ship within {}.", ["3 days", "4 days"], "4 weeks"),
        ("We ship within {}.", ["3 days", "4 days"], "the month"),
        ("Driver of the day: {}", NAMES, "nobody is driving"),
    ],
)
def test_another_kind_of_edit_in_that_place_alerts(markup, values, other):
    history = ignoring(lambda text: paragraphs(markup.format(text)), values)
    assert history.then(paragraphs(markup.format(other))) == [markup.format(other)]


@pytest.mark.parametrize(("markup", "values"), [("{}", TIPS), ("Driver of the day: {}", NAMES)])
@pytest.mark.parametrize("fee", [f". {SURCHARGE}", " (surcharge €5)"])
def test_it_goes_on_beside_a_fee_that_was_added(markup, values, fee):
    def make(text, more=""):
        return paragraphs(OPENING, note(markup.format(text).rstrip(".") + more), RETURNS)

    history = ignoring(make, values)
    assert history.then(make(values[2], fee))
    assert history.then(make(values[3], fee)) == []
    assert history.then(make(values[4], fee.replace("5", "7").replace("9", "7")))


def test_the_neighbour_of_an_ignored_link_alerts_when_it_is_replaced():
    def make(middle, last="Yard brooms"):
        return page(f"<ul>{links('Terms of sale', middle, last)}</ul>")

    history = ignoring(make, ["Saws for oak", "Big drills"])
    assert "Complaints" in history.then(make("Big drills", "Complaints"))
    assert not {"Ladders", "Big drills"} & {*history.then(make("Ladders", "Privacy notice"))}


def test_ignoring_a_new_item_does_not_hide_the_next():
    titles = ["Welder in Hull", "Night porter", "Crane driver", "Yard manager", "Deck hand"]
    history = ignoring(lambda n: page(f"<ul>{links(*titles[:n])}</ul>"), [3, 4])
    assert history.then(page(f"<ul>{links(*titles)}</ul>")) == ["Deck hand"]
    assert history.lessons[0].other.edits == "entries"


def test_a_new_item_alerts_though_its_field_is_ignored():
    history = ignoring(lambda counts: page(jobs(*counts)), ["123", "223"])
    assert "Deck hand" in history.then(page(jobs(*"456").replace("Night porter", "Deck hand")))[0]


@pytest.mark.parametrize(
    ("column", "second", "is_for_all"),
    [("wind", "2,2,3", False), ("wind", "2,3,4", True), ("price", "2,3,4", False)],
)
def test_a_cell_stands_for_its_column_where_most_of_it_moves_and_it_is_no_price(column, second, is_for_all):
    def make(values):
        return f"port,{column}\n" + "".join(
            map("{},{}\n".format, ("Goole", "Hull", "Leith"), values.split(","))
        )

    history = ignoring(make, ["1,2,3", second], type=CSV)
    assert history.then(make("7,8,9")) == ([] if is_for_all else ["8", "9"])
    assert bool(history.lessons[0].other.row) == is_for_all


def test_order_and_a_links_file_are_kinds_of_their_own():
    def make(order, file="a", days=5):
        bays = "".join(f"<li>Bay {name} takes goods for {days} days.</li>" for name in order)
        return page(f'<ul>{bays}</ul><p><a href="/{file}.pdf">Daily berth plan</a></p>')

    history = History(make("ABC")).ignore(make("BCA")).ignore(make("BCA", "b"))
    assert history.then(make("CAB", "c")) == []
    assert len(history.then(make("CAB", "d", 9))) == 3


@pytest.mark.parametrize("name", ["a note", "a name", "a heading", "several sentences"])
def test_an_unticked_block_stays_quiet(name):
    shape = SHAPES[name]
    history = History(shape.body(1)).untick(shape.noise[1])
    assert [history.then(shape.body(step)) for step in (2, 3, 4)] == [[]] * 3


def test_an_unticked_box_is_quiet_and_its_twin_and_a_fee_are_not():
    def box(heading, *texts):
        return f'<div class="box"><h2>{heading}</h2>{"".join(f"<p>{text}</p>" for text in texts)}</div>'

    history = History(paragraphs(OPENING, box("Tips", TIPS[0]))).untick("Tips", TIPS[0])
    assert history.then(paragraphs(OPENING, box("Tips", *TIPS[1:]))) == []
    told = history.then(paragraphs(OPENING, box("Law", CLAUSE), box("Tips", TIPS[0], SURCHARGE)))
    assert {CLAUSE, SURCHARGE} <= {*told} - {TIPS[0]}


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        ("a name", "Driver of the day: …"),
        ("a product", "Today's featured product is …"),
        ("one figure of two", "Bay … is free, and parking there costs 5 euros"),
        ("a note", TIPS[1]),
        ("a list's field", "… applicants"),
        ("a cell of CSV", "Hull, wind: …"),
    ],
)
def test_a_rule_is_named_by_the_pages_own_words(shape, name):
    body = SHAPES[shape].body
    (lesson,) = History(body(0), SHAPES[shape].type).ignore(body(1)).lessons
    assert (lesson.rule.name, parse_rule(str(lesson.rule))) == (name, lesson.rule)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"unit": "line"}, "'unit' cannot be"),
        ({"edits": ""}, "has no 'edits'"),
        ({"text": [[]]}, "'text' cannot be"),
        ({"around": ["a"]}, "'around' cannot be"),
        ({"where": "p"}, "no key 'where'"),
        ({"name": "\ud800"}, "must be JSON"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(change, said):
    with pytest.raises(UsageError, match=said):
        parse_rule(json.dumps({"name": "a", "unit": "block", "edits": "any"} | change))
