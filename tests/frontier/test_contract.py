"""What both frontiers promise."""

import time
from dataclasses import replace

import pytest

from tests.support.fleet import drain, member, next_ticket
from tests.support.servers import until
from watcher.frontier.local import LocalFrontier
from watcher.model.pages import Ticket


@pytest.fixture(params=["local", "shared"])
def frontier(request):
    if request.param == "local":
        return LocalFrontier(longest_wait=30)
    return member(request.getfixturevalue("redis_server").client)


def ticket(page, host="a.example", **values):
    return Ticket(page, values.pop("revision", 0), host, **values)


def test_an_empty_frontier_gives_nothing(frontier):
    frontier.push([])
    assert (frontier.pop(), frontier.wait(), len(frontier)) == (None, None, 0)
    assert frontier.term() is not None
    assert abs(frontier.now() - time.time()) < 60


def test_tickets_come_back_as_they_went_in(frontier):
    tickets = [
        Ticket(2_000_000_000, 7, "xn--bcher-kva.example", 2_000_000.25, urgent=True, confirming=True),
        Ticket(0, 0, "::1", -3.5, job=9),
    ]
    frontier.push(tickets)
    assert set(drain(frontier)) == set(tickets)


def test_a_host_gives_the_awaited_then_the_highest_then_the_earliest(frontier):
    frontier.push([ticket(10), ticket(9), ticket(3, priority=2e6), ticket(4, priority=-1, urgent=True)])
    frontier.push([ticket(1), ticket(5, priority=0.5)])
    assert len(frontier) == 6
    assert [t.page_id for t in drain(frontier)] == [4, 3, 5, 10, 9, 1]
    assert len(frontier) == 0


def test_a_host_gives_one_ticket_until_it_is_done(frontier):
    frontier.push([ticket(1), ticket(2), ticket(3, "b.example")])
    first, other = frontier.pop(), frontier.pop()
    assert (first.page_id, other.page_id, frontier.pop(), frontier.wait()) == (1, 3, None, None)
    assert frontier.holds(first)
    frontier.done(first)
    assert not frontier.holds(first)
    assert frontier.pop().page_id == 2


def test_a_page_is_queued_once_with_the_best_of_each_push(frontier):
    frontier.push([ticket(1, revision=2, priority=5), ticket(2, confirming=True), ticket(3, urgent=True)])
    frontier.push([ticket(1, revision=1, urgent=True), ticket(2), ticket(3, revision=1, priority=1)])
    assert len(frontier) == 3
    assert drain(frontier) == [
        ticket(1, revision=2, priority=5, urgent=True),
        ticket(3, revision=1, priority=1, urgent=True),
        ticket(2, confirming=True),
    ]


def test_a_page_can_be_queued_again_while_it_is_checked(frontier):
    frontier.push([ticket(1)])
    first = frontier.pop()
    frontier.push([replace(first, confirming=True)])
    assert frontier.pop() is None
    frontier.done(first)
    assert drain(frontier) == [ticket(1, confirming=True)]


def test_a_ticket_that_is_given_back_comes_again(frontier):
    frontier.push([ticket(1)])
    frontier.give_back(frontier.pop())
    assert drain(frontier) == [ticket(1)]


def test_a_busy_host_does_not_starve_the_others(frontier):
    frontier.push([*(ticket(page) for page in range(1, 1200)), ticket(5000, "z.example")])
    assert len(frontier) == 1200
    first = frontier.pop()
    assert frontier.take_slot(first.host) == 0
    frontier.free_slot(first.host, 0)
    frontier.done(first)
    assert {first.host, frontier.pop().host} == {"a.example", "z.example"}


def test_a_pause_holds_back_tickets_and_turns(frontier):
    frontier.push([ticket(1)])
    assert frontier.take_slot("a.example") == 0
    assert frontier.take_slot("a.example") > 0
    assert frontier.take_slot("b.example") == 0
    ended = time.monotonic()
    frontier.free_slot("a.example", 0.2)
    assert frontier.wait() <= 0.2
    assert next_ticket(frontier).page_id == 1
    assert time.monotonic() - ended >= 0.199
    until(lambda: frontier.take_slot("a.example") == 0, "the pause is over")


def test_a_long_rest_gives_only_a_ticket_that_someone_waits_for(frontier):
    frontier.take_slot("a.example")
    frontier.free_slot("a.example", 3600)
    frontier.push([ticket(1)])
    assert frontier.pop() is None
    assert frontier.wait() > 3000
    frontier.push([ticket(2, urgent=True)])
    assert [t.page_id for t in drain(frontier)] == [2]
    assert frontier.take_slot("a.example") > 3000


def test_an_unpaced_turn_skips_the_pause_and_does_not_shorten_it(frontier):
    frontier.take_slot("a.example")
    assert frontier.take_slot("a.example", unpaced=True) > 0
    frontier.free_slot("a.example", 3600)
    assert frontier.take_slot("a.example", unpaced=True) == 0
    frontier.free_slot("a.example", 1)
    assert frontier.take_slot("a.example") > 3000


def test_a_rest_is_remembered_among_thousands_of_hosts(frontier):
    frontier.take_slot("a.example")
    frontier.free_slot("a.example", 3600)
    frontier.push(ticket(page, f"host{page}.example") for page in range(1, 1300))
    assert len(drain(frontier)) == 1299
    assert frontier.take_slot("a.example") > 3000
