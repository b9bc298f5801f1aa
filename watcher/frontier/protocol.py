"""The frontier: a queue of tickets for each host, and the slots that requests take at a host."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

from watcher.model.pages import Ticket

BUSY_WAIT = 0.05  # how soon to ask again for a host that another request is using
ROBOTS_SECONDS = 3600.0  # how long a robots.txt is good for


class Frontier(Protocol):
    """The queue of due pages. It can be lost at any time: the database says what is due."""

    on_tickets: Callable[[], object]  # called, in any thread, when another worker may have pushed some
    checked: int  # pages, for `status`
    left_last: bool  # it was the last to leave, so no other will send its digests

    @property
    def workers(self) -> int:
        """How many share it."""

    @property
    def since(self) -> float:
        """From when it has always had a worker. For robots.txt, that is one run."""

    def pulse(self) -> None:
        """Say that this worker can work. Raises the fault that keeps it from the others, if there is one."""

    def push(self, tickets: Iterable[Ticket]) -> None:
        """Queue tickets. One whose key is queued already keeps the later revision and higher priority."""

    def pop(self) -> Ticket | None:
        """The best ticket of a host that is ready, which gives no other until `done`.

        An urgent ticket is also given when its host's wait is too long, so that it can be deferred.
        """

    def holds(self, ticket: Ticket) -> bool:
        """Whether the lease that `pop` gave still stands. Without it nothing is sent or committed."""

    def done(self, ticket: Ticket) -> None:
        """The ticket's result is committed, or it was stale."""

    def give_back(self, ticket: Ticket) -> None:
        """In place of `done`: the page was not checked, and is queued again."""

    def wait(self) -> float | None:
        """Seconds until `pop` may give something; None if it takes a `push` or a `done`."""

    def __len__(self) -> int:
        """Tickets that are queued."""

    def take_slot(self, host: str, pause: float = 0.0, *, unpaced: bool = False) -> float:
        """0 if the caller may now send one request, and must call `free_slot`; else seconds to wait.

        Slots are apart from tickets because redirects and robots.txt reach other hosts. No request
        holds two slots, so none can wait for another for ever. `pause` follows the slot if its
        holder dies. An `unpaced` slot waits for the request in flight, but not for the pause.
        """

    def free_slot(self, host: str, pause: float) -> None:
        """Give no slot at this host for `pause` seconds. A longer pause that has begun is kept."""

    def now(self) -> float:
        """The clock that all users of this frontier share."""

    def term(self) -> str | None:
        """None unless this user is the one that feeds due pages. It changes when tickets may be lost."""

    def recall_robots(self, origin: str) -> tuple[float, bytes] | None:
        """When a user of this frontier last read an origin's robots.txt, and its bytes, if they are kept."""

    def share_robots(self, origin: str, body: bytes) -> None:
        """Spare the other users the request."""
