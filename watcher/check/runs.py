"""What surrounds a crawl: its locks, its choice of pages, handing over, and the closing digest."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from watcher import locks
from watcher.check.awaiting import Awaited, AwaitedFetches, AwaitedPages
from watcher.check.joining import folder_name, join
from watcher.check.outages import retrying
from watcher.check.run import OnResult, Run
from watcher.check.start_urls import take_start_urls
from watcher.config.lists import list_path, read_list
from watcher.errors import AwayError, BusyError, DeliveryError, UsageError
from watcher.frontier.connection import time_of
from watcher.frontier.local import LocalFrontier
from watcher.history.pruning import prune
from watcher.model.pages import Fetch, Ticket
from watcher.notify.deliver import deliver, missed_config
from watcher.notify.ping import ping
from watcher.store import jobs, pages
from watcher.store import watches as stored_watches
from watcher.store.facts import get_fact, set_fact
from watcher.urls import canonical, parse_address
from watcher.watches import manage
from watcher.watches.sync import sync
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.2
_SILENT_TRIES = 25


@contextmanager
def checking(
    workspace: Workspace,
    targets: Sequence[str] = (),
    *,
    everything: bool = False,
    notify: bool = True,
    digest: bool = True,
    queues_up: bool = False,
    on_result: OnResult | None = None,
) -> Iterator[Run]:
    """A single run. Crawl inside the block. Without `digest`, its events wait for a later run's."""
    with ExitStack() as stack:
        _take_check_lock(workspace, stack, queues_up)
        lists = [path for target in targets if (path := list_path(target))]
        addresses = [target for target in targets if not list_path(target)]
        for problem in sync(workspace, lists):
            logger.warning("%s", problem)
        mention_settings(workspace)
        while workspace.uses_redis and not targets and take_start_urls(workspace):
            pass
        with ExitStack() as crawling:
            # In a fleet any worker may check any page, so the results always come through a job.
            alone = None if workspace.uses_redis else join(workspace, crawling, forever=False, notify=notify)
            now = _shared_time(workspace)
            with workspace.database.write() as connection:
                tickets = _choose(workspace, connection, addresses, lists, everything)
                job = _replace_job(workspace, connection, [] if alone else tickets, notify, now)
            if job is None:
                run = Run(workspace, alone or LocalFrontier(0), notify=notify, on_result=on_result)
            else:
                crawling.callback(_drop_job, workspace, job)
                awaited = AwaitedPages(workspace.database, job)
                run, may_crawl = _wait(workspace, awaited, crawling, notify, on_result)
                with workspace.database.read() as connection:
                    tickets = jobs.page_tickets(connection, job) if may_crawl else []
            crawling.callback(run.close)
            run.queue.push(tickets)
            del tickets  # or each would be kept twice
            yield run
            if not run.health.fault:
                run.collect()
        if run.health.fault:
            raise run.health.fault
        if digest:
            close_run(workspace, notify=notify)


@contextmanager
def running(workspace: Workspace, *, notify: bool = True, on_result: OnResult | None = None) -> Iterator[Run]:
    """A run that goes on until it is stopped."""
    with ExitStack() as stack:
        # `status` takes the lock for a moment to see whether it is free.
        if not workspace.uses_redis and not locks.take(workspace, "run", stack, wait=1.0):
            where = f"in {workspace.folder}" if workspace.database.path else f"on {workspace.database.name}"
            raise BusyError(f"Another `watcher run` is at work {where}. More need Redis.")
        retrying(lambda: sync(workspace))
        retrying(lambda: mention_settings(workspace))
        with ExitStack() as crawling:
            tries = count(1)
            while not (frontier := retrying(lambda: join(workspace, crawling, forever=True, notify=notify))):
                if next(tries) == _SILENT_TRIES:
                    logger.warning("Waiting for another crawl to end. Only those on one Redis work together.")
                time.sleep(_POLL_SECONDS)
            run = Run(workspace, frontier, notify=notify, forever=True, on_result=on_result)
            yield crawling.enter_context(closing(run))
        try:
            if notify and frontier.left_last:
                _send_digest(workspace)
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
        asked = {jobs.add_fetch(connection, options, now): options for options in wanted}
    with ExitStack() as stack:
        for job in asked:
            stack.callback(_drop_job, workspace, job)
        run, may_crawl = _wait(workspace, AwaitedFetches(database, asked), stack, False, None)
        stack.callback(run.close)
        if may_crawl:
            run.queue.push(jobs.fetch_ticket(job, options) for job, options in asked.items())
            crawl(run)
        if run.health.fault:
            raise run.health.fault
        stopped = Fetch(refusal="failed", reason="stopped before the page was fetched")
        with database.read() as connection:
            return [jobs.fetch_answer(connection, job) or stopped for job in asked]


