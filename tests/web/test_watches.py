import time
from decimal import Decimal

import pytest

from tests.support.offline import URL
from tests.support.servers import until
from tests.support.site import Reply, page, terms
from tests.web.pages import busy_terms, shop
from watcher.model.events import Notice
from watcher.model.offers import Observation, Offer
from watcher.model.watch import Watch
from watcher.noise.rules.rule import name_of
from watcher.store import hosts, outbox
from watcher.store.events import add_event
from watcher.store.watches import get_watch
from watcher.web.chart import chart

SECRET = "https://hooks.example.com/s3cret"


def test_the_list_shows_state_and_plain_errors(each_database, watcher, web, offline):
    gone = "https://example.com/gone"
    watcher.configure({"url": URL, "name": "Terms", "tags": ["legal"]}, gone)
    offline.check(terms(30))
    offline.check(terms(14))
    offline.check(Reply(status=404), gone)
    failing, fine = web.open("/watches").texts(".watches > li")
    assert "Failing The page is no longer at this address." in failing
    assert "Payment: 30 → 14 days" in fine
    assert "from watcher.toml" in fine
    assert "next check in 1 day" in fine
    assert web.follow("1 failing").texts(".lead") == ["example.com/gone"]
    for query in ("q=TERM", "tag=Legal", "q=example+terms&kind=page&state=active"):
        assert web.open(f"/watches?{query}").texts(".lead") == ["Terms"]
    assert "No watch fits" in web.open("/watches?q=%25").text


def test_check_now_pause_and_mute(watcher, web, offline, workspace):
    watcher.configure(URL)
    offline.check(terms(30))
    assert f"comes from the file {watcher.config}" in web.open("/watches/1").text
    assert "Edit" not in web.texts("main a")

    assert "No worker is running" in web.press("Check now").note
    assert offline.page().due_at <= time.time()

    assert web.press("Mute").texts(".badge") == ["Muted"]
    offline.check(terms(14))
    with workspace.database.read() as connection:
        assert outbox.count_queued(connection) == 0
    assert web.press("Unmute").texts(".timeline .lead") == ["Unread: Payment: 30 → 14 days"]

    assert web.press("Pause").texts(".badge") == ["Paused"]
    assert web.press("Resume").texts(".badge") == []


def test_editing_keeps_what_the_form_does_not_show(web):
    options = {"ignore": ["a\nb", " c "], "keep_days": 9, "notify": [SECRET], "tags": ["x"]}
    web.api("/watches", "POST", 201, url=URL, kind="price", below="5", currency="EUR", **options)
    assert "s3cret" not in web.open("/watches/1").follow("Edit").reply.text

    assert "every" in web.press("Save", 400, name="Terms", every="sometimes").note.lower()
    assert web.press("Save", every="6h", kind="page", tags="").texts("h1") == ["Terms"]
    with web.server.workspace.database.read() as connection:
        stored = get_watch(connection, 1).options
    kept = {name: options[name] for name in ("ignore", "keep_days", "notify")}
    assert stored == {"url": URL, "name": "Terms", "every": "6h", "kind": "page", "public_only": True, **kept}


def test_removing_can_be_undone(web):
    web.api("/watches", "POST", 201, url=URL)
    assert "Nothing is watched" in web.open("/watches/1/edit").press("Remove").text
    assert web.press("Undo").texts(".lead") == ["example.com/terms"]


def test_a_site_shows_its_pages_and_coverage(each_database, watcher, web, offline):
    seed = "https://example.com/"
    watcher.configure({"url": seed, "kind": "site"})
    offline.check(
        page('<p><a href="/terms">Terms</a> <a href="/old">Old</a> <a href="/new">New</a></p>'), seed
    )
    offline.check(terms(), URL)
    offline.check(Reply(status=404), f"{seed}old")
    covered = web.open("/watches/1").texts(".coverage")[0]
    assert "2 of 4 known pages fetched" in covered
    assert "1 broken" in covered
    assert web.follow("see why").texts(".lead") == ["/old"]
    assert web.press("Filter", q="term", state="").follow("/terms").texts("h1") == ["1 version"]


