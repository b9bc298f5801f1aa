"""What happens between the workers of one Redis."""

import json
import re
import time

import pytest

from tests.support.command import PROJECT
from tests.support.fleet import agree, drain, lapse, member
from tests.support.servers import until
from watcher.errors import AwayError, UsageError
from watcher.frontier.ownership import owner_of
from watcher.frontier.shared.view import look_at_fleet
from watcher.model.pages import Ticket

TICKETS = [Ticket(page, 0, f"host{page}.example") for page in range(1, 61)]
OF_A = next(t for t in TICKETS if owner_of(t.host, {"a": 1, "b": 1}) == "a")


@pytest.fixture
def redis(redis_server):
    return redis_server.client


@pytest.fixture
def pair(redis):
    both = member(redis, "a"), member(redis, "b")
    agree(*both)
    return both


def owners(redis):
    return {host.decode(): owner.decode() for host, owner in redis.hgetall("watcher:owners").items()}


def test_each_host_goes_to_its_owner_alone_even_from_a_pusher_that_missed_a_join(redis):
    a, b = member(redis, "a"), member(redis, "b", weight=3)
    a.push(TICKETS)
    b.beat()
    for name, frontier in (("a", a), ("b", b)):
        assert set(drain(frontier)) == {t for t in TICKETS if owner_of(t.host, {"a": 1, "b": 3}) == name}
    assert not redis.keys("watcher:queue:*") + redis.keys("watcher:tickets:*") + redis.keys("watcher:owners")


def test_joining_and_leaving_move_only_that_workers_hosts(redis, pair):
    pair[0].push(TICKETS)
    before = owners(redis)
    third = member(redis, "c")
    agree(*pair, third)
    assert {owner for host, owner in owners(redis).items() if owner != before[host]} == {"c"}
    third.leave()
    agree(*pair)
    assert owners(redis) == before
    for frontier in pair:
        frontier.leave()
    assert [frontier.left_last for frontier in (third, *pair)] == [False, False, True]


def test_a_worker_that_sends_no_digests_leads_only_while_no_other_can(redis):
    silent = member(redis, "silent", sends=False)
    assert silent.term()
    a, b = member(redis, "a"), member(redis, "b")
    agree(silent, a, b)
    assert [bool(frontier.term()) for frontier in (silent, a, b)] == [False, True, False]
    a.leave()
    agree(silent, b)
    assert [bool(frontier.term()) for frontier in (silent, b)] == [False, True]


def test_a_host_that_moves_waits_for_its_lease(redis):
    b = member(redis, "b")
    b.push([OF_A, Ticket(99, 0, OF_A.host)])
    leased, a = b.pop(), member(redis, "a")
    assert (owners(redis), a.pop()) == ({OF_A.host: "a"}, None)
    b.done(leased)
    a.beat()
    assert (b.pop(), a.pop().page_id) == (None, 99)


def test_tickets_are_json(redis, pair):
    pair[0].push([OF_A])
    assert json.loads(redis.hget(f"watcher:tickets:{OF_A.host}", OF_A.key))["page_id"] == OF_A.page_id


def test_turns_pauses_and_robots_are_shared(pair):
    a, b = pair
    assert a.take_slot("x.example") == 0
    assert 0 < b.take_slot("x.example") < 1
    a.free_slot("x.example", 3600)
    assert b.take_slot("x.example") > 3000
    assert b.recall_robots("https://x.example") is None
    a.share_robots("https://x.example", b"Disallow: /\n\xff")
    moment, body = b.recall_robots("https://x.example")
    assert (body, abs(moment - b.now()) < 60) == (b"Disallow: /\n\xff", True)


def test_a_silent_workers_page_is_taken_over_after_its_pause(redis, pair):
    a, b = pair
    a.push([OF_A])
    a.pop()
    a.take_slot(OF_A.host, 3600)
    assert (bool(a.term()), b.term()) == (True, None)
    lapse(redis, "a")
    b.beat()
    assert (b.pop(), len(b), bool(b.term())) == (None, 1, True)
    assert 3000 < b.wait() <= 3600


def test_a_worker_that_wakes_has_lost_its_lease_and_cannot_free_anothers(redis, pair):
    a, b = pair
    a.push([OF_A, Ticket(99, 0, OF_A.host, -1)])
    old = a.pop()
    a.take_slot(OF_A.host)
    lapse(redis, "a")
    b.beat()
    new = b.pop()
    assert (new, b.take_slot(OF_A.host)) == (OF_A, 0)
    a.free_slot(OF_A.host, 0)
    assert not a.holds(old)
    a.done(old)
    agree(a, b)
    assert (a.pop(), a.term(), b.holds(new)) == (None, None, True)
    assert a.take_slot(OF_A.host) > 0


