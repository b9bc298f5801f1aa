"""One process's part in a spider's run. With Redis, several share one, and the last to leave ends it."""

import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count

from sqlalchemy import Connection

from watcher import locks
from watcher.errors import BusyError
from watcher.frontier.connection import explained
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch
from watcher.sites.filters import NO_SITE, Filters, new_stamp
from watcher.store import items, requests, sites, watches
from watcher.store.sites import Site
from watcher.store.spiders import SpiderState, get_state, save_state
from watcher.workspace import Workspace


class SpiderRun:
    def __init__(
        self,
        workspace: Workspace,
        options: Mapping[str, str],
        code: str,
        stack: ExitStack,
        *,
        waits: bool,
    ) -> None:
        """Takes a lock until `stack` closes. The others see by it whether this process is alive."""
        self.workspace, self.code, self.token = workspace, code, uuid.uuid4().hex
        stored = _watch(workspace, options)
        self.watch, self.muted, self.is_paused = stored.watch, stored.muted, stored.state != "active"
        self.lock = self._take_lock(stack, waits)
        self.filters = Filters(workspace)
        stack.callback(self.filters.close)
        self.state = SpiderState(self.watch.id)  # as it was when this process joined

    @property
    def number(self) -> int:
        return self.state.run

    @property
    def is_baseline(self) -> bool:
        return not self.state.complete_run

    @property
    def is_new_code(self) -> bool:
        return self.state.code != self.code

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.workspace.database.write(only=f"watch {self.watch.id}") as connection:
            yield connection

    @contextmanager
    def changing_state(self) -> Iterator[tuple[Connection, SpiderState]]:
        with self.writing() as connection:
            state = get_state(connection, self.watch.id)
            yield connection, state
            save_state(connection, state)

    def join(self, leftovers: Sequence[str]) -> None:
        """Join the run that is under way, or begin one. A new one deletes the Redis keys `leftovers`."""
        seen, redis = self.filters.current(self.watch), self.workspace.redis
        with self.changing_state() as (connection, state), explained(redis):
            self._drop_dead_workers(connection, state)
            if not any(worker["in_run"] for worker in state.workers.values()):
                state.run, state.problem = state.run + 1, None
                owed = {known.source for known in items.owed_items(connection, self.watch.id) if known.source}
                requests.change_requests(connection, self.watch.id, owed, checked_at=None)
                # A new stamp, so that a filter whose file this process never gets to save is rebuilt.
                site = sites.get_site(connection, self.watch.id) or Site(self.watch.id, "", "", "", NO_SITE)
                sites.save_site(connection, replace(site, stamp=(stamp := new_stamp())))
                seen.restamp(site.stamp, stamp)
                if redis:
                    redis.delete(self._busy_key, *leftovers)
            state.workers[self.lock] = {"token": self.token, "in_run": True}
            self.set_busy(True)
        self.state = state

    @contextmanager
    def leaving(self, problem: str | None) -> Iterator[tuple[Connection, SpiderState] | None]:
        """Leave the run. Gives None unless it ends here. `problem` says why this process stopped short."""
        if not self.filters.is_current(self.watch):
            problem = problem or "Redis lost its data meanwhile"
        with self.changing_state() as (connection, state):
            self._drop_dead_workers(connection, state)
            state.workers[self.lock] = {"token": self.token, "in_run": False}
            state.problem = state.problem or problem
            is_last = state.run == self.number and not any(each["in_run"] for each in state.workers.values())
            yield (connection, state) if is_last else None

    def take_owed(self) -> list[Page]:
        """The items that are still to be passed on again. This process will do so."""
        with self.changing_state() as (connection, state):
            self._drop_dead_workers(connection, state)
            owed = [known.page for known in items.owed_items(connection, self.watch.id)]
            items.replace_pending(connection, self.watch.id, items.OWED, self.token)
        return owed

    def retire(self, undelivered: Iterable[str], *, delivered: bool) -> None:
        """End this process's part. The next run passes on again what was not `delivered`."""
        with self.changing_state() as (connection, state):
            self._drop_dead_workers(connection, state)
            state.workers.pop(self.lock, None)
            items.change_items(connection, self.watch.id, undelivered, pending=items.OWED)
            items.replace_pending(connection, self.watch.id, self.token, None if delivered else items.OWED)

    def set_busy(self, busy: bool) -> None:
        if redis := self.workspace.redis:
            with explained(redis):
                (redis.sadd if busy else redis.srem)(self._busy_key, self.lock)

    def others_are_busy(self) -> bool:
        """Whether another process has requests under way, which may lead to more."""
        if (redis := self.workspace.redis) is None:
            return False
        with explained(redis):
            busy = [name.decode() for name in redis.sscan_iter(self._busy_key)]
        return any(self._is_held(lock) for lock in busy if lock != self.lock)

    @property
    def _busy_key(self) -> str:
        return f"watcher:spider:{self.watch.id}:busy"

    def _take_lock(self, stack: ExitStack, waits: bool) -> str:
        for number in count(1):
            lock = f"spider-{self.watch.id}-{number if self.workspace.uses_redis else 1}"
            if locks.take_named(self.workspace, lock, stack):
                break
            if self.workspace.uses_redis:
                continue
            if not waits:
                raise BusyError(
                    f"The spider {self.watch.label} is running already. More processes need Redis."
                )
            time.sleep(0.5)
        return lock

    def _is_held(self, lock: str) -> bool:
        with ExitStack() as stack:
            return not locks.take_named(self.workspace, lock, stack)

    def _drop_dead_workers(self, connection: Connection, state: SpiderState) -> None:
        for lock, worker in list(state.workers.items()):
            if worker["token"] != self.token and (lock == self.lock or not self._is_held(lock)):
                del state.workers[lock]
                items.replace_pending(connection, self.watch.id, worker["token"], items.OWED)
                if worker["in_run"]:
                    state.problem = "one of its processes died"


def _watch(workspace: Workspace, options: Mapping[str, str]) -> StoredWatch:
    """The spider's watch, added if it is new. One that was removed comes back with its history."""
    with workspace.database.write() as connection:
        if (stored := watches.spider_at(connection, options["url"])) is None:
            watches.add_watches(connection, [options], None, time.time())
        elif stored.state == "removed":
            watches.set_state(connection, stored.id, "active")
        stored = watches.spider_at(connection, options["url"])
    assert stored
    return stored
