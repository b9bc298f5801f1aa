"""What surrounds a crawl: its locks, its choice of pages, handing over, and the closing digest."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from watcher.actions import locks, watches
from watcher.actions.deliver import deliver
from watcher.actions.run import Run
from watcher.actions.sync import sync
from watcher.actions.workspace import Workspace
from watcher.errors import BusyError, DeliveryError, UsageError
from watcher.model.pages import Fetch, Ticket
from watcher.policy.urls import canonical, parse_address
from watcher.store import errands, pages
from watcher.store import watches as stored_watches
from watcher.store.errands import Line
from watcher.store.facts import get_fact, set_fact

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.2
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


@contextmanager
def checking(
    workspace: Workspace,
    targets: Sequence[str] = (),
    *,
    everything: bool = False,
    notify: bool = True,
    on_line: Callable[[Line], None] = lambda line: None,
) -> Iterator[Run]:
    """A single run. Crawl inside the block; the digest is sent after it."""
    with ExitStack() as stack:
        if not locks.take(workspace, "check", stack):
            raise BusyError(f"Another check is at work in {workspace.folder}.")
        lists = [path for target in targets if (path := list_path(target))]
        addresses = [target for target in targets if not list_path(target)]
        for problem in sync(workspace, lists):
            logger.warning("%s", problem)
        _mention_contact(workspace)
        run = stack.enter_context(closing(Run(workspace, notify=notify, everything=everything)))
        run.on_line = on_line
        crawl_lock = stack.enter_context(ExitStack())
        alone = locks.take(workspace, "crawl", crawl_lock)
        with workspace.database.write() as connection:
            tickets = _choose(workspace, connection, addresses, lists, everything)
            page_ids = (ticket.page_id for ticket in tickets)
            errand = None if alone else errands.add_check(connection, page_ids, notify, time.time())
        run.push(tickets if errand is None else _wait_for_pages(run, errand, crawl_lock))
        yield run
        _end(run)


@contextmanager
def running(workspace: Workspace, *, notify: bool = True) -> Iterator[Run]:
    """A run that goes on until it is stopped."""
    with ExitStack() as stack:
        # `status` takes the lock for a moment to see whether it is free.
        if not locks.take(workspace, "run", stack, wait=1.0):
            raise BusyError(f"Another `watcher run` is at work in {workspace.folder}. More need Redis.")
        sync(workspace)
        _mention_contact(workspace)
        while not locks.take(workspace, "crawl", stack):
            time.sleep(_POLL_SECONDS)
        run = stack.enter_context(closing(Run(workspace, notify=notify, forever=True)))
        yield run
        try:
            _end(run)
        except DeliveryError as error:
            logger.warning("%s", error)


def fetch_once(
    workspace: Workspace, wanted: Sequence[Mapping[str, Any]], crawl: Callable[[Run], None]
) -> list[Fetch]:
    """Fetch the pages of these watch options politely, and store nothing.

    Whoever is crawling does it; `crawl` is called when nobody is.
    """
    database = workspace.database
    with database.write() as connection:
        asked = {errands.add_fetch(connection, options, time.time()): options for options in wanted}
    with ExitStack() as stack:
        for errand in asked:
            stack.callback(_drop_errand, workspace, errand)
        crawled = False
        while True:
            with database.read() as connection:
                open_errands = asked.keys() & errands.open_errands(connection).keys()
                if crawled or not open_errands:
                    stopped = Fetch(refusal="failed", reason="stopped before the page was fetched")
                    return [errands.fetch_answer(connection, errand) or stopped for errand in asked]
            if crawled := locks.take(workspace, "crawl", stack):
                with closing(Run(workspace, notify=False)) as run:
                    run.push(errands.fetch_ticket(errand, asked[errand]) for errand in sorted(open_errands))
                    crawl(run)
                if run.fault:
                    raise run.fault
            else:
                time.sleep(_POLL_SECONDS)


def list_path(target: str) -> Path | None:
    """The list file that a command's argument names, if it names one and not an address."""
    if "://" in target:
        return None
    path = Path(os.path.abspath(Path(target).expanduser()))  # noqa: PTH100 (resolve() would pin a symlink)
    first = target.replace("\\", "/").split("/")[0]
    starts_with_a_host = first != target and "." in first.strip(".")
    is_meant = target.lower().endswith(_LIST_SUFFIXES) and not starts_with_a_host
    return path if is_meant or os.path.isfile(path) else None  # noqa: PTH113 (it takes overlong names)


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

    for options in read_list(path).watches:
        yield from (stored.id for stored in stored_watches.watches_at(connection, options["url"]))


def _wait_for_pages(run: Run, errand: int, crawl_lock: ExitStack) -> list[Ticket]:
    """Collect results from whoever is crawling. If they stop, what is left is returned to be checked here."""
    workspace, shown = run.workspace, set[int]()
    try:
        while True:
            alone = locks.take(workspace, "crawl", crawl_lock)
            with workspace.database.read() as connection:
                left = errands.page_tickets(connection, errand)
                answers = errands.page_answers(connection, errand, but=shown)
            for line in answers.values():
                run.handed_over.append(line)
                run.on_line(line)
            shown.update(answers)
            if alone or not left:
                return left
            time.sleep(_POLL_SECONDS + len(left) / 10_000)
    finally:
        _drop_errand(workspace, errand)


def _drop_errand(workspace: Workspace, errand: int) -> None:
    with workspace.database.write() as connection:
        errands.remove(connection, errand)


def _end(run: Run) -> None:
    if run.fault:
        raise run.fault
    run.discovery.before_digest()
    if run.notify and (problems := deliver(run.workspace)):
        raise DeliveryError(" ".join(problems) + " The digest is kept, and the next check tries again.")


def _mention_contact(workspace: Workspace) -> None:
    if workspace.settings.contact:
        return
    with workspace.database.write() as connection:
        if get_fact(connection, "contact mentioned"):
            return
        set_fact(connection, "contact mentioned", "yes")
    config = workspace.config or workspace.folder / "watcher.toml"
    logger.warning('Site owners cannot reach you yet. Put contact = "mailto:you@example.com" in %s.', config)