def _take_check_lock(workspace: Workspace, until_closed: ExitStack, queues_up: bool) -> None:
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
        found = found or [manage.add(connection, {"url": url}, workspace.settings)[0]]
        if not any(stored.state == "active" for stored in found):
            raise UsageError(f"{address} is paused. `watcher resume` starts it again.")
        manage.refuse_spider(found[0])
        chosen.update(stored.id for stored in found)
    due_by = None if everything else time.time()
    return pages.tickets_for_watches(connection, chosen, due_by) + pages.tickets_for_pages(
        connection, site_pages
    )


def _watches_in(connection: Connection, path: Path) -> Iterator[int]:
    # Its watches go on while it, or their row, cannot be read; `sync` has said so.
    yield from (stored.id for stored in stored_watches.all_watches(connection) if stored.origin == str(path))
    with suppress(UsageError):
        for options in read_list(path).watches:
            yield from (stored.id for stored in stored_watches.watches_at(connection, options["url"]))


def _shared_time(workspace: Workspace) -> float:
    """The time on the clock that all workers share, since their own may differ."""
    if workspace.redis is None:
        return time.time()
    return time_of(workspace.redis)


def _replace_job(
    workspace: Workspace, connection: Connection, tickets: Sequence[Ticket], notify: bool, now: float
) -> int | None:
    """Add a job for these tickets. That of a killed check goes, or it could silence this one's events."""
    fact = f"job of {folder_name(workspace)}"
    if left := get_fact(connection, fact):
        jobs.remove(connection, int(left))
    job = jobs.add_check(connection, (t.page_id for t in tickets), notify, now) if tickets else None
    if left or job:
        set_fact(connection, fact, str(job or ""))
    return job


def _wait(
    workspace: Workspace, awaited: Awaited, crawling: ExitStack, notify: bool, on_result: OnResult | None
) -> tuple[Run, bool]:
    """Collect results from whoever is crawling. Returns the run, and whether it is to crawl for the rest."""
    run = Run(workspace, LocalFrontier(0), notify=notify, awaited=awaited, on_result=on_result)
    with suppress(KeyboardInterrupt):  # Ctrl-C and Scrapyd's cancel end the wait as they end a crawl
        while True:
            started = time.monotonic()
            frontier = join(workspace, crawling, forever=False, notify=notify)
            run.collect()
            if awaited.is_over:
                break
            if frontier:
                shared = awaited if workspace.uses_redis else None
                crawler = Run(workspace, frontier, notify=notify, awaited=shared, on_result=on_result)
                crawler.handed_over += run.handed_over
                return crawler, True
            time.sleep(max(_POLL_SECONDS, min(5 * (time.monotonic() - started), 2.0)))
    run.awaited = None
    return run, False


def _drop_job(workspace: Workspace, job: int) -> None:
    # Where the database is away, that is the error to report, and it is on its way.
    with suppress(AwayError), workspace.database.write() as connection:
        jobs.remove(connection, job)


def close_run(workspace: Workspace, *, notify: bool = True) -> None:
    """Send the digest and the ping, and apply retention."""
    try:
        if notify:
            _send_digest(workspace)
            ping(workspace)
    finally:
        prune(workspace)


def _send_digest(workspace: Workspace) -> None:
    if problems := deliver(workspace):
        said = "; ".join(problem.rstrip(".") for problem in problems)
        raise DeliveryError(f"Not delivered to {said}. The digest is kept, and the next check tries again.")


def mention_settings(workspace: Workspace) -> None:
    """Warn of a missing configuration, and once of a missing `contact`."""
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
