"""The frontier of a single process."""

from __future__ import annotations

import heapq
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from watcher.frontier.protocol import BUSY_WAIT
from watcher.model.pages import Ticket

_SPARE_HOSTS = 1000


@dataclass(slots=True)
class _Host:
    tickets: dict[int, Ticket] = field(default_factory=dict)
    order: list[tuple[bool, float, int, int]] = field(default_factory=list)  # a heap; may name gone tickets
    leased: bool = False
    in_use: bool = False
    ready_at: float = 0.0
    listed_at: float | None = None  # its live entry among the waiting hosts

    def is_idle(self, now: float) -> bool:
        return not (self.tickets or self.leased or self.in_use) and self.ready_at <= now

    def best(self) -> Ticket:
        """A page that was moved up has left a place behind, which its next ticket must not take."""
        while True:
            is_routine, rank, _, key = self.order[0]
            if (ticket := self.tickets.get(key)) and (not ticket.urgent, -ticket.priority) == (
                is_routine,
                rank,
            ):
                return ticket
            heapq.heappop(self.order)


class LocalFrontier:
    """Pauses run on the monotonic clock, so that setting the time neither shortens nor stretches them."""

    workers, since, checked, left_last = 1, 0.0, 0, True

    def __init__(self, longest_wait: float) -> None:
        self.on_tickets: Callable[[], object] = lambda: None
        self._longest_wait = longest_wait
        self._hosts: dict[str, _Host] = {}
        self._waiting: list[tuple[float, str]] = []  # a heap of hosts by when they give a ticket
        self._arrivals = count()
        self._size = 0
        self._prune_at = _SPARE_HOSTS

    def push(self, tickets: Iterable[Ticket]) -> None:
        touched = set()
        for ticket in tickets:
            host = self._host(ticket.host)
            queued = host.tickets.get(ticket.key)
            merged = ticket if queued is None else _merge(queued, ticket)
            host.tickets[ticket.key] = merged
            self._size += queued is None
            if queued is None or (merged.urgent, merged.priority) != (queued.urgent, queued.priority):
                place = (not merged.urgent, -merged.priority, next(self._arrivals), merged.key)
                heapq.heappush(host.order, place)
                touched.add(ticket.host)
        for name in sorted(touched):
            self._list(name)

    def pop(self) -> Ticket | None:
        if self.wait() != 0:
            return None
        host = self._hosts[heapq.heappop(self._waiting)[1]]
        host.leased, host.listed_at = True, None
        self._size -= 1
        ticket = host.tickets.pop(host.best().key)
        heapq.heappop(host.order)
        return ticket

    def holds(self, ticket: Ticket) -> bool:
        return ticket.host in self._hosts and self._hosts[ticket.host].leased

    def done(self, ticket: Ticket) -> None:
        self._host(ticket.host).leased = False
        self._list(ticket.host)
        if len(self._hosts) > self._prune_at:
            now = time.monotonic()
            self._hosts = {name: host for name, host in self._hosts.items() if not host.is_idle(now)}
            self._prune_at = len(self._hosts) * 5 // 4 + _SPARE_HOSTS

    def give_back(self, ticket: Ticket) -> None:
        self.push([ticket])
        self.done(ticket)

    def wait(self) -> float | None:
        while self._waiting:
            moment, name = self._waiting[0]
            if name in self._hosts and self._hosts[name].listed_at == moment:
                return max(0.0, moment - time.monotonic())
            heapq.heappop(self._waiting)
        return None

    def __len__(self) -> int:
        return self._size

    def take_slot(self, host: str, pause: float = 0.0, *, unpaced: bool = False) -> float:
        state = self._host(host)
        if state.in_use:
            return BUSY_WAIT
        wait = 0.0 if unpaced else max(0.0, state.ready_at - time.monotonic())
        state.in_use = not wait
        return wait

    def free_slot(self, host: str, pause: float) -> None:
        state = self._host(host)
        state.in_use, state.ready_at = False, max(state.ready_at, time.monotonic() + pause)
        self._list(host)

    def __bool__(self) -> bool:
        return True

    def pulse(self) -> None:
        """Nobody could take over."""

    def now(self) -> float:
        return time.time()

    def term(self) -> str | None:
        return "alone"

    def recall_robots(self, origin: str) -> tuple[float, bytes] | None:
        return None

    def share_robots(self, origin: str, body: bytes) -> None:
        """There is nobody to share it with."""

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            self._hosts[name] = _Host()
        return self._hosts[name]

    def _list(self, name: str) -> None:
        host = self._hosts[name]
        if host.leased or not host.tickets:
            host.listed_at = None
            return
        now = time.monotonic()
        too_long = host.ready_at - now > self._longest_wait and host.best().urgent
        moment = now if too_long else host.ready_at
        if moment != host.listed_at:
            host.listed_at = moment
            heapq.heappush(self._waiting, (moment, name))


def _merge(queued: Ticket, pushed: Ticket) -> Ticket:
    if queued == pushed:
        return queued
    return replace(
        max(queued, pushed, key=lambda ticket: (ticket.revision, ticket.confirming)),
        priority=max(queued.priority, pushed.priority),
        urgent=queued.urgent or pushed.urgent,
    )
