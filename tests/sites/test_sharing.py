"""Seen sets that are lost or know too much, and several workers on one site."""

import shutil

import pytest

from tests.sites.markup import article, index, links, sitemap
from tests.sites.rig import HOME, added
from tests.sites.test_timelines import Timeline
from tests.support.site import Reply
from watcher.check.commit import Outdated
from watcher.check.steps import Steps
from watcher.model.content import Snapshot
from watcher.model.pages import Check, Fetch, Ticket
from watcher.sites.filters import Filters
from watcher.sites.seen_kinds import seen_set
from watcher.store import pages
from watcher.watches.manage import find_watch


def start(rig, **options):
    rig.pages["/"] = index("/a", "/b")
    rig.answer = lambda path: article(path.removesuffix("-copy"))
    rig.first(**options)
    rig.pages["/"] = index("/c", "/a", "/b")
    assert rig.check().events == added("/c")


def tells_nothing_twice(rig):
    rig.pages["/"] = index("/d", "/c-copy", "/c", "/a", "/b")
    crawled = rig.check()
    assert (sorted(crawled.paths), crawled.events) == (["/", "/c-copy", "/d"], added("/d"))


@pytest.mark.parametrize("kind", ["bloom", "set"])
def test_a_lost_file(rig, kind):
    start(rig, seen=kind)
    shutil.rmtree(rig.workspace.folder / "seen")
    tells_nothing_twice(rig)


@pytest.mark.parametrize("kind", ["bloom", "set"])
def test_flushall(shared_rig, kind):
    rig, redis = shared_rig, shared_rig.workspace.redis
    start(rig, seen=kind)
    fingerprints = {page.fingerprint.encode() for page in rig.read(pages.pages_of, rig.id)}
    held = redis.smembers("watcher:seen:1:fingerprints")
    assert fingerprints < held, "the seed's first version too"
    redis.flushall()
    assert rig.check().paths == ["/"]
    assert redis.smembers("watcher:seen:1:fingerprints") == held, "rebuilt unasked, though the seed was a 304"
    redis.flushall()
    tells_nothing_twice(rig)


def test_a_filter_that_knows_more_than_a_restored_database(rig, tmp_path):
    rig.pages["/"], rig.answer = index("/a"), article
    rig.first()
    database = rig.workspace.database
    database.close()
    shutil.copy(database.path, tmp_path / "backup")
    rig.pages["/"] = index("/b", "/a")
    assert rig.check().events == added("/b")
    database.close()
    shutil.copy(tmp_path / "backup", database.path)
    assert rig.check().events == added("/b")


def test_a_worker_that_has_yet_to_mark_its_urls_causes_no_rebuild(rig, monkeypatch):
    start(rig)
    monkeypatch.setattr(Filters, "mark", lambda *arguments: None)
    rig.pages["/a"] = article("/a", links("/d"))
    rig.check("/a", most=1)
    filters, watch = Filters(rig.workspace), rig.read(find_watch, rig.id).watch
    assert filters.unseen(watch, [f"{HOME}/c", f"{HOME}/d"]) == [f"{HOME}/d"]
    assert filters.current(watch).unseen([f"{HOME}/d"]) == []


def test_every_kind_of_statement_on_both_databases(shared_rig):
    rig, timeline = shared_rig, Timeline(shared_rig, count=6)
    rig.robots_sitemaps, rig.pages["/map"] = (
        (f"{HOME}/map",),
        sitemap({"/post/1": "2020-01-01", "/gone": None}),
    )
    rig.first("/news", topic=["harbour"], depth=3, max_pages=7)
    assert rig.coverage.limit_reached
    rig.edit("max_pages")
    assert rig.check().events == []
    new = timeline.publish(5)
    rig.pages["/post/1"] = article(
        "/post/1", '<p>Payment is due within 14 days.</p><a href="/n">A\0&#0;B</a>'
    )
    rig.pages["/n"] = article("n")
    assert rig.check_all().events == [*added(*new, "/n"), ("page.changed", "/post/1")]
    seen = seen_set(rig.workspace, rig.read(find_watch, rig.id).watch)
    seen.forget([f"{HOME}/post/2"])
    assert rig.coverage.missing == {"broken": 1, "forgotten": 1}


def test_two_workers_that_find_one_text_at_once_announce_it_once(shared_rig):
    rig = shared_rig
    rig.pages["/"], rig.answer = index("/a"), lambda path: article("one text" if "twin" in path else path)
    rig.first()
    rig.pages["/"] = index("/twin1", "/twin2", "/a")
    rig.check(most=1)
    steps, items = Steps(rig.workspace, None), []
    for path in ("/twin1", "/twin2"):
        found = rig.read(pages.load_for_check, rig.page(path).id)
        snapshot = Snapshot(HOME + path, article("one text").encode(), "text/html")
        items.append(steps.read(Check(Ticket(0, 0, ""), *found, 0.0), Fetch(200, snapshot), snapshot))
    first, second = (steps.judge(item, {}) for item in items)

    def commit(decision):
        return [event.type for event in steps.commit(decision, notify=True, for_others=False).events]

    assert commit(first) == ["page.added"]
    with pytest.raises(Outdated):
        commit(second)
    assert commit(steps.judge(items[1], {})) == []


def test_the_command_over_http_with_redis(watcher, site, hook, redis_server):
    def events():
        return sorted(
            (event["type"], event["url"].removeprefix(site.url(""))) for event in hook.take_events()
        )

    timeline = Timeline(site, "bare number", "rel", count=24)
    site.default = lambda hit: article(hit.path)
    site.pages["/robots.txt"] = Reply(f"Sitemap: {site.url('/map')}\n", type="text/plain")
    site.pages["/map"] = Reply(site.url("/orphan"), type="text/plain")
    watcher.variables["WATCHER_REDIS_URL"] = redis_server.url
    watcher.configure({"url": site.url("/0"), "kind": "site"}, notify=[hook.url()])
    watcher.run("check")
    posts = [f"/post/{n}" for n in timeline.posts]
    assert (sorted(site.take_paths()), events()) == (sorted([*timeline.paths, *posts, "/map", "/orphan"]), [])

    failing, *new = timeline.publish(6)
    site.pages[failing] = Reply(status=500)
    watcher.check(site.url("/0"))
    assert sorted(site.take_paths()) == sorted([*timeline.paths[:3], "/map", failing, *new])
    assert events() == added(*new)

    del site.pages[failing]
    redis_server.client.flushall()
    watcher.check(site.url("/0"))
    assert (sorted(site.take_paths()), events()) == (["/0", "/map", failing], added(failing))
