"""What surrounds a crawl: its locks, its choice of pages, handing over, and the closing digest."""

from __future__ import annotations

import logging
import math
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from watcher.actions import locks, watches
from watcher.actions.awaiting import Awaited, AwaitedFetches, AwaitedPages
from watcher.actions.deliver import deliver, missed_config
from watcher.actions.joining import folder_name, may_crawl
from watcher.actions.outages import patiently
from watcher.actions.retention import apply_retention
from watcher.actions.run import Run
from watcher.actions.sync import sync
from watcher.actions.workspace import Workspace
from watcher.errors import AwayError, BusyError, DeliveryError, UsageError
from watcher.model.pages import Fetch, Ticket
from watcher.policy.urls import canonical, parse_address
from watcher.store import errands, pages
from watcher.store import watches as stored_watches
from watcher.store.errands import Line
from watcher.store.facts import get_fact, set_fact

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.2
_SILENT_TRIES = 25
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


@contextmanager
def checking(
    workspace: Workspace,
    targets: Sequence[str] = (),
    *,
    everything: bool = False,
    notify: bool = True,
    queues_up: bool = False,
    on_line: Callable[[Line], None] = lambda line: None,
) -> Iterator[Run]:
    """A single run. Crawl inside the block; the digest is sent after it."""
    with ExitStack() as stack:
        _be_the_only_check(workspace, stack, queues_up)
        lists = [path for target in targets if (path := list_path(target))]
        addresses = [target for target in targets if not list_path(target)]
        for problem in sync(workspace, lists):
            logger.warning("%s", problem)
        _mention_settings(workspace)
        if workspace.uses_redis and not targets:
            from watcher.actions.start_urls import take_start_urls

            while take_start_urls(workspace):
                pass
        run = stack.enter_context(closing(Run(workspace, notify=notify)))
        run.on_line = on_line
        with ExitStack() as crawling:
            # In a fleet any worker may check any page, so the results always come through an errand.
            alone = not workspace.uses_redis and may_crawl(run, crawling)
            now, run.stands_by = _shared_time(workspace), not alone
            with workspace.database.write() as connection:
                tickets = _choose(workspace, connection, addresses, lists, everything)
                errand = _replace_errand(workspace, connection, [] if alone else tickets, notify, now)
            if errand is not None:
                crawling.callback(_drop_errand, workspace, errand)
                tickets = _wait_for_pages(run, errand, crawling)
            run.push(tickets)
            del tickets  # or each would be kept twice
            yield run
            if not run.fault:
                run.collect()
        try:
            _end(run)
        finally:
            if not run.fault:
                apply_retention(workspace)


@contextmanager
def running(workspace: Workspace, *, notify: bool = True) -> Iterator[Run]:
    """A run that goes on until it is stopped."""
    with ExitStack() as stack:
        # `status` takes the lock for a moment to see whether it is free.
        if not workspace.uses_redis and not locks.take(workspace, "run", stack, wait=1.0):
            where = f"in {workspace.folder}" if workspace.database.path else f"on {workspace.database.name}"
            raise BusyError(f"Another `watcher run` is at work {where}. More need Redis.")
        patiently(lambda: sync(workspace))
        patiently(lambda: _mention_settings(workspace))
        run = stack.enter_context(closing(Run(workspace, notify=notify, forever=True)))
        with ExitStack() as crawling:
            for tries in count(1):
                if patiently(lambda: may_crawl(run, crawling)):
                    break
                if tries == _SILENT_TRIES:
                    logger.warning("Waiting for another crawl to end. Only those on one Redis work together.")
                time.sleep(_POLL_SECONDS)
            yield run
        try:
            if run.shared is None or run.shared.left_last:
                _end(run)
        except (DeliveryError, AwayError) as error:
            logger.warning("%s", error)


def fetch_once(
    workspace: Workspace, wanted: Sequence[Mapping[str, Any]], crawl: Callable[[Run], None]
) -> list[Fetch]:
    """Fetch the pages of these watch options politely, and store nothing.

    Whoever is crawling does it; `crawl` is called when nobody is.
    """
    database, now = workspace.database, _shared_time(workspace)
    with database.write() as connection:
        asked = {errands.add_fetch(connection, options, now): options for options in wanted}
    with ExitStack() as stack:
        for errand in asked:
            stack.callback(_drop_errand, workspace, errand)
        run = stack.enter_context(closing(Run(workspace, notify=False)))
        if _wait(run, AwaitedFetches(database, asked), stack):
            run.push(errands.fetch_ticket(errand, options) for errand, options in asked.items())
            crawl(run)
        if run.fault:
            raise run.fault
        stopped = Fetch(refusal="failed", reason="stopped before the page was fetched")
        with database.read() as connection:
            return [errands.fetch_answer(connection, errand) or stopped for errand in asked]


def list_path(target: str) -> Path | None:
    """The list file that a command's argument names, if it names one and not an address."""
    if "://" in target:
        return None
    path = Path(os.path.abspath(Path(target).expanduser()))  # noqa: PTH100 (resolve() would pin a symlink)
    first = target.replace("\\", "/").split("/")[0]
    starts_with_a_host = first != target and "." in first.strip(".")
    is_meant = target.lower().endswith(_LIST_SUFFIXES) and not starts_with_a_host
    return path if is_meant or os.path.isfile(path) else None  # noqa: PTH113 (it takes overlong names)


