"""Three workers on Redis and PostgreSQL, and what may befall them in mid-crawl."""

import json
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import update

from tests.support.command import Watcher
from tests.support.postgres import PostgresServer
from tests.support.servers import RedisServer, until
from tests.support.site import Hook, Reply, Site, page, terms
from watcher.frontier.shared.view import look_at_fleet
from watcher.sites.coverage import coverage
from watcher.store import outbox, overview, schema, watches
from watcher.store.database import Database
from watcher.store.events import recent_events

DELAY, PATHS = 0.15, ["/a", "/b", "/c"]
LEASE = 4  # well above any gap between heartbeats on a busy machine, but each fault waits for it
HELD = 600  # a reply that a test holds back must not time out
TOPICS = ["harbours", "orchards", "glaciers", "bridges", "violins", "deserts", "lanterns", "beehives"]


class Fleet:
    """Five hosts of single pages, and a site. In each round every page changes and the site gets a post."""

    def __init__(self, home, stack):
        self.postgres = stack.enter_context(closing(PostgresServer()))
        self.redis = RedisServer(home)
        stack.callback(self.redis.stop)
        self.redis.stop()
        self.redis.command += ["--appendonly", "yes"]
        self.redis.start()
        self.sites = [stack.enter_context(closing(Site(f"127.0.2.{n}"))) for n in range(1, 7)]
        self.hook = stack.enter_context(closing(Hook()))
        self.database = stack.enter_context(closing(Database.open(self.postgres.url(), home)))
        self.watcher = stack.enter_context(closing(Watcher(home)))
        self.watcher.variables["WATCHER_REDIS_URL"] = self.redis.url
        self.watcher.variables["WATCHER_DATABASE_URL"] = self.postgres.url()
        *self.shops, self.blog = self.sites
        self.urls = [shop.url(path) for shop in self.shops for path in PATHS]
        blog = {"url": self.blog.url("/"), "kind": "site"}
        settings = {"delay": DELAY, "lease": LEASE, "timeout": HELD, "digest_every": 1}
        self.watcher.configure(blog, *self.urls, notify=[self.hook.url()], **settings)
        self.days, self.posts, self.workers, self.alerted = 30, 1, {}, set()
        self._publish()
        self.start("a", "b", "c")
        until(lambda: self._coverage().fetched == 3 and not self._due(), "the first crawl is complete")

    def start(self, *names):
        for name in names:
            self.watcher.variables["WATCHER_WORKER_ID"] = name
            self.watcher.variables["WATCHER_DATA"] = str(self.watcher.home / name)
            self.workers[name] = self.watcher.start("run")
        self.wait_for_workers()

    def wait_for_workers(self):
        until(lambda: len(look_at_fleet(self.redis.client).workers) == 3, "three workers are alive")

    def begin_round(self, *, held_days=None):
        """Returns in mid-request, with the worker that sent it. `self.release` lets the reply go."""
        self.days, self.posts = self.days + 1, self.posts + 1
        self._publish()
        self._said = {name: len(worker.log.read_text()) for name, worker in self.workers.items()}
        shop, arrived, hold = self.shops[0], threading.Event(), threading.Event()
        self.release = hold.set

        def once(hit):
            shop.pages["/b"] = terms(self.days)
            arrived.set()
            return Reply(terms(held_days or self.days), hold=hold)

        shop.pages["/b"] = once
        with self.database.write() as connection:
            seeds = update(schema.pages).where(schema.pages.c.role == "seed")
            connection.execute(seeds.values(due_at=time.time()))
        until(arrived.is_set, "the page is asked for")
        return self.redis.client.hget("watcher:leases", shop.host).decode()

    def all_say(self, words):
        def have():
            return all(words in w.log.read_text()[self._said[name] :] for name, w in self.workers.items())

        until(have, f"each worker has said {words!r}")

    def requests(self):
        return sum(len(site.hits) for site in self.sites)

    def wait_for_pages(self):
        until(lambda: len(self._events()) > len(self.urls) and not self._due(), "all changes are found")
        until(lambda: not self.redis.client.keys("watcher:pause:*"), "the last pause is over")

    def end_round(self):
        self.wait_for_pages()
        self.wait_for_workers()
        until(self._is_delivered, "the digests are sent")
        events, change = self._events(), f"Payment: {self.days - 1} → {self.days} days"
        found = Counter((e.url, e.summary if e.type == "page.changed" else e.type) for e in events)
        post = self.blog.url(f"/{TOPICS[self.posts]}"), "page.added"
        assert found == Counter([post, *((url, change) for url in self.urls)])
        assert {event["id"] for event in self.hook.take_events()} - self.alerted == {e.id for e in events}
        self.alerted |= {event.id for event in events}
        assert (self._coverage().share, self._coverage().known) == (1, self.posts + 2)
        assert min(site.least_pause() for site in self.sites) >= DELAY - 0.002
        assert all(worker.poll() is None for worker in self.workers.values())
        assert not any("Traceback" in worker.log.read_text() for worker in self.workers.values())

    def _publish(self):
        for shop in self.shops:
            shop.pages |= dict.fromkeys(PATHS, terms(self.days))
        topics = TOPICS[: self.posts + 1]
        links = "".join(f'<li><a href="/{topic}">All about {topic}</a>' for topic in reversed(topics))
        self.blog.pages |= {f"/{t}": page(f"<p>We wrote at length on {t}.</p>", title=t) for t in topics}
        self.blog.pages["/"] = page(f"<ul>{links}</ul>")

    def _due(self):
        with self.database.read() as connection:
            return overview.totals(connection, time.time()).due

    def _events(self):
        with self.database.read() as connection:
            return [event for event in recent_events(connection, 1000) if event.id not in self.alerted]

    def _coverage(self):
        with self.database.read() as connection:
            (blog,) = watches.watches_at(connection, self.blog.url("/"))
            return coverage(connection, blog.id)

    def _is_delivered(self):
        with self.database.read() as connection:
            return not outbox.count_queued(connection)


