import gzip
from dataclasses import replace

import pytest

from watcher.model.content import Snapshot
from watcher.model.pages import Page
from watcher.model.watch import Limits, Watch
from watcher.reading import read_snapshot, reading_key, same_bytes

URL = "https://norrow.example/kettle"
PAGE = (
    '<html><meta name="stock" content="{0}"><h1>Kettle</h1><p>In the shop</p>'
    '<script type="application/ld+json">'
    '{{"@type": "Product", "name": "Kettle", "offers": {{"price": "{0}", "priceCurrency": "EUR"}}}}</script>'
)


def snapshot(number, markup=PAGE, content_type="text/html"):
    return Snapshot(URL, markup.format(number).encode(), content_type)


def checked(watch, first):
    reading = read_snapshot(watch, page := Page(1, 1, URL, URL), first, Limits())
    assert reading.version
    digests = {"body_digest": reading.body_digest, "markup_digest": reading.markup_digest}
    return replace(page, version=1, reading=reading_key(watch), **digests)


def test_the_same_bytes_are_not_read_again():
    page = checked(watch := Watch(URL), snapshot(10))
    assert same_bytes(watch, page, snapshot(10)).markup_digest == page.markup_digest
    assert same_bytes(watch, page, snapshot(11)) is None
    assert same_bytes(watch, page, replace(snapshot(10), url=f"{URL}/")) is None
    assert same_bytes(replace(watch, select=("p",)), page, snapshot(10)) is None


@pytest.mark.parametrize("options", [{}, {"kind": "site"}, {"ignore": ("shop",)}])
def test_a_page_whose_tokens_differ_is_not_parsed(options):
    page = checked(watch := Watch(URL, **options), snapshot(10))
    reading = read_snapshot(watch, page, snapshot(11), Limits())
    assert (reading.version, reading.error, reading.markup_digest) == (None, None, page.markup_digest)
    assert reading.body_digest != page.body_digest
    edited = read_snapshot(watch, page, snapshot(11, PAGE.replace("In the shop", "Sold out")), Limits())
    assert "Sold out" in edited.version.text


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "price"},
        {"select": ("meta[name=stock]",)},
        {"exclude": ("meta[content='10'] ~ p, html:has(meta[content='10']) p",)},
        {"kind": "site", "form": "form"},
    ],
)
def test_a_watch_that_may_look_at_scripts_or_fields_reads_the_page(options):
    page = checked(watch := Watch(URL, **options), snapshot(10))
    assert read_snapshot(watch, page, snapshot(11), Limits()).version


@pytest.mark.parametrize(
    ("markup", "content_type"),
    [
        ("Our page has <script>{}</script> in it.", "text/plain"),
        ('{{"code": "<script>{}</script>"}}', "text/html"),
        ('<?xml version="1.0"?><films><script>{}</script></films>', "application/xml"),
    ],
)
def test_only_html_has_a_gist(markup, content_type):
    page = checked(watch := Watch(URL), snapshot(10, markup, content_type))
    assert "11" in read_snapshot(watch, page, snapshot(11, markup, content_type), Limits()).version.text


def test_a_packed_page_is_read():
    packed = Snapshot(URL, gzip.compress(snapshot(10).body), "text/html")
    assert checked(Watch(URL), packed).markup_digest is None


def test_new_rules_and_limits_outrank_an_equal_markup_digest():
    page = checked(watch := Watch(URL), snapshot(10))
    assert read_snapshot(replace(watch, ignore=("shop",)), page, snapshot(11), Limits()).version
    assert "max_html_mb" in str(read_snapshot(watch, page, snapshot(11), Limits(max_html_mb=0.0001)).error)