def test_a_new_page_shows_how_it_begins(watcher, web, offline, workspace):
    watcher.configure(URL)
    offline.check(busy_terms())
    with workspace.database.write() as connection:
        add_event(
            connection,
            Watch(URL),
            offline.page(),
            Notice("page.added", "New page: Terms"),
            1,
            since=None,
            notify=False,
        )
    lines = web.open("/").follow("New page").texts(".sheet .line")
    assert (lines[0], lines[-1]) == ("Doing business with Norrow", "The whole text")


def test_status_lists_the_workers_of_a_fleet(watcher, web, workspace, redis_server):
    workspace.redis_settings = {"REDIS_URL": redis_server.url}
    watcher.variables["WATCHER_REDIS_URL"] = redis_server.url
    watcher.start("run")
    until(lambda: "100%" in web.open("/status").texts("td"), "the worker shows")
    assert "watcher_running 1.0" in web.http.get("/metrics").text


def test_a_price_shows_a_chart(each_database, watcher, web, offline):
    watcher.configure({"url": URL, "kind": "price"})
    for each in (shop("29.00"), shop("19.00"), shop("24.00", "OutOfStock")):
        offline.check(each)
    web.open("/watches/1")
    assert web.texts(".price") == ["24.00 EUR Out of stock"]
    assert "lowest 19.00 EUR" in web.text
    assert [float(dot.get("cy")[:-1]) for dot in web.tree.cssselect("svg circle")] == [12, 88, 50]
    assert web.texts(".chart td.figure") == ["24.00 EUR", "19.00 EUR", "29.00 EUR"]
    assert web.open("/watches/1/offers?q=kett").follow("Kettle").texts(".price strong") == ["24.00 EUR"]
    assert "24.00 EUR" in web.open("/pages/1/versions/3").text


def test_products_by_shops(each_database, watcher, web, offline):
    assert "No product is known in two shops" in web.open("/prices").text
    shops = {"https://north.example/k": "29.00", "https://south.example/k": "19.00"}
    watcher.configure(*({"url": url, "kind": "price", "tags": ["<b>kettle"]} for url in shops))
    for url, price in shops.items():
        offline.check(shop(price), url)
    assert web.open("/prices").texts("tbody th, tbody td") == ["<b>kettle", "29.00 EUR", "lowest 19.00 EUR"]
    assert web.follow("19.00 EUR").texts(".price strong") == ["19.00 EUR"]


def test_a_chart_has_gaps_and_one_currency():
    def seen(time, price, currency="EUR", gone=False):
        return Observation(Offer("k", "Kettle", Decimal(price), currency), time, gone)

    drawn = chart([seen(0, 900, "SEK"), seen(10, 80), seen(20, 80, gone=True), seen(30, 80)], 95)
    assert [(s.start, s.end, s.level, s.from_level) for s in drawn.steps] == [
        (11, 21, 50, None),
        (31, 100, 50, None),
    ]
    assert chart([seen(0, 80, gone=True)], 1) is None


@pytest.mark.parametrize("stale", [False, True])
def test_blocks_of_an_existing_watch_can_be_unticked(watcher, web, offline, stale):
    watcher.configure(URL)
    offline.check(busy_terms())
    web.open("/watches/1").follow("Choose what is watched")
    web.tree.xpath("//label[contains(., 'pallets')]/input")[0].checked = False
    if stale:
        offline.check(busy_terms(14))
    assert ("nothing was saved" in web.press("Save").note) == stale
    rules = web.api("/watches/1")["options"].get("quiet", [])
    assert list(map(name_of, rules)) == ([] if stale else ["Keep the pallets dry in winter."])


def test_status_shows_hosts_and_tests_channels(each_database, watcher, web, workspace, hook):
    watcher.configure(notify=[hook.url("/s3cret")])
    web.api("/watches", "POST", 201, url=URL, name="Terms", notify=[SECRET])
    with workspace.database.write() as connection:
        hosts.set_blocked(connection, "closed.example", True)
        hosts.set_pause(connection, "busy.example", time.time(), 7200, 1)
    web.open("/status")
    for said in ("No worker is running", "closed.example Blocked", "busy.example Resting", "gets Terms"):
        assert said in web.text
    assert "s3cret" not in web.reply.text

    assert "A test was sent" in web.press("Send a test").note
    assert [event["watch"] for event in hook.take_events()] == ["A test from watcher"]
    hook.up = False
    assert "503" in web.press("Send a test").note