def kill_a_worker(fleet):
    victim = fleet.begin_round(held_days=999)
    fleet.workers[victim].kill()
    fleet.workers[victim].wait()
    fleet.release()
    fleet.wait_for_pages()
    fleet.start(victim)


def pause_a_worker(fleet):
    """The reply that it finds on waking is older than what the others have stored by then."""
    victim = fleet.workers[fleet.begin_round(held_days=999)]
    victim.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, victim.pid, os.WSTOPPED)
    fleet.release()
    fleet.wait_for_pages()
    victim.send_signal(signal.SIGCONT)


def restart(fleet, server, name):
    fleet.begin_round()
    server.stop()
    fleet.release()
    fleet.all_say(name)
    fleet.all_say("Waiting")
    # A request that had its turn before the outage has arrived by the time this process has run.
    assert name in fleet.watcher.run("check", code=1).stderr
    requests = fleet.requests()
    assert name in fleet.watcher.run("status", code=1).stderr
    assert fleet.requests() == requests
    server.start()
    fleet.all_say("The wait is over")


def restart_redis(fleet):
    restart(fleet, fleet.redis, "Redis at 127.0.0.1")


def restart_postgresql(fleet):
    restart(fleet, fleet.postgres, "The database postgresql://")
    fleet.database.engine.dispose()


def flush_redis(fleet):
    """The request stays in flight until the fleet has formed again, and may fetch."""
    fleet.begin_round()
    client = fleet.redis.client
    client.flushall()
    until(lambda: client.hexists("watcher:slots", fleet.shops[0].host), "the turn is claimed again")
    until(lambda: client.time()[0] > float(client.hget("watcher:fleet", "quiet")), "the quiet time is over")
    fleet.release()


