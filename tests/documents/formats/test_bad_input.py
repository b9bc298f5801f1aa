"""Whatever the bytes, reading ends in a version or in a reason."""

import gzip
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.documents import HTML, cards, json_ld, offer, pdf, shop, version_of, zipped
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.watch import Limits

SMALL = Limits(max_body_mb=1, max_values=1000)
BOMB = b"0" * 20_000_000
FEED = {"record": "i", "key": ["id"], "fields": {"price": "p", "name": "{id} {../n}", "currency": "c"}}
PRICE = {"kind": "price"}
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)
SAMPLES = [
    (b'{"i": [{"id": 1, "p": 2.5e1, "c": "EUR", "price": [null, "\\u00e9"]}]}', [{}, PRICE, {"feed": FEED}]),
    (b'{"i": [{"id": 1, "p": 2}]}', [{"select": ["$.i[?@.p>1]"], "exclude": ["$..p"]}, {"key": ["p"]}]),
    (b'<?xml version="1.0"?><a xmlns:x="u"><i x:k="1"><id>1</id><p>$2</p></i></a>', [{}, {"feed": FEED}]),
    (
        b"<!DOCTYPE a [<!ENTITY e 'v'>]><a><b c='1'>&e;</b></a>",
        [{}, {"select": ["//b"], "exclude": ["//@c"]}],
    ),
    (b"<rss><channel><item><title>a &amp; b</title><link>/x</link></item></channel></rss>", [{}, PRICE]),
    (b'id,p,c,../n,price\n1,"2,5",EUR,x,3\n2,3,USD,y,4\n', [{}, PRICE, {"feed": FEED}, {"key": ["id"]}]),
    (pdf(["Tea $5.00", "Page 1"]), [{}, PRICE]),
    (zipped({"a.csv": "id,p\n1,2\n"}), [{}, {"feed": FEED}]),
    (gzip.compress(b'{"a": 1}', mtime=0), [{}]),
    (shop("<p>12<sup>99</sup> € <s>1.299,-</s></p>", json_ld([offer(1), offer("2")])).encode(), [PRICE]),
    (shop(cards({"A": "$1", "B": "2 kr"}) + "<table><tr><td>C<td>£3<tr><td>D<td>4k").encode(), [PRICE]),
]
PIECES = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b"<",
    b">",
    b"[",
    b"{",
    b"}",
    b",",
    b".",
    b"\n",
    b"9" * 30,
    b"e999999",
    "٣²".encode(),
]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from(["Product", "Offer", "1.299", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["@type", "@id", "offers", "price", "name", "hasVariant", "id"]), inner
        )
    ),
    max_leaves=12,
)


@settings(max_examples=4 * settings().max_examples)
@given(st.sampled_from(SAMPLES), st.data())
def test_damaged_files_raise_only_our_errors(sample, data):
    body, rules = sample
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(body)))
        body = body[:at] + data.draw(st.sampled_from(PIECES)) + body[at + data.draw(st.integers(0, 4)) :]
    type = data.draw(st.sampled_from([None, HTML, "text/csv", "application/json", "text/xml"]))
    with suppress(PageError):
        assert version_of(body, type, **data.draw(st.sampled_from(rules))).fingerprint


@given(JSON)
def test_any_json_is_read_and_any_json_ld_is_survived(value):
    assert version_of(json.dumps(value), "application/json").format == "json"
    with suppress(PageError):
        found = version_of(shop("", json_ld(value)), HTML, kind="price").offers
        assert all(each.unavailable or each.price > 0 for each in found)


@pytest.mark.parametrize(
    ("body", "type", "format"),
    [
        (b"%PDF-1.4 ", "text/html", "pdf"),
        (b'{"a": 1}', "text/plain", "json"),
        (b"[INFO] started", "text/plain", "text"),
        (b"<rss><channel/></rss>", "text/html", "feed"),
        (b"<!doctype html><p>Hi", "application/json", "html"),
        (b"a,b\n1,2\n", "application/vnd.ms-excel", "csv"),
        (b"Dear all, hello\nWe are, as ever\n", None, "text"),
        (b"\x89PNG\r\n\x1a\n", "text/html", "binary"),
        (b"\x01\x02\x03", None, "binary"),
    ],
)
def test_first_bytes_win_over_the_header(body, type, format):
    assert sniff(body, type) == format


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: gzip.compress(BOMB, 1), "max_body_mb"),
        (lambda: zipped({"a.csv": BOMB}), "max_body_mb"),
        (lambda: pdf(BOMB), "max_body_mb"),
        (lambda: '{"a":' * 100_000, "max_nesting"),
        (lambda: json.dumps([0] * 1001), "max_values"),
        (lambda: "a,b\n" + "1,2\n" * 501, "max_values"),
        (lambda: "<r>" + "<i/>" * 1001 + "</r>", "max_values"),
        (lambda: "<r>" + "<i a='1' b = '2'/>" * 400 + "</r>", "max_values"),
        (lambda: pdf(b"BT /F 9 Tf " + b"(a) Tj " * 1001 + b"ET"), "max_values"),
        (lambda: "line\n" * 1001, "max_values"),
        (lambda: pdf(["Secret"], trailer=LOCK), "encrypted"),
        (lambda: pdf(b"0 0 9 9 re f"), "scanned"),
        (lambda: b"%PDF-1.4\nnonsense\n%%EOF", "malformed"),
        (lambda: zipped({"a.csv": "a"}).replace(b"\x14\0\0\0\x08", b"\x14\0\x01\0\x08"), "encrypted"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_read_says_why_and_takes_little_memory(make, reason):
    body = make()
    with suppress(PageError):
        version_of(body, None, SMALL)  # imports are not what is measured
    tracemalloc.start()
    try:
        with pytest.raises(PageError, match=reason):
            version_of(body, None, SMALL)
        assert tracemalloc.get_traced_memory()[1] < len(BOMB) / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("start", "end"), [("<r>", "</r>"), ('{"r":', "}")])
def test_nesting_up_to_the_limit_is_read(start, end):
    assert version_of(start * 2000 + "7" + end * 2000).text == "7"
    with pytest.raises(PageError, match="max_nesting"):
        version_of(start * 2001 + "7" + end * 2001)


def test_a_feed_does_not_hoard_what_is_no_record():
    with pytest.raises(PageError, match="max_values"):
        version_of("<r>" + "<x/>" * 2000 + "</r>", None, SMALL, feed=FEED)


def test_an_archive_whose_size_cannot_be_bounded_is_not_opened():
    assert version_of(zipped({"a.csv": "a,b\n1,2\n"}, zipfile.ZIP_BZIP2)).format == "binary"


@pytest.mark.parametrize(
    "template", ["<r>&{};</r>", "<rss><channel><item><title>&{};</title></item></channel></rss>"]
)
def test_entities_are_never_expanded_or_fetched(site, tmp_path, template):
    (tmp_path / "own.txt").write_text("content of the file")
    laughs = "".join(f'<!ENTITY l{n + 1} "{f"&l{n};" * 10}">' for n in range(9))
    outside = f'<!ENTITY file SYSTEM "{(tmp_path / "own.txt").as_uri()}"><!ENTITY web SYSTEM "{site.url()}">'
    for name in ("l9", "file", "web"):
        doctype = f'<!DOCTYPE r SYSTEM "{site.url()}" [<!ENTITY l0 "ha">{laughs}{outside}]>'
        with suppress(PageError):
            text = version_of(doctype + template.format(name), "text/xml").text
            assert "haha" not in text
            assert "content of the file" not in text
    assert site.hits == []
