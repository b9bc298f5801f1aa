import pytest

from watcher.diff.items import as_edits, diff_fields, diff_items
from watcher.documents.items import as_snapshot, fingerprint, item_of
from watcher.model.items import Item

LONG = "We weld bridges and cranes in our own yard, and have done so for many years. " * 4


def job(key="1", ignored=(), **fields):
    return Item(key, f"Welder {key}", f"https://norrow.example/{key}", fields, ignored)


def test_items_are_matched_by_key_whatever_their_order():
    old = [job(str(n), pay=n) for n in range(5000)]
    new = [job("new"), *old[:0:-1]]
    new[1] = job("4999", pay=1)
    assert [(e.op, e.section, e.before, e.after, e.link) for e in as_edits(diff_items(old, new))] == [
        ("added", None, None, "Welder new", "https://norrow.example/new"),
        ("changed", "Welder 4999 › pay", "4999", "1", "https://norrow.example/4999"),
        ("removed", None, "Welder 0", None, "https://norrow.example/0"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, []),
        ({"a": " x\n", "b": None}, {"a": "x", "c": []}, []),
        ({}, {"pay": 0}, [("added", "pay", None, "0")]),
        ({"pay": {"min": 1, "max": 2}}, {"pay": {"min": 1, "max": 3}}, [("changed", "pay.max", "2", "3")]),
        ({"tags": ["a", "b"]}, {"tags": ["c", "a", "b"]}, [("added", "tags", None, "c")]),
        ({"tags": ["a", "b"]}, {"tags": ["b", "a"]}, []),
        ({"score": [2, 1]}, {"score": [1, 2]}, [("moved", "score", "2, 1", "1, 2")]),
        (
            {"text": f"{LONG}Apply by May."},
            {"text": f"{LONG}Apply by June."},
            [("changed", "text", "Apply by May.", "Apply by June.")],
        ),
    ],
)
def test_the_edits_that_count_in_a_field(old, new, edits):
    found = diff_fields(job(**old), job(**new))
    assert [(e.op, e.section, e.before, e.after) for e in found if not e.ignored] == edits


def test_an_ignored_field_is_stored_and_never_counts():
    old, new = (job(ignored=("at", "meta.id"), at=n, meta={"id": n, "lang": "en"}) for n in (1, 2))
    assert (fingerprint(old), diff_fields(old, new)) == (fingerprint(new), ())
    assert item_of(as_snapshot(new, new.link)) == new
    assert diff_fields(job(at=1), job(ignored=("at",), at=2)) == (), "nor does beginning to ignore it"
