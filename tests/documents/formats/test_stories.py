"""What is told of documents other than HTML."""

import gzip
import json
import textwrap
from functools import partial

import pytest

from tests.support.documents import checker, counted, pdf, zipped

JSON, XML, CSV, TEXT = "application/json", "application/xml", "text/csv", "text/plain"
TERMS = (
    "We invoice on the day of dispatch. Payment is due within 30 days. Late payments carry interest at the "
    "statutory rate. Goods remain our property until they are paid for in full. Disputes go to arbitration."
)


@pytest.fixture
def watch(watcher, offline):
    return partial(checker, watcher, offline)


def rss(*items, built="01"):
    entries = "".join(
        f"<item><guid>{guid}</guid><title>{title}</title><link>https://example.com/{guid}</link>"
        f"<pubDate>{built} Jan 2027 00:00:00 GMT</pubDate></item>"
        for guid, title in items
    )
    head = f"<title>News</title><lastBuildDate>{built} Jan 2027</lastBuildDate>"
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{head}{entries}</channel></rss>'


def atom(text, updated="01"):
    return f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>a</id><title>Hours</title>
<updated>2027-01-{updated}T00:00:00Z</updated><content type="html">{text}</content></entry></feed>"""


def printed(text, width, lines_a_page=40):
    lines = textwrap.wrap(text, width)
    pages = [lines[n : n + lines_a_page] for n in range(0, len(lines), lines_a_page)]
    return pdf(*([*page, f"Page {n} of {len(pages)}"] for n, page in enumerate(pages, 1)))


SAME = {
    "key order": (JSON, '{"a": 1, "b": {"c": 2, "d": 3}}', '\ufeff{"b":{"d":3,"c":2},\n"a":1}'),
    "spelling": (JSON, '{"a": 4.50, "b": "é"}', '{"a": 45e-1, "b": "\\u00e9"}'),
    "record order": (
        JSON,
        '[{"id": 1, "n": 5}, {"id": 2, "n": 8}]',
        '[{"id": 2, "n": 8}, {"id": 1, "n": 5}]',
    ),
    "json lines": (None, '{"id": 1}\n{"id": 2}\n', '{"id": 2}\n{"id": 1}\n'),
    "xml layout": (
        XML,
        '<a x="1" y="2"><b>t</b></a>',
        "<a y='2' x='1'>\n <!-- 9 --><b><![CDATA[t]]></b>\n</a>",
    ),
    "xml prefixes": (XML, '<p:a xmlns:p="u"><p:b>1</p:b></p:a>', '<a xmlns="u"><b>1</b></a>'),
    "xml records": (XML, '<a><b id="1"/><b id="2"/></a>', '<a><b id="2"/><b id="1"/></a>'),
    "feed dates": (XML, rss((1, "Alpha"), (2, "Beta")), rss((2, "Beta"), (1, "Alpha"), built="02")),
    "entry rolls off": (XML, rss((2, "Beta"), (1, "Alpha")), rss((2, "Beta"))),
    "entry markup": (None, atom("Open at &lt;b>9&lt;/b>."), atom("&lt;p>Open at 9.&lt;/p>", "02")),
    "csv dialect": (CSV, "id,name\n1,Tea\n2,Jam\n", 'name;id\r\n"Jam";2\r\n\r\nTea;1'),
    "line ends": (TEXT, "One.\nTwo.\n", "One.  \r\nTwo."),
    "reflow": (None, printed(TERMS, 90), printed(TERMS, 38, 3)),
    "hyphenation": (
        None,
        pdf(["Disputes go to arbitration now."]),
        pdf(["Disputes go to arbi-", "tration now."]),
    ),
    "gzip time": (None, gzip.compress(b'{"a": 1}', mtime=1), gzip.compress(b'{"a": 1}', mtime=2)),
}
CHANGED = {
    "nested value": (JSON, '{"a": {"b": 1}}', '{"a": {"b": 2}}', ("changed", "1", "2")),
    "type": (JSON, '{"a": 1}', '{"a": "1"}', ("changed", "1", '"1"')),
    "null": (JSON, '{"a": false}', '{"a": null}', ("changed", "false", "null")),
    "long id": (
        JSON,
        '{"a": 9007199254740993}',
        '{"a": 9007199254740992}',
        ("changed", "9007199254740993", "9007199254740992"),
    ),
    "new key": (JSON, '{"a": 1}', '{"a": 1, "b": "x"}', ("added", None, "x")),
    "list item": (JSON, '{"t": ["a", "b"]}', '{"t": ["a", "b", "c"]}', ("added", None, "c")),
    "new record": (
        JSON,
        '[{"id": 2, "n": 5}]',
        '[{"id": 1, "n": 7}, {"id": 2, "n": 5}]',
        ("added", None, "id: 1; n: 7"),
    ),
    "last record": (JSON, '{"jobs": [{"id": 2, "n": 5}]}', '{"jobs": []}', ("removed", "id: 2; n: 5", None)),
    "count": (JSON, '{"views": 12}', '{"views": 13}', ("changed", "12", "13")),
    "wrong header": ("text/html", '{"a": 1, "b": 2}', '{"b": 3, "a": 1}', ("changed", "2", "3")),
    "attribute": (XML, '<app v="1.4"/>', '<app v="1.5"/>', ("changed", "1.4", "1.5")),
    "element": (XML, "<a><b>1</b><c>2</c></a>", "<a><c>2</c><b>3</b></a>", ("changed", "1", "3")),
    "twin": (XML, "<a><b>x</b></a>", "<a><b>x</b><b>y</b></a>", ("added", None, "y")),
    "twin goes": (XML, '<a><b c="x"/><b c="y"/></a>', '<a><b c="y"/></a>', ("removed", "@c: x", None)),
    "twin record": (
        XML,
        "<a><b><title>x</title><n>1</n></b></a>",
        "<a><b><title>y</title><n>2</n></b><b><title>x</title><n>1</n></b></a>",
        ("added", None, "n: 2; title: y"),
    ),
    "new entry": (
        XML,
        rss((2, "Beta"), (1, "Alpha")),
        rss((3, "Gamma"), (2, "Beta")),
        ("added", None, "Gamma"),
    ),
    "first entry": (XML, rss(), rss((1, "Alpha")), ("added", None, "Alpha")),
    "edited entry": (
        None,
        atom("Open at 9."),
        atom("Open at 10."),
        ("changed", "Hours. Open at 9.", "Hours. Open at 10."),
    ),
    "cell": (CSV, "item;cost\ntea;5\njam;9\n", "item;cost\njam;9\ntea;6\n", ("changed", "5", "6")),
    "emptied cell": (CSV, "id,a,b\n1,x,y\n2,z,w\n", "id,a,b\n1,,y\n2,z,w\n", ("removed", "x", None)),
    "row": (CSV, "id,n\n1,5\n2,8\n", "id,n\n2,8\n", ("removed", "id: 1; n: 5", None)),
    "line": (
        TEXT,
        "Version 1.4\nStable\n",
        "Version 1.5\nStable\n",
        ("changed", "Version 1.4", "Version 1.5"),
    ),
    "zipped": (
        None,
        zipped({"a.csv": "id,n\n1,5\n"}),
        zipped({"b.csv": "id,n\n1,6\n"}),
        ("changed", "5", "6"),
    ),
    "pdf sentence": (
        None,
        printed(TERMS, 90),
        printed(TERMS.replace("30", "14"), 38, 3),
        ("changed", "Payment is due within 30 days.", "Payment is due within 14 days."),
    ),
}


@pytest.mark.parametrize(("type", "old", "new"), SAME.values(), ids=SAME)
def test_no_news(watch, type, old, new):
    check = watch(type)
    assert check(old)["result"] == "new"
    line = check(new)
    assert (line["result"] in ("unchanged", "minor"), line["events"]) == (True, [])


@pytest.mark.parametrize(("type", "old", "new", "edit"), CHANGED.values(), ids=CHANGED)
def test_one_edit(watch, type, old, new, edit):
    check = watch(type)
    check(old)
    line = check(new)
    assert (line["result"], counted(line)) == ("changed", [edit])


@pytest.mark.parametrize(
    ("type", "rules", "template", "section"),
    [
        (JSON, {"select": "$.rate"}, '{"rate": %d, "served": %d}', "rate"),
        (JSON, {"exclude": "$..served"}, '{"a": {"rate": %d, "served": %d}}', "a.rate"),
        (JSON, {"select": "$[?@.id=='b'].n"}, '[{"id": "b", "n": %d}, {"id": "a", "n": %d}]', "n"),
        (XML, {"select": "//rate"}, '<a xmlns="u"><rate>%d</rate><served>%d</served></a>', "rate"),
        (XML, {"exclude": "//@served"}, '<a rate="%d" served="%d"/>', "rate"),
        (CSV, {"key": "town", "exclude": "served"}, "rate,town,served\n%d,Oslo,%d\n7,Rome,1\n", "Oslo"),
    ],
)
def test_rules(watch, type, rules, template, section):
    check = watch(type, **rules)
    check(template % (4, 1))
    assert check(template % (4, 2))["result"] == "unchanged"
    (edit,) = check(template % (5, 3))["edits"]
    assert (edit["before"], edit["after"], section in edit["section"]) == ("4", "5", True)


def test_values_that_swap_records(watch):
    check = watch(JSON)
    check(json.dumps([{"id": "a", "n": 1}, {"id": "b", "n": 2}]))
    edits = check(json.dumps([{"id": "a", "n": 2}, {"id": "b", "n": 1}]))["edits"]
    assert [(edit["section"], edit["after"]) for edit in edits] == [("a, n", "2"), ("b, n", "1")]


@pytest.mark.parametrize("type", [CSV, JSON])
def test_a_twin_leaves_the_other_records_their_keys(watch, type):
    def written(records):
        lines = "".join(f"{name},{town},7\n" for name, town in records)
        data = [{"name": name, "town": town} for name, town in records]
        return json.dumps(data) if type == JSON else f"name,town,n\n{lines}"

    records = [(letter, "Oslo") for letter in "abcdefghijkl"]
    check = watch(type)
    check(written(records))
    assert [op for op, _, _ in counted(check(written([*records, ("c", "Rome")])))] == ["added"]


def test_any_other_file_by_size_and_digest(watch):
    check = watch("image/png")
    check(b"\x89PNG\r\n\x1a\n\0one")
    assert ("changed", "12 bytes", "14 bytes") in counted(check(b"\x89PNG\r\n\x1a\n\0three"))
    assert check(b"\x89PNG\r\n\x1a\n\0seven")["result"] == "changed"


@pytest.mark.parametrize(
    ("type", "good", "bad"),
    [
        (JSON, '{"a": [1, 2]}', '{"a": [1, '),
        (JSON, '{"a": [1, 2]}', "<html><h1>502 Bad Gateway</h1></html>"),
        (JSON, '{"a": [1, 2]}', "Service Unavailable"),
        (JSON, '{"rates": {"EUR": 1, "USD": 2}, "base": "EUR"}', '{"error": "Too many requests"}'),
        (XML, rss((1, "Alpha"), (2, "Beta")), rss((1, "Alpha"), (2, "Beta"))[:-40]),
        (XML, rss((1, "Alpha")), "<html><body><p>Please sign in to read our news.</p></body></html>"),
        (CSV, 'id,n\n1,"a"\n2,"b"\n', 'id,n\n1,"a"\n2,"b'),
        (CSV, "id,n,m\n1,5,6\n2,7,8\n3,9,9\n", "id,n,m\n1,5,6\n2,7"),
        (None, printed(TERMS, 90), printed(TERMS, 90)[:400]),
    ],
    ids=range(9),
)
def test_a_broken_reply_leaves_the_baseline(watch, type, good, bad):
    check = watch(type)
    assert [check(body)["result"] for body in (good, bad, good)] == ["new", "failed", "unchanged"]
