"""`quiet` and `matters` take what `select` takes for a data file."""

import pytest

from tests.diff.pages import edits
from tests.noise.shapes import CSV, JSON, XML
from watcher.config.options import validate

RECORDS = '{"a": %d, "ports": [{"id": "hull", "wind": %d}, {"id": "goole", "wind": %d}]}'
PORTS = '<ports a="%d"><port id="hull"><wind>%d</wind></port><port id="goole"><wind>%d</wind></port></ports>'
FEED = (
    '<rss version="2.0"><channel><item><guid>a</guid><title>Bay %d</title>'
    "<description>Wind %d</description></item>"
    "<item><guid>b</guid><title>Bay %d</title></item></channel></rss>"
)


def counting(text, type, **options):
    valid = {key: tuple(value) for key, value in validate(options, "").items()}
    found = edits(text % (1, 2, 3), text % (4, 5, 6), type, noise="off", **valid)
    return sorted(edit.after for edit in found if not edit.ignored)


@pytest.mark.parametrize(
    ("text", "type", "selector", "told"),
    [
        (RECORDS, JSON, "$.a", ["5", "6"]),
        (RECORDS, JSON, "$..wind", ["4"]),
        (RECORDS, JSON, "$.ports[0].wind", ["4", "6"]),
        (RECORDS, JSON, "$.ports[?(@.id == 'goole')]", ["4", "5"]),
        (RECORDS, JSON, "$..id", ["4", "5", "6"]),
        (RECORDS, JSON, ".wind", ["4", "5", "6"]),
        ('[{"a": %d, "b": 0}, {"a": %d, "b": %d}]', JSON, "$[*].a", ["a: 5, b: 6"]),
        (PORTS, XML, "//port[@id='hull']/wind", ["4", "6"]),
        (PORTS, XML, "wind", ["4"]),
        (PORTS, XML, "/ports/@a", ["5", "6"]),
        (FEED, "application/rss+xml", "description", ["Bay 4. Wind 5", "Bay 6"]),
        (FEED, "application/rss+xml", "title", ["Bay 4. Wind 5"]),
        ("port,tide,wind\nHull,%d,%d\nGoole,0,%d\n", CSV, "Wind", ["4"]),
    ],
)
def test_quiet(text, type, selector, told):
    assert counting(text, type, quiet=[selector]) == told


def test_matters_wins():
    assert counting(RECORDS, JSON, quiet=["$.ports", "$.a"], matters=["$.ports[1].wind"]) == ["6"]
