import pytest

from watcher.errors import UsageError
from watcher.importers.opml import read_outlines


def test_feeds_and_folders():
    text = """<?xml version="1.0" encoding="ISO-8859-1"?><opml><body>
    <outline text="Law"><outline text="Cafés & bars" xmlUrl="feed://example.com/rss?a=1&b=2"/></outline>
    <outline text="Again" category="/Food" xmlUrl="example.com/rss?a=1&amp;b=2"/>
    <outline text="An empty folder"/></body></opml>"""
    assert [job.options for job in read_outlines(text, "feeds.opml").jobs] == [
        {"url": "https://example.com/rss?a=1&b=2", "name": "Cafés & bars", "tags": ["Law", "Food"]}
    ]


@pytest.mark.parametrize(
    ("text", "says"), [("<opml><body>", "not well-formed"), ("<html/>", "holds no feed")]
)
def test_unreadable(text, says):
    with pytest.raises(UsageError, match=says):
        read_outlines(text, "feeds.opml")
