import resource
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.markup import PIECES
from watcher.documents.article import read_article
from watcher.documents.classifier.model import load_model
from watcher.documents.html.read import read_html
from watcher.documents.writing import as_text
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

URL = "https://norrow.example/"
BYTES = st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=4)
CHARSETS = st.sampled_from(["", "utf-8", "utf-16", "gbk", "shift_jis", "iso-2022-jp", "hex", "\x00", "é"])


def read(markup):
    return read_html(Snapshot(URL, markup.encode()), Watch(URL), Limits())


@settings(max_examples=3 * settings().max_examples)
@given(st.lists(BYTES, max_size=30).map(b"".join), CHARSETS)
def test_any_bytes_are_read_or_fail_with_our_error(body, charset):
    with suppress(PageError):
        version = read_html(Snapshot(URL, body, f"text/html; charset={charset}"), Watch(URL), Limits())
        assert all(block.text == block.text.strip() != "" for block in version.blocks)
        blocks = read_article(version, load_model()).blocks
        assert bool(as_text(blocks).encode()) == bool(blocks)


@pytest.mark.parametrize(
    "opening", ["<div hidden>", "<table><tr><td>", "<h2><div>", "<ul><li>", "<a href=a><div>"]
)
def test_structures_nested_past_any_use_keep_their_text(opening):
    text = "The fare for one adult on the morning ferry is 4.50."
    assert [block.text for block in read(f"{opening * 300}{text}").blocks] == [text]


def test_a_tag_with_endless_attributes_is_refused():
    with pytest.raises(PageError, match="more than 5,000 attributes"):
        read(f"<p {' '.join(f'a{number}' for number in range(40_000))}>Fare")


def test_a_long_tag_is_not():
    assert read(f'<img src="data:{"A" * 300_000}"><p>Fare').text == "Fare"


CAPPED = """
from watcher.documents.html.read import read_html
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

for markup in (
    "<b>" * 400_000,
    "<p>" + "a" * 17_000_000,
    "<p " + " ".join(f"a{number}='>'" for number in range(400_000)) + ">",
    "<p>" + "word " * 1_000_000,
    "<p>a" + "\\u0301\\u0316" * 300_000,
    "<table><tr><td>" * 600 + "<i></i>" * 100_000 + "a",
    "<div hidden>" * 1900 + "a<br>" * 50_000 + "<b>" * 90,
):
    try:
        print(len(read_html(Snapshot("", markup.encode()), Watch(""), Limits()).blocks))
    except PageError as error:
        print(str(error).split()[-1])
"""


def test_limits_hold_under_a_cap_on_memory_and_processor_time():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (700 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # some of these once took minutes

    said = subprocess.check_output([sys.executable, "-c", CAPPED], preexec_fn=cap, text=True)
    assert said.split() == ["(max_nesting)", "(max_html_mb)", "attributes", "1", "1", "1", "50000"]
