"""Inputs with which benchmarks/fuzz.py or a user's habits once broke a parser."""

import pytest
from pybloom_live import BloomFilter

from watcher import times
from watcher.documents.formats.jsonpaths import validate_jsonpath
from watcher.errors import PageError, UsageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import read
from watcher.sites.url_sets import filter_bytes, read_url_set

URL = "https://example.com/prices.csv"


def prices(csv):
    watch = Watch(URL, kind="price", feed={"fields": {"name": "name", "price": "price"}})
    return [
        str(offer.price) for offer in read(Snapshot(URL, csv.encode(), "text/csv"), watch, Limits()).offers
    ]


def test_a_duration_of_endless_digits_is_refused():
    with pytest.raises(UsageError, match="is not a duration"):
        times.seconds("9" * 1_000_000)


def test_a_price_of_endless_digits_costs_only_its_row():
    endless = "".join(f"Tea {n},{'1299.90' * 18_000}\n" for n in range(3))
    assert prices(f"name,price\nMilk,0.90\n{endless}") == ["0.90"]


@pytest.mark.parametrize("path", ["$.a[?@.b > 1e999]", "$.a[?@.b =~ /*/]"])
def test_a_json_path_with_a_bad_literal_is_refused(path):
    with pytest.raises(UsageError, match="is not valid JSONPath"):
        validate_jsonpath(path)


def test_a_page_that_is_cut_in_a_meta_tag_is_read():
    assert read(Snapshot(URL, b"<p>Tea</p><meta", "text/html"), Watch(URL), Limits()).text == "Tea"


def test_a_calendar_with_an_endless_time_zone_is_refused():
    start = f"DTSTART;TZID={'Europe/' * 2000}Berlin:20270105T090000"
    text = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{start}\nEND:VEVENT\nEND:VCALENDAR"
    with pytest.raises(PageError, match="the calendar is malformed"):
        read(Snapshot(URL, text.encode()), Watch(URL), Limits())


def test_a_table_without_rows_does_not_blame_the_mapping():
    with pytest.raises(PageError, match=r"the feed has no records$"):
        prices("name,price\n")


def test_a_filter_that_counts_more_than_it_can_hold_is_refused(tmp_path):
    bloom, path = BloomFilter(4), tmp_path / "seen.bloom"
    bloom.count = 2**63
    path.write_bytes(filter_bytes(bloom))
    with pytest.raises(UsageError, match="Nor is it a whole pybloom-live filter"):
        read_url_set(path)
