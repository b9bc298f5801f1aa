import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.documents.text import make_version, normalise
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.model.watch import Limits, Watch


def version(*blocks, ignore=(), seconds=1.0):
    return make_version("", "text", blocks, Watch("", ignore=ignore), Limits(max_regex_seconds=seconds))


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (" a\xa0\n\tb\u2028c ", "a b c"),
        ("de\xadliv\u200bery \u200f", "delivery"),
        ("cafe\u0301", "caf\xe9"),
        ("\x1b[31mred", "[31mred"),
        ("می\u200cشود", "می\u200cشود"),
        ("10 m² ½", "10 m² ½"),
    ],
)
def test_normalise(raw, text):
    assert normalise(raw) == text


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


def test_ignored_text_leaves_text_labels_and_fingerprint():
    def batch(number):
        label = f"Batch K{number}"
        cell = Block(f"Tea {label} is in", "cell", (f"Stock {label}",), label)
        return version(cell, Block(label), ignore=(r"Batch K\d+",))

    assert batch(41).blocks == (Block("Tea is in", "cell", ("Stock",)),)
    assert batch(41).fingerprint == batch(42).fingerprint


def test_the_fingerprint_covers_labels_and_documents_but_not_links():
    blocks = [
        Block("5"),
        Block("5", column="May"),
        Block("5", row="May"),
        Block("5", documents=(("5", "a"),)),
    ]
    assert len({version(block).fingerprint for block in blocks}) == 4
    assert version(Block("5", link="a")).fingerprint == version(Block("5")).fingerprint


def test_a_runaway_expression_fails_the_page_by_its_limit():
    with pytest.raises(PageError, match="max_regex_seconds"):
        version(Block("a" * 60 + "!"), ignore=(r"(a|aa)+$",), seconds=0.02)