def test_the_heartbeat_keeps_a_lease_beyond_its_length(redis):
    a = member(redis, "a", lease=4)  # a busy machine can hold up a beat for a second or two
    a.member.beat_seconds = 0.05
    a.push([OF_A])
    leased, first_end = a.pop(), redis.zscore("watcher:alive", "a")
    with a.beating():
        until(lambda: a.pulse() or redis.zscore("watcher:alive", "a") > first_end + 4, "a lease has passed")
        assert a.holds(leased)
    assert (look_at_fleet(redis).workers, look_at_fleet(redis).queued) == ([], 1)


def test_a_worker_that_hangs_says_so_and_gives_up_its_hosts(redis, caplog):
    a = member(redis, "a", lease=0.1)
    a.member.beat_seconds = 0.01
    with a.beating():
        until(lambda: look_at_fleet(redis).lapsed == ["a"], "the heartbeat stops")
        until(lambda: "It gives up its hosts" in caplog.text, "it says so")
        until(lambda: a.pulse() or look_at_fleet(redis).workers, "it beats again")


def test_after_a_flush_nobody_fetches_for_a_lease_and_requests_in_flight_keep_their_turns(redis, pair):
    a, b = pair
    term = a.term()
    a.push([OF_A])
    leased = a.pop()
    a.take_slot(OF_A.host)
    redis.flushall()
    a.push(TICKETS)
    agree(a, b)
    assert (a.pop(), b.pop(), a.holds(leased)) == (None, None, False)
    assert min(b.wait(), b.take_slot("other.example")) > 500
    assert a.term() not in (term, None)
    assert redis.hgetall("watcher:slots") == {OF_A.host.encode(): b"a"}


def test_a_beat_restores_what_redis_has_lost_in_its_last_second(redis, pair):
    a, b = pair
    a.take_slot("x.example")
    redis.delete("watcher:slots", "watcher:slots:a")
    a.beat()
    assert b.take_slot("x.example") > 0


def test_an_outage_longer_than_a_lease_drops_nobody(redis, pair):
    a, b = pair
    a.push([OF_A])
    leased = a.pop()
    lapse(redis, "a")
    redis.hset("watcher:fleet", "heard", time.time() - 1000)
    agree(b, a)
    assert a.holds(leased)


def test_while_redis_is_away_nothing_is_given(redis_server):
    a = member(redis_server.client)
    a.push(TICKETS)
    leased = a.pop()
    redis_server.stop()
    a.done(leased)
    for asking in (a.pop, lambda: a.take_slot("x.example"), lambda: a.push(TICKETS)):
        with pytest.raises(AwayError, match=f"Redis at 127.0.0.1:{redis_server.port}"):
            asking()
    assert a.term() is None


def test_a_restarted_worker_replaces_itself_at_once_and_a_namesake_is_refused(redis):
    first = member(redis, "a")
    first.push([OF_A])
    first.pop()
    with pytest.raises(AwayError, match="Another worker has the id a"):
        member(redis, "a", place="elsewhere")
    assert member(redis, "a").pop() == OF_A
    with pytest.raises(AwayError, match="Another worker has the id a"):
        first.beat()


def test_workers_of_two_databases_do_not_mix(redis):
    a = member(redis, "a")
    a.push(TICKETS)
    with pytest.raises(UsageError, match="another database"):
        member(redis, "b", database="two")
    a.leave()
    assert len(member(redis, "b", database="two")) == 0


@pytest.mark.parametrize(("forever", "kept"), [(True, 60), (False, 0)])
def test_only_run_takes_up_what_an_earlier_fleet_left(redis, forever, kept):
    a = member(redis, "a")
    a.push(TICKETS)
    a.leave()
    b = member(redis, "b", forever=forever)
    assert (len(drain(b)), b.term() is not None) == (kept, forever)


@pytest.mark.parametrize("kind", ["queue", "tickets"])
def test_a_key_that_was_deleted_by_hand_stops_nothing(redis, kind):
    a = member(redis)
    a.push(TICKETS[:2])
    redis.delete(f"watcher:{kind}:{TICKETS[0].host}")
    assert drain(a) == TICKETS[1:2]
    a.push(TICKETS[:1])
    assert drain(a) == TICKETS[:1]


def test_every_key_is_described(redis):
    a = member(redis, "WORKER")
    a.push([Ticket(1, 0, "HOST"), Ticket(2, 0, "HOST"), Ticket(3, 0, "other")])
    a.pop()
    a.free_slot("HOST", 600)
    a.take_slot("other")
    a.share_robots("ORIGIN", b"")
    keys = {key.decode().replace("other", "HOST"): redis.type(key).decode() for key in redis.scan_iter()}
    table = (PROJECT / "watcher/frontier/shared/README.md").read_text("utf-8")
    assert keys == dict(re.findall(r"^\| `(watcher:\S+)` \| (\w+) \|", table, re.MULTILINE))
