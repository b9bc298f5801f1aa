"""What keeps a check cheap, counted and not timed."""

import gc
import subprocess
import sys

import pytest
from lxml.etree import _Element as Element

from tests.diff.pages import edits, page
from watcher.check.reader_process import is_heavy
from watcher.model.content import Snapshot
from watcher.model.watch import MEGABYTE


@pytest.mark.parametrize(
    ("start", "megabytes", "end", "content_type", "heavy"),
    [
        (b"<script>", 5, b"</script>", "text/html", False),
        (b'<img src="data:,', 5, b'">', "text/html", False),
        (b"<p>", 5, b"</p>", "text/html", True),
        (b"<script>", 9, b"</script>", "text/html", True),
        (b"<script>", 5, b"</script>", "application/xml", True),
    ],
)
def test_a_large_page_is_heavy_by_its_text(start, megabytes, end, content_type, heavy):
    root = b"<!doctype html><html>" if content_type == "text/html" else b'<?xml version="1.0"?><plays>'
    body = root + b"<p>A line</p>" * 20 + start + b"x" * megabytes * MEGABYTE + end
    assert is_heavy(Snapshot("https://example.com/", body, content_type)) == heavy


def test_a_comparison_frees_its_trees_without_the_collector():
    def jobs(count):
        return page("".join(f'<li><a href="/jobs/{n}">Gardener, grade {n}</a></li>' for n in range(count)))

    def elements():
        return sum(isinstance(each, Element) for each in gc.get_objects())

    gc.disable()
    try:
        before = elements()
        assert [edit.title for edit in edits(jobs(5), jobs(6))] == ["Gardener, grade 5"]
        assert elements() <= before
    finally:
        gc.enable()


def test_checking_starts_without_the_judge_or_the_history():
    code = "import sys, watcher.cli.check, watcher.crawl, watcher.check.runs; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "watcher.check.steps" in loaded
    assert not loaded & {"watcher.noise.judge", "watcher.history.past", "watcher.api.whole", "numpy"}


@pytest.mark.parametrize(("line", "is_loaded"), [("example.com/terms", False), ("example.com,Terms", True)])
def test_only_a_list_with_a_delimiter_loads_the_sniffer(line, is_loaded):
    code = f"import sys, watcher.config.rows as r; r.text_rows({line!r}, 'list'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert ("clevercsv" in loaded) == is_loaded
