"""One worker's side of the shared frontier."""

from __future__ import annotations

import json
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from watcher.batches import batches
from watcher.errors import StoreError, WatcherError
from watcher.frontier.connection import explained
from watcher.frontier.ownership import owner_of
from watcher.frontier.protocol import BUSY_WAIT, ROBOTS_SECONDS
from watcher.frontier.shared.member import Member, Reply, Worker
from watcher.model.pages import Ticket

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)
_HUNG_LEASES = 8
_FIELDS = [field.name for field in fields(Ticket)]


class SharedFrontier:
    """Call `beat` once to join, and then keep it `beating`."""

    def __init__(self, redis: Redis, worker: Worker, lease: float, longest_wait: float) -> None:
        self.member = Member(redis, worker, lease, longest_wait)
        self.on_tickets: Callable[[], object] = lambda: None  # called in the heartbeat's thread
        self.checked = 0  # for `status`
        self.left_last = False
        self._redis, self._lock = redis, threading.RLock()
        self._leases: dict[str, Ticket] = {}
        self._slots: dict[str, float] = {}
        self._claimed: tuple[str | None, str | None] | None = None
        self._pulse = time.monotonic()

    def push(self, tickets: Iterable[Ticket]) -> None:
        for batch in batches(tickets):
            encoded, hosts = [_encode(ticket) for ticket in batch], sorted({ticket.host for ticket in batch})
            with self._working():
                while not self._assign(encoded, [(h, owner_of(h, self.member.weights)) for h in hosts]):
                    self._renew()

    def pop(self) -> Ticket | None:
        with self._working():
            while self.wait() == 0:
                if text := self._call("pop").get("ticket"):
                    values = json.loads(text)
                    ticket = Ticket(**{name: values[name] for name in _FIELDS if name in values})
                    self._leases[ticket.host] = ticket
                    return ticket
        return None

    def holds(self, ticket: Ticket) -> bool:
        if not self.member.is_renewed:
            with suppress(WatcherError), self._working():
                self._renew()
        return self.member.is_renewed and self._leases.get(ticket.host) is ticket

    def done(self, ticket: Ticket) -> None:
        # Where Redis is away, the next beat gives the ticket back, and its revision makes it stale.
        with self._lock, suppress(WatcherError):
            if self._forget(ticket) and not self.member.fault:
                self._call("done", host=ticket.host)

    def give_back(self, ticket: Ticket) -> None:
        with self._lock, suppress(WatcherError):
            if self._forget(ticket) and not self.member.fault:
                self._renew()

    def wait(self) -> float | None:
        """Seconds until `pop` may give something. Others' tickets are learned of at the next beat."""
        moment = self.member.ticket_at
        return None if moment is None else max(0.0, moment - time.monotonic())

    def __len__(self) -> int:
        return self.member.queued

    def __bool__(self) -> bool:
        """True even when it is empty."""
        return True

    def take_slot(self, host: str, pause: float = 0.0, *, unpaced: bool = False) -> float:
        with self._working():
            if host in self._slots:
                return BUSY_WAIT
            reply = self._call("take_slot", host=host, pause=pause, unpaced=unpaced)
            if not reply.get("slot"):
                return reply.get("slot_in") or BUSY_WAIT
            self._slots[host] = pause
            return 0.0

    def free_slot(self, host: str, pause: float) -> None:
        with self._lock, suppress(WatcherError):
            self._slots.pop(host, None)
            if not self.member.fault:
                self._call("free_slot", host=host, pause=pause)

    @property
    def workers(self) -> int:
        return len(self.member.weights)

    @property
    def since(self) -> float:
        return self.member.since

    def now(self) -> float:
        return self.member.now()

    def term(self) -> str | None:
        member = self.member
        leads = member.leader == member.worker.id and member.is_renewed and not member.fault
        return f"{member.epoch} {member.since}" if leads else None

    def recall_robots(self, origin: str) -> tuple[float, bytes] | None:
        with self._working(), explained(self._redis):
            stored: Any = self._redis.get(f"watcher:robots:{origin}")
        if stored is None:
            return None
        moment, _, body = stored.partition(b"\n")
        return float(moment), body

    def share_robots(self, origin: str, body: bytes) -> None:
        with self._working(), explained(self._redis):
            stored = b"%f\n%s" % (self.now(), body)
            self._redis.set(f"watcher:robots:{origin}", stored, ex=int(ROBOTS_SECONDS))

    def beat(self) -> None:
        """Renew the leases, and claim this worker's hosts if the fleet has changed."""
        with self._lock:
            self._renew()
            roster = self.member.epoch, self.member.roster
        if roster != self._claimed and self.member.worker.weight and self._claim():
            self._claimed = roster

    def pulse(self) -> None:
        """Note that the worker can work. One that hangs, or has lost the database, gives up its hosts."""
        self._pulse = time.monotonic()
        self._raise_fault()

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Beat in a thread, since a commit can keep the crawl waiting for longer than a lease. Then leave."""
        stop = threading.Event()

        def keep_beating() -> None:
            hung = False
            while not stop.wait(self.member.beat_seconds):
                silent = time.monotonic() - self._pulse if self.member.worker.weight else 0.0
                was_hung, hung = hung, silent > _HUNG_LEASES * self.member.lease
                if not hung:
                    with suppress(WatcherError):  # it stays in `member.fault`, for the next call to raise
                        self.beat()
                elif not was_hung:
                    logger.warning("This worker is held up, perhaps by the database. It gives up its hosts.")
                if self.member.ticket_at is not None or self.member.fault:
                    self.on_tickets()

        thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self.leave()

    def leave(self) -> None:
        with suppress(WatcherError), self._working():
            reply = self.member.call("leave", forever=self.member.worker.forever)
            self.left_last = reply.get("last", False)

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Hold the lock, or raise at once while Redis is away: only the heartbeat waits for it."""
        self._raise_fault()
        with self._lock:
            yield

    def _raise_fault(self) -> None:
        if fault := self.member.fault:
            raise type(fault)(*fault.args)

    def _call(self, operation: str, **arguments: Any) -> Reply:
        reply = self.member.call(operation, **arguments)
        if "lapsed" in reply:
            self._renew()
        return reply

    def _renew(self) -> None:
        leases = {host: json.dumps(_encode(ticket)) for host, ticket in self._leases.items()}
        standing = self.member.beat(leases, self._slots, self.checked)
        self._leases = {host: ticket for host, ticket in self._leases.items() if host in standing}

    def _forget(self, ticket: Ticket) -> bool:
        """Drop the ticket's lease. False if that was lost; its host may be leased again by now."""
        return self._leases.get(ticket.host) is ticket and bool(self._leases.pop(ticket.host))

    def _assign(self, tickets: Sequence[dict[str, Any]], owners: Sequence[tuple[str, str]]) -> bool:
        reply = self.member.call("assign", roster=self.member.roster, tickets=tickets, owners=owners)
        return "stale" not in reply and "lapsed" not in reply

    def _claim(self) -> bool:
        """Take the hosts that this worker now owns. False if the fleet has changed again meanwhile."""
        me, weights = self.member.worker.id, self.member.weights
        try:
            with explained(self._redis):
                listed = self._redis.hscan_iter("watcher:owners", count=500)
                others = [host.decode() for host, owner in listed if owner.decode() != me]
        except StoreError as error:
            self.member.fault = error
            raise
        for batch in batches((host, me) for host in others if owner_of(host, weights) == me):
            with self._lock:
                if self.member.weights is not weights or not self._assign([], batch):
                    return False
        return True


def _encode(ticket: Ticket) -> dict[str, Any]:
    values = {name: value for name in _FIELDS if (value := getattr(ticket, name)) is not None}
    return values | {"key": ticket.key}
