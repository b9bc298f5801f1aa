"""Members of a fleet inside the test's process."""

from tests.support.servers import until
from watcher.frontier.shared.frontier import SharedFrontier
from watcher.frontier.shared.member import Worker


def member(redis, name="a", *, weight=1, lease=600, forever=True, database="one", place=None, sends=True):
    """It beats only when told to."""
    worker = Worker(name, weight, place or name, "here", database, forever, sends)
    frontier = SharedFrontier(redis, worker, lease, longest_wait=30)
    frontier.member.beat_seconds = 0  # so that a new Redis has no quiet time
    frontier.beat()
    return frontier


def agree(*frontiers):
    for frontier in frontiers * 2:
        frontier.beat()


def lapse(redis, name):
    """As if the worker had been silent for a lease, while others were heard."""
    redis.zadd("watcher:alive", {name: 0})


def next_ticket(frontier):
    return until(frontier.pop, "a ticket is given")


def drain(frontier):
    tickets = []
    while (ticket := frontier.pop()) is not None:
        tickets.append(ticket)
        frontier.done(ticket)
    return tickets