def meet_at_one_host(fleet, target):
    """Pushed addresses on the hosts of all workers redirect to it."""
    target.pages["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 0.4", type="text/plain")
    target.pages["/page"] = terms()
    for shop in fleet.shops:
        shop.pages["/away"] = Reply(status=302, headers={"Location": target.url()})
    urls = [shop.url("/away") for shop in fleet.shops]
    fleet.redis.client.lpush("watcher:start_urls", *urls)
    until(lambda: [hit.path for hit in target.hits].count("/page") == len(urls), "all have arrived")
    assert {line["result"] for line in fleet.watcher.check(*urls).values()} == {"unchanged"}
    assert [hit.path for hit in target.hits] == ["/robots.txt", *["/page"] * len(urls)] * 2
    assert target.least_pause() >= 0.398


@pytest.mark.timeout(600)
@pytest.mark.slow
def test_nothing_is_lost_told_twice_or_asked_too_soon_whatever_befalls(tmp_path, site):
    with ExitStack() as stack:
        fleet = Fleet(tmp_path, stack)
        assert all([hit.path for hit in one.hits].count("/robots.txt") == 1 for one in fleet.sites)
        for befall in (kill_a_worker, pause_a_worker, restart_redis, restart_postgresql, flush_redis):
            befall(fleet)
            fleet.end_round()

        meet_at_one_host(fleet, site)
        fleet.watcher.run("block", fleet.shops[2].host)
        results = {url: line["result"] for url, line in fleet.watcher.check(*fleet.urls).items()}
        assert results == {
            u: "blocked" if f"{fleet.shops[2].host}:" in u else "unchanged" for u in fleet.urls
        }
        (found,) = fleet.watcher.lines("status")
        assert [(w["id"], round(w["share"], 2)) for w in found["workers"]] == [(name, 0.33) for name in "abc"]
        assert (sum(w["leads"] for w in found["workers"]), found["sites"][0]["coverage"]["share"]) == (1, 1)

        for worker in fleet.workers.values():
            worker.terminate()
        assert [worker.wait() for worker in fleet.workers.values()] == [0, 0, 0]
        assert not fleet.redis.client.exists("watcher:workers", "watcher:leases", "watcher:slots")


@pytest.mark.timeout(400)
def test_single_runs_on_one_redis_share_the_work_and_each_shows_its_own_results(
    watcher, new_site, redis_server, postgres_url, tmp_path
):
    sites, hold = [new_site() for _ in range(8)], threading.Event()
    for site in sites:
        site.pages |= {"/a": Reply(terms(), hold=hold), "/b": terms(), "/c": terms()}
    urls = [site.url(path) for site in sites for path in PATHS]
    watcher.configure(*urls, delay=0.05, timeout=HELD)
    watcher.variables |= {"WATCHER_REDIS_URL": redis_server.url, "WATCHER_DATABASE_URL": postgres_url}
    first = watcher.start("check", "--json")
    until(lambda: all(len(site.hits) == 2 for site in sites), "the first check is at work")
    assert "Another check" in watcher.run("check", code=75).stderr

    del watcher.variables["WATCHER_REDIS_URL"]
    watcher.variables["WATCHER_DATA"] = str(tmp_path / "other")
    items = tmp_path / "items.jsonl"
    arguments = "-s", f"REDIS_URL={redis_server.url}", "-a", f"target={urls[1]}", "-O", items
    with ThreadPoolExecutor() as pool:
        second = pool.submit(watcher.scrapy, *arguments)
        until(lambda: len(look_at_fleet(redis_server.client).workers) == 2, "the second has joined")
        hold.set()
        second.result()
    assert first.wait() == 0
    assert sorted(json.loads(line)["url"] for line in first.log.read_text().splitlines()) == sorted(urls)
    assert [json.loads(line)["url"] for line in items.read_text().splitlines()] == [urls[1]]
    assert min(site.least_pause() for site in sites) >= 0.048
    assert all(sorted(site.take_paths()) == PATHS for site in sites)
