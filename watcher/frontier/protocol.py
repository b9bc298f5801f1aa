"""The frontier: a queue of tickets for each host, and the turns that requests take at a host."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from watcher.model.pages import Ticket

BUSY_WAIT = 0.05  # how soon to ask again for a host that another request is using


class Frontier(Protocol):
    """It can be lost at any time: the database says what is due."""

    def push(self, tickets: Iterable[Ticket]) -> None:
        """Queue tickets. One whose key is queued already keeps the later revision and higher priority."""

    def pop(self) -> Ticket | None:
        """The best ticket of a host that is ready, which gives no other until `done`.

        An impatient ticket is also given when its host's wait is too long, so that it can be deferred.
        """

    def done(self, ticket: Ticket) -> None:
        """The ticket's result is committed, or it was void."""

    def wait(self) -> float | None:
        """Seconds until `pop` may give something; None if it takes a `push` or a `done`."""

    def __len__(self) -> int:
        """Tickets that are queued."""

    def take_turn(self, host: str) -> float:
        """0 if the caller may now send one request, and must call `end_turn`; else seconds to wait.

        Turns are apart from tickets because redirects and robots.txt reach other hosts. No request
        holds two turns, so none can wait for another for ever.
        """

    def end_turn(self, host: str, pause: float) -> None:
        """Give no turn at this host for `pause` seconds."""

    def now(self) -> float:
        """The clock that all users of this frontier share."""
