import json

import feedparser
import pytest

from tests.support.offline import URL
from tests.support.site import page, terms
from tests.web.pages import shop

SHOP = "https://example.com/kettle"


def walk(web, path):
    items, address = [], f"/api/v1{path}"
    while address:
        listing = web.http.get(address).json()
        items, address = items + listing["items"], listing["next"]
    return items


@pytest.fixture
def history(watcher, offline):
    watcher.configure({"url": URL, "name": "Terms", "tags": ["legal"]}, {"url": SHOP, "kind": "price"})
    for days in (30, 14, 7, 3):
        offline.check(terms(days))
    for price in ("29.00", "24.00"):
        offline.check(shop(price), SHOP)


def test_a_watch_from_start_to_end(each_database, web):
    secret = "https://hooks.example.com/s3cret"
    made = web.api("/watches", "POST", 201, url="example.com/terms", tags=["a"], every="6h", notify=[secret])
    assert (made["url"], made["state"], made["page"]["result"]) == (URL, "active", None)
    assert made["options"]["notify"] == ["https://hooks.example.com/…"]
    assert web.api("/watches", "POST", 200, url=URL, paused=True) == made

    changed = web.api("/watches/1", "PATCH", **made["options"] | {"every": None, "name": "T", "paused": True})
    assert (changed["name"], changed["state"], "every" in changed["options"]) == ("T", "paused", False)
    assert changed["options"]["notify"] == made["options"]["notify"]
    assert "paused" in web.api("/watches/1/check", "POST", 400)["detail"]

    web.api("/watches/1", "DELETE", 204)
    assert walk(web, "/watches") == []
    assert web.api("/watches/1", "PATCH", paused=False, muted=True)["muted"] is True
    assert web.api("/watches/1/check", "POST", 202)["state"] == "active"


def test_lists_page_without_gaps_or_repeats(each_database, web, history):
    assert [watch["url"] for watch in walk(web, "/watches?limit=1")] == [URL, SHOP]
    assert [watch["url"] for watch in walk(web, "/watches?kind=price")] == [SHOP]
    assert [page["version"] for page in walk(web, "/watches/1/pages")] == [4]
    assert [version["number"] for version in walk(web, "/pages/1/versions?limit=3")] == [1, 2, 3, 4]
    assert [price["price"] for price in walk(web, "/prices?history=true&limit=1")] == ["29.00", "24.00"]
    assert [(price["name"], price["price"]) for price in walk(web, "/prices?watch=2")] == [
        ("Kettle", "24.00")
    ]
    for query, numbers in {
        "": [4, 3, 2, 1],
        "after=1": [2, 3, 4],
        "tag=legal": [3, 2, 1],
        "watch=2&unread=true": [4],
        "type=price.changed&type=page.added": [4],
        "since=2000-01-01&before=3": [2, 1],
        "since=2999-01-01T00:00:00Z": [],
    }.items():
        assert [event["number"] for event in walk(web, f"/events?limit=2&{query}")] == numbers, query


def test_events_and_versions_hold_their_edits(web, history, offline):
    alerted = offline.events()[0].as_json()
    event = web.api(f"/events/{alerted['id']}")
    assert event == event | alerted | {"edits": [edit | {"ignored": None} for edit in alerted["edits"]]}
    assert (event["since_version"], event["version"]) == (1, 2)
    assert "within 14 days" in web.api("/pages/1/versions/2")["text"]
    assert web.api("/pages/2/versions/1")["offers"][0]["price"] == "29.00"
    (edit,) = web.api("/pages/1/compare/1/4")["edits"]
    assert (edit["before"], edit["after"]) == (
        "Payment is due within 30 days.",
        "Payment is due within 3 days.",
    )


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "said"),
    [
        ("POST", "/watches", {"name": "x"}, 400, "Give the address"),
        ("POST", "/watches", {"url": URL, "evry": "1d"}, 400, "the nearest valid key is 'every'"),
        ("POST", "/watches", {"url": URL, "public_only": False}, 400, "unknown key"),
        ("POST", "/watches", {"url": {"a": 1}}, 400, "url"),
        ("POST", "/watches", {"url": f"{URL}2", "name": "a\0b"}, 400, "null character"),
        ("POST", "/watches", {"url": f"{URL}2", "ignore": ["\ud800"]}, 400, "Unicode"),
        ("PATCH", "/watches/1", {"name": "x"}, 400, "Change it there"),
        ("DELETE", "/watches/1", None, 400, "Take it out of that file"),
        ("GET", "/watches/7", None, 404, "no watch 7"),
        ("GET", "/watches/99999999999999999999", None, 422, "less than"),
        ("GET", "/events?limit=0", None, 422, "limit"),
        ("GET", "/events?since=0001-01-01&tag=%00", None, 400, "null character"),
        ("GET", "/pages/1/versions/9", None, 404, "no version 9"),
    ],
)
def test_bad_requests_name_their_fault(watcher, web, offline, method, path, body, status, said):
    watcher.configure(URL)
    offline.check(terms())
    headers = {"Content-Type": "application/json"}
    reply = web.http.request(method, f"/api/v1{path}", content=body and json.dumps(body), headers=headers)
    assert (reply.status_code, said in reply.text) == (status, True), reply.text


def test_openapi_describes_the_api_and_its_token(web):
    described = web.http.get("/openapi.json").json()
    assert described["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert {"url", "select", "paused"} <= described["components"]["schemas"]["WatchIn"]["properties"].keys()
    for path in ("watches", "events", "prices", "pages/{page_id}/versions"):
        operation = described["paths"][f"/api/v1/{path}"]["get"]
        assert operation["security"] == [{"token": []}]
        assert {"limit", "after"} <= {parameter["name"] for parameter in operation["parameters"]}


def test_the_feed_reads_in_a_feed_reader(watcher, web, history, offline):
    def read(query=""):
        feed = feedparser.parse(web.http.get(f"/feed.atom{query}").content)
        assert (feed.version, feed.bozo) == ("atom10", False)
        return feed.entries

    assert len(read()) == 4
    assert read("?tag=none%01") == []
    newest = read("?tag=legal")[0]
    assert (newest.title, newest.tags[0].term) == ("Terms: Payment: 7 → 3 days", "legal")
    assert "within <del>7</del><ins>3</ins> days" in newest.content[0].value
    assert web.open(newest.link).texts("h1") == ["Payment: 7 → 3 days"]

    watcher.configure(URL, web_url="https://watcher.example")
    offline.check(page("<h2>Payment</h2><p>We invoice on dispatch. Write &lt;b&gt;paid&lt;/b&gt; on it.</p>"))
    assert read()[0].link.startswith("https://watcher.example/changes/")
    assert "&lt;b&gt;" in read()[0].content[0].value
