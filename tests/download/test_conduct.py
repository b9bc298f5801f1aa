from sqlalchemy import delete

from tests.support.site import Reply, page, terms
from watcher import __version__
from watcher.store.schema import hosts


def robots(text, status=200):
    return Reply(text, status, "text/plain")


def test_robots_txt_comes_first_and_decides(watcher, new_site):
    answers = {
        "new": robots("User-agent: *\nDisallow: /", 404),
        "blocked": robots("User-agent: watcher\nDisallow: /page"),
        "failed": robots("", 500),
        "deferred": robots("", 429),
    }
    sites = {result: new_site() for result in answers}
    for result, site in sites.items():
        site.pages |= {"/robots.txt": answers[result], "/page": terms()}
    detour = new_site()
    detour.pages["/page"] = Reply(status=301, headers={"Location": sites["blocked"].url()})
    watcher.configure(detour.url(), *(site.url() for site in sites.values()))

    lines = watcher.check()

    assert lines[detour.url()]["result"] == "blocked"
    for result, site in sites.items():
        assert lines[site.url()]["result"] == result
        assert [hit.path for hit in site.hits] == ["/robots.txt", "/page"][: 2 if result == "new" else 1]


def test_pauses_hold_across_ports_redirects_and_runs(watcher, new_site):
    site, slow = new_site(), new_site()
    other_port = new_site(site.host)
    other_port.hits = site.hits
    site.pages |= {"/old": Reply(status=301, headers={"Location": "/page"}), "/page": terms()}
    other_port.pages["/page"] = slow.pages["/page"] = terms()
    slow.pages["/robots.txt"] = robots("User-agent: *\nCrawl-delay: 2")
    watcher.configure(site.url("/old"), other_port.url(), slow.url(), delay=0.2)

    watcher.check()
    watcher.check()

    assert (len(site.hits), len(slow.hits)) == (10, 4)
    assert site.least_pause() >= 0.2
    assert slow.least_pause() >= 2


def test_every_request_is_the_same_plain_get_and_validators_go_back_as_they_came(watcher, new_site):
    front, site = new_site(), new_site()
    validators = {"ETag": 'W/"caf\xe9 1"', "Last-Modified": "Friday, 15-Jan-27 08:00:00 GMT"}
    front.pages["/page"] = Reply(status=302, headers={"Location": site.url(), "Set-Cookie": "seen=1"})
    site.pages["/page"] = Reply(terms(), headers=validators | {"Set-Cookie": "seen=1"})
    watcher.configure(front.url())

    watcher.check()
    line = watcher.check()[front.url()]

    assert (line["result"], line["http"]) == ("unchanged", 304)
    sent = site.hits[-1].headers
    assert (sent["if-none-match"], sent["if-modified-since"]) == tuple(validators.values())
    assert not any("if-none-match" in hit.headers for hit in front.hits)
    for hit in front.hits + site.hits:
        assert hit.method == "GET"
        assert hit.headers["user-agent"] == f"watcher/{__version__} (+mailto:ops@example.com)"
        assert not {"cookie", "referer"} & hit.headers.keys()


def test_a_rest_holds_for_the_whole_host_and_the_next_run(watcher, new_site):
    busy, other = new_site(), new_site()
    busy.default = lambda hit: Reply(
        status=404 if "robots" in hit.path else 503, headers={"Retry-After": 900}
    )
    other.pages["/page"] = terms()
    watcher.configure(busy.url("/a"), busy.url("/b"), other.url())

    for expected in ("new", "unchanged"):
        results = [line["result"] for _, line in sorted(watcher.check().items())]
        assert results == ["deferred", "deferred", expected]
    assert [hit.status for hit in busy.hits] == [404, 503]


def test_single_runs_get_to_a_change_however_long_crawl_delay_is(watcher, offline, site):
    site.pages["/robots.txt"] = robots("User-agent: *\nCrawl-delay: 600")
    site.pages |= {"/old": Reply(status=301, headers={"Location": "/page"}), "/page": terms()}
    watcher.configure(site.url("/old"))
    offline.check(page("<p>Returns are free of charge within a month.</p>" * 20), site.url("/old"))

    assert (watcher.check()[site.url("/old")]["result"], site.take_paths()) == ("deferred", ["/old"])
    with offline.workspace.database.write() as connection:
        connection.execute(delete(hosts))  # the ten minutes have passed
    # Most of the page has gone, which another host would be asked to confirm at once.
    assert (watcher.check()[site.url("/old")]["result"], site.take_paths()) == ("changed", ["/page"])
    assert offline.page(site.url("/old")).detour is None


def test_a_blocked_host_gets_no_request(watcher, new_site):
    site, detour = new_site(), new_site()
    site.pages["/page"] = terms()
    detour.pages["/page"] = Reply(status=302, headers={"Location": site.url()})
    watcher.configure(site.url(), detour.url())

    watcher.run("block", site.host)
    assert {line["result"] for line in watcher.check().values()} == {"blocked"}
    assert site.hits == []
    watcher.run("unblock", site.url())
    assert [(line["url"], line["result"]) for line in watcher.lines("check")] == [(site.url(), "new")]
