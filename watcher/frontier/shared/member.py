"""A worker's membership of the fleet: its calls to Redis, and what it knows from their answers."""

from __future__ import annotations

import json
import time
import uuid
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from watcher.errors import AwayError, StoreError, UsageError
from watcher.frontier.connection import explained

if TYPE_CHECKING:
    from redis import Redis

Reply = dict[str, Any]
_BEATS_IN_A_LEASE = 15
_SHORTEST_BEAT = 0.25


@dataclass(frozen=True, slots=True)
class Worker:
    id: str
    weight: float  # 0 for a user's spider, which takes host slots and no tickets
    place: str  # a file lock on one machine, which no two live processes hold
    machine: str
    database: str  # tickets name pages by number, so all workers must have the same
    forever: bool  # only these lead
    sends: bool = True  # digests; one that does not leads only where no other can


class Member:
    """One worker's calls to the Redis script. Not thread-safe: the frontier holds a lock around each."""

    def __init__(self, redis: Redis, worker: Worker, lease: float, longest_wait: float) -> None:
        self.worker, self.lease = worker, lease
        self.beat_seconds = max(lease / _BEATS_IN_A_LEASE, _SHORTEST_BEAT)
        self.weights: dict[str, float] = {}  # of the live workers
        self.epoch: str | None = None  # changes when Redis has lost everything
        self.roster: str | None = None  # changes when a worker joins or leaves
        self.leader: str | None = None
        self.since = 0.0  # from when the fleet has never been empty
        self.queued = 0
        self.ticket_at: float | None = None  # on the monotonic clock
        self.fault: StoreError | UsageError | None = None  # of the last call
        self._renewed_at = -float("inf")
        self._clock = time.time() - time.monotonic()
        self._redis, self._token = redis, uuid.uuid4().hex
        self._common = {"worker": worker.id, "token": self._token, "longest_wait": longest_wait}
        folder = files("watcher.frontier.shared")
        source = "".join((folder / name).read_text("utf-8") for name in ("queues.lua", "roster.lua"))
        self._script = redis.register_script(source)

    @property
    def is_renewed(self) -> bool:
        """Whether no other worker can have dropped this one."""
        return time.monotonic() - self._renewed_at < self.lease

    def now(self) -> float:
        """Redis's clock, carried on from its last answer."""
        return time.monotonic() + self._clock

    def call(self, operation: str, **arguments: Any) -> Reply:
        try:
            with explained(self._redis):
                answer = self._script(
                    args=[json.dumps({"operation": operation, **self._common, **arguments})]
                )
        except StoreError as error:
            self.fault = error
            raise
        reply: Reply = json.loads(answer)
        moment = time.monotonic()
        self._clock, self.queued = reply["now"] - moment, reply["queued"]
        self.ticket_at = None if reply["ticket_in"] is False else moment + reply["ticket_in"]
        if "lapsed" in reply:
            self._renewed_at = -float("inf")
        return reply

    def beat(self, leases: dict[str, str], slots: dict[str, float], checked: int) -> set[str]:
        """Join or stay, and tell Redis all that is held. Returns the leases that still stand."""
        worker, sent = self.worker, time.monotonic()
        entry = {name: getattr(worker, name) for name in ("weight", "place", "machine", "forever", "sends")}
        reply = self.call(
            "beat",
            entry=entry | {"token": self._token, "checked": checked},
            database=worker.database,
            lease=self.lease,
            beat=self.beat_seconds,
            epoch=self.epoch or False,
            roster=self.roster,
            leases=leases,
            slots=slots,
        )
        self.fault = _refusal(reply.get("refused"), worker)
        if self.fault:
            raise self.fault
        if listed := reply.get("workers"):
            pairs = zip(listed[::2], listed[1::2], strict=True)
            weights = {name: json.loads(entry)["weight"] for name, entry in pairs}
            self.weights = {name: weight for name, weight in weights.items() if weight}
        self.epoch, self.roster, self.since = reply["epoch"], reply["roster"], reply["since"]
        self.leader, self._renewed_at = reply["leader"] or None, sent
        return set(reply["leases"])


def _refusal(reason: str | None, worker: Worker) -> AwayError | UsageError | None:
    if reason == "id":
        return AwayError(f"Another worker has the id {worker.id}. Give each a WATCHER_WORKER_ID of its own.")
    if reason == "database":
        return UsageError(
            "The workers on this Redis use another database. Give all the same WATCHER_DATABASE_URL "
            "(or data folder), or give this one a Redis database of its own, as in redis://host:6379/1."
        )
    return None