def _be_the_only_check(workspace: Workspace, until_closed: ExitStack, queues_up: bool) -> None:
    if locks.take(workspace, "check", until_closed):
        return
    busy = f"Another check is at work in {workspace.folder}."
    if queues_up:
        with suppress(KeyboardInterrupt):
            logger.warning("%s Waiting for it to end.", busy)
            locks.take(workspace, "check", until_closed, wait=math.inf)
            return
    raise BusyError(busy)


def _choose(
    workspace: Workspace,
    connection: Connection,
    addresses: Sequence[str],
    lists: Sequence[Path],
    everything: bool,
) -> list[Ticket]:
    if not addresses and not lists:
        return (
            pages.tickets_for_all(connection)
            if everything
            else pages.tickets_nearly_due(connection, time.time())
        )
    chosen = {watch_id for path in lists for watch_id in _watches_in(connection, path)}
    site_pages: list[int] = []
    for address in addresses:
        found = stored_watches.watches_named(connection, address)
        url = address if found else parse_address(address)
        found = [s for s in found or stored_watches.watches_at(connection, url) if s.state != "removed"]
        known = (
            [] if found else [p.id for p in pages.pages_at(connection, canonical(url)) if p.role != "seed"]
        )
        if pages.tickets_for_pages(connection, known):
            site_pages += known
            continue
        found = found or [watches.add(connection, {"url": url}, workspace.settings)[0]]
        if not any(stored.state == "active" for stored in found):
            raise UsageError(f"{address} is paused. `watcher resume` starts it again.")
        chosen.update(stored.id for stored in found)
    due_by = None if everything else time.time()
    return pages.tickets_for_watches(connection, chosen, due_by) + pages.tickets_for_pages(
        connection, site_pages
    )


def _watches_in(connection: Connection, path: Path) -> Iterator[int]:
    from watcher.config.lists import read_list

    # Its watches go on while it, or their row, cannot be read; `sync` has said so.
    yield from (stored.id for stored in stored_watches.all_watches(connection) if stored.origin == str(path))
    with suppress(UsageError):
        for options in read_list(path).watches:
            yield from (stored.id for stored in stored_watches.watches_at(connection, options["url"]))


def _shared_time(workspace: Workspace) -> float:
    """An errand's time is compared with those of workers, whose own clocks may differ."""
    if workspace.redis is None:
        return time.time()
    from watcher.frontier.connection import time_of

    return time_of(workspace.redis)


def _replace_errand(
    workspace: Workspace, connection: Connection, tickets: Sequence[Ticket], notify: bool, now: float
) -> int | None:
    """The errand of a check that was killed here must not silence this one's events."""
    fact = f"errand of {folder_name(workspace)}"
    if left := get_fact(connection, fact):
        errands.remove(connection, int(left))
    errand = errands.add_check(connection, (t.page_id for t in tickets), notify, now) if tickets else None
    if left or errand:
        set_fact(connection, fact, str(errand or ""))
    return errand


def _wait(run: Run, awaited: Awaited, crawling: ExitStack) -> bool:
    """Collect results from whoever is crawling. True if this run is to crawl for what is left."""
    run.awaited, run.stands_by = awaited, True
    with suppress(KeyboardInterrupt):  # Ctrl-C and Scrapyd's cancel end the wait as they end a crawl
        while True:
            started = time.monotonic()
            allowed = may_crawl(run, crawling)
            run.collect()
            if awaited.is_over:
                break
            if allowed:
                run.awaited, run.stands_by = awaited if run.shared else None, False
                break
            time.sleep(max(_POLL_SECONDS, min(5 * (time.monotonic() - started), 2.0)))
    return not run.stands_by


def _wait_for_pages(run: Run, errand: int, crawling: ExitStack) -> list[Ticket]:
    if not _wait(run, AwaitedPages(run.workspace.database, errand), crawling):
        return []
    with run.workspace.database.read() as connection:
        return errands.page_tickets(connection, errand)


def _drop_errand(workspace: Workspace, errand: int) -> None:
    # Where the database is away, that is the error to report, and it is on its way.
    with suppress(AwayError), workspace.database.write() as connection:
        errands.remove(connection, errand)


def _end(run: Run) -> None:
    if run.fault:
        raise run.fault
    run.discovery.before_digest()
    if run.notify and (problems := deliver(run.workspace)):
        said = "; ".join(problem.rstrip(".") for problem in problems)
        raise DeliveryError(f"Not delivered to {said}. The digest is kept, and the next check tries again.")


def _mention_settings(workspace: Workspace) -> None:
    if missed := missed_config(workspace):
        logger.warning(
            "This database is used with the configuration %s, and this process has none. It keeps the "
            "default delay and leaves the digests to others. Name the file with --config.",
            missed,
        )
    if missed or workspace.settings.contact:
        return
    with workspace.database.write() as connection:
        if get_fact(connection, "contact mentioned"):
            return
        set_fact(connection, "contact mentioned", "yes")
    config = workspace.config or workspace.folder / "watcher.toml"
    logger.warning('Site owners cannot reach you yet. Put contact = "mailto:you@example.com" in %s.', config)
