import json
import re
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.command import PROJECT
from tests.support.fleet import agree, lapse, member
from watcher import locks
from watcher.check.joining import join
from watcher.check.metrics import metrics
from watcher.check.status import status, works_here
from watcher.errors import UsageError
from watcher.model.pages import Ticket
from watcher.store import hosts, watches


@pytest.fixture
def redis(workspace, redis_server):
    workspace.redis_settings = {"REDIS_URL": redis_server.url}
    return redis_server.client


def samples(workspace):
    families = text_string_to_metric_families(metrics(workspace).decode())
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_overdue_pages_are_unhealthy_and_resting_hosts_are_not(workspace):
    with workspace.database.write() as connection:
        watches.add_watches(connection, [{"url": "https://a.example/"}], None, time.time() - 60)
        hosts.set_pause(connection, "a.example", time.time(), 3600, 1)
    found = status(workspace).as_json()
    assert (found["healthy"], found["due"], list(found["resting_hosts"])) == (True, 1, ["a.example"])
    with workspace.database.write() as connection:
        watches.add_watches(connection, [{"url": "https://b.example/"}], None, time.time() - 2 * 86400)
    assert status(workspace).problems == ["1 page is overdue: is cron or `watcher run` working?"]
    found = samples(workspace)
    assert [found[f"watcher_{name}",] for name in ("healthy", "pages_due", "hosts_resting")] == [0, 2, 1]
    assert ("watcher_redis_up",) not in found


def test_the_pages_of_a_paused_watch_are_not_counted(workspace, database):
    with database.write() as connection:
        entries = [{"url": f"https://{name}.example/"} for name in "abc"]
        _, paused, _ = watches.add_watches(connection, entries, None, time.time() - 2 * 86400)
        watches.set_state(connection, paused, "paused")
    found = status(replace(workspace, database=database)).as_json()
    assert (found["pages"], found["overdue"]) == ({"unchecked": 2}, 2)


@pytest.mark.parametrize("as_text", [False, True])
def test_scrapy_rediss_settings_name_the_server(workspace, redis_server, as_text):
    place = redis_server.client.connection_pool.connection_kwargs
    params = {"client_name": "ours", "redis_cls": "redis.StrictRedis", "decode_responses": True}
    workspace.redis_settings = {
        "REDIS_HOST": place["host"],
        "REDIS_PORT": str(place["port"]),
        "REDIS_DB": 3,
        "REDIS_PARAMS": json.dumps(params) if as_text else params,
    }
    about = workspace.redis.client_info()
    assert (about["db"], about["name"], workspace.redis.echo("é")) == (3, "ours", "é".encode())


def test_workers_are_shown_with_their_shares(workspace, redis):
    odd = 'b "x"\\'
    a, b = member(redis, "a"), member(redis, odd, weight=3)
    a.push(Ticket(page, 0, f"host{page}.example") for page in range(1, 41))
    a.pop()
    b.checked = 7
    agree(a, b)
    found = status(workspace)
    assert [(w.id, w.share, w.busy, w.leads) for w in found.fleet.workers] == [
        ("a", 0.25, 1, True),
        (odd, 0.75, 0, False),
    ]
    assert (sum(w.hosts for w in found.fleet.workers), found.fleet.queued) == (40, 39)
    assert (found.running, found.problems, works_here(workspace)) == (True, [], False)
    assert samples(workspace)["watcher_worker_checks_total", odd] == 7
    documented = re.findall(r"`(watcher_\w+)`", (PROJECT / "docs/deployment.md").read_text("utf-8"))
    assert {name for name, *_ in samples(workspace)} == set(documented)


def test_a_dead_fleet_and_an_absent_redis_are_unhealthy(workspace, redis, redis_server):
    a = member(redis, "a")
    a.push([Ticket(1, 0, "a.example")])
    lapse(redis, "a")
    assert status(workspace).problems == ["No worker is alive; these went silent: a."]
    a.leave()
    assert status(workspace).problems == ["No worker is alive, and pages are queued: 1."]
    redis_server.stop()
    assert f"Redis at 127.0.0.1:{redis_server.port}" in status(workspace).problems[0]
    assert samples(workspace)["watcher_redis_up",] == 0


def test_workers_and_a_crawler_without_redis_never_share_a_data_folder(workspace, redis):
    with ExitStack() as stack:
        with ExitStack() as loner:
            assert locks.take(workspace, "crawl", loner)
            assert not join(workspace, stack, forever=True, notify=True)
        assert join(workspace, stack, forever=True, notify=True)
        assert join(workspace, stack, forever=True, notify=True)
        assert not join(workspace, stack, forever=False, notify=True)
        assert locks.is_taken(workspace, "crawl")
        assert works_here(workspace)
        assert [worker.id[-2:] for worker in status(workspace).fleet.workers] == ["-1", "-2"]
    assert not locks.is_taken(workspace, "crawl")
    assert status(workspace).fleet.workers == []


@pytest.mark.parametrize("weight", ["0", "-1", "nan", "inf", "1,5", "heavy"])
def test_a_bad_weight_is_named(workspace, redis, monkeypatch, weight):
    monkeypatch.setenv("WATCHER_WORKER_WEIGHT", weight)
    with (
        pytest.raises(UsageError, match=f"WATCHER_WORKER_WEIGHT.*{weight}"),
    ):
        join(workspace, ExitStack(), forever=True, notify=True)
