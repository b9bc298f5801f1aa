from hypothesis import given
from hypothesis import strategies as st

from watcher.model.content import Block, Snapshot
from watcher.model.events import Edit
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.reading import read
from watcher.web.outline import outline

WATCH = Watch("https://example.com/", noise="off")
SENTENCES = [
    f"The {thing} must arrive by day {n}."
    for n, thing in enumerate(["crate", "pallet", "invoice", "van", "key"])
]
PAGES = st.lists(
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=6
)


def version(paragraphs):
    body = "".join(f"<p>{text}</p>" for text in paragraphs).encode()
    return read(Snapshot(WATCH.url, body, "text/html"), WATCH, Limits())


def test_a_removal_stands_where_it_stood():
    old, new = [Block("One. Two. Three."), Block("Four.")], [Block("One. Three."), Block("Four.")]
    (placed,), below = outline([Edit("removed", before="Two.")], old, new)
    assert (placed.lead, placed.trail.strip(), [line.text for line in below]) == (
        "One. ",
        "Three.",
        ["Four."],
    )


def test_a_paragraph_that_is_shown_in_part_says_so():
    old, new = ([Block("Long before. " * 30 + f"Pay in {days} days. Thanks.")] for days in (30, 14))
    (placed,), _ = outline([Edit("changed", before="Pay in 30 days.", after="Pay in 14 days.")], old, new)
    assert (placed.starts_inside, placed.ends_inside) == (True, False)


def test_a_repeated_text_is_found_where_it_changed():
    old, new = [Block(text) for text in ("14", "a", "30")], [Block(text) for text in ("14", "a", "14")]
    (placed,), below = outline([Edit("changed", before="30", after="14")], old, new)
    assert ([line.text for line in placed.above], below) == (["14", "a"], [])


def test_edits_need_no_text_around_them():
    (placed,), below = outline([Edit("added", after="New.")], (), ())
    assert (placed.edit.after, placed.above, placed.lead, below) == ("New.", [], "", [])


@given(PAGES, PAGES)
def test_no_edit_is_lost_and_no_text_either(before, after):
    old, new = version(before), version(after)
    edits = compare(old, new, WATCH)
    placed, below = outline(edits, old.blocks, new.blocks)
    assert [each.edit for each in placed] == [edit for edit in edits if not edit.ignored]
    shown = [line.text for line in below] + [edit.after or "" for edit in edits]
    shown += [
        text for each in placed for text in (each.lead, each.trail, *(line.text for line in each.above))
    ]
    assert set(new.text.split()) <= set(" ".join(shown).split())
