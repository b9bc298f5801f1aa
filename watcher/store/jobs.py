"""Jobs: pages to check, or an address to fetch, for a command that waits in another process."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from watcher.batches import batches
from watcher.model.content import Snapshot
from watcher.model.pages import Check, CheckResult, Fetch, Ticket
from watcher.model.watch import Watch
from watcher.store.database import upsert
from watcher.store.pages import WITH_ACTIVE_WATCH, tickets
from watcher.store.schema import job_pages, jobs, pages, watches
from watcher.urls import host_of

_ABANDONED_SECONDS = 7 * 86400
_ANSWERED = [
    field.name for field in fields(Fetch) if field.name not in ("snapshot", "screenshot", "sitemaps")
]
_OPEN = job_pages.c.line.is_(None)
_ALL = select(jobs.c.id, jobs.c.options).where(jobs.c.answer.is_(None))
_WAITING = (
    select(jobs.c.id, jobs.c.notify)
    .join(job_pages)
    .where(job_pages.c.page_id == bindparam("page"), _OPEN, jobs.c.created_at <= bindparam("started"))
)
_ANSWERED_PAGE = select(job_pages.c.page_id).where(
    job_pages.c.job_id == bindparam("job"), job_pages.c.page_id == bindparam("page"), ~_OPEN
)
_NEWEST = (
    select(func.max(jobs.c.created_at))
    .join_from(jobs, job_pages)
    .where(job_pages.c.page_id == bindparam("page"), _OPEN)
)


@dataclass(frozen=True, slots=True)
class Waiting:
    id: int
    notify: bool


def add_check(connection: Connection, page_ids: Iterable[int], notify: bool, now: float) -> int:
    job_id = _add(connection, now, notify=notify)
    add_pages(connection, job_id, page_ids)
    return job_id


def add_fetch(connection: Connection, options: Mapping[str, Any], now: float) -> int:
    return _add(connection, now, notify=False, options=dict(options))


def add_pages(connection: Connection, job_id: int, page_ids: Iterable[int]) -> None:
    if rows := [{"job_id": job_id, "page_id": page_id} for page_id in page_ids]:
        connection.execute(upsert(connection, job_pages).on_conflict_do_nothing(), rows)


def remove(connection: Connection, job_id: int) -> None:
    connection.execute(delete(jobs).where(jobs.c.id == job_id))


def open_jobs(connection: Connection) -> dict[int, Mapping[str, Any] | None]:
    """Each job that is not answered, with the watch to fetch where it is a fetch."""
    return {row.id: row.options for row in connection.execute(_ALL)}


def fetch_ticket(job_id: int, options: Mapping[str, Any]) -> Ticket:
    return Ticket(0, 0, host_of(options["url"]), job=job_id)


def page_tickets(connection: Connection, job_id: int) -> list[Ticket]:
    """Tickets for the job's pages that have no result yet."""
    open_pages = select(job_pages.c.page_id).where(job_pages.c.job_id == job_id, _OPEN)
    return tickets(connection, pages.c.id.in_(open_pages))


def has_open_pages(connection: Connection, job_id: int) -> bool:
    """Whether a page of the job has no result yet. Those of a watch that was paused do not count."""
    query = select(job_pages.c.page_id).select_from(job_pages.join(pages).join(watches, WITH_ACTIVE_WATCH))
    mine = job_pages.c.job_id == job_id
    return connection.scalar(query.where(mine, _OPEN).limit(1)) is not None


def asked_at(connection: Connection, ticket: Ticket) -> float | None:
    """When the last command that waits for this ticket asked for it."""
    query = _NEWEST if ticket.job is None else select(jobs.c.created_at).where(jobs.c.id == ticket.job)
    moment: float | None = connection.scalar(query, {"page": ticket.page_id})
    return moment


def waiting_for(connection: Connection, page_id: int, started: float) -> list[Waiting]:
    """The jobs that a check answers: one that began before a job was made is too old for it."""
    return [Waiting(*row) for row in connection.execute(_WAITING, {"page": page_id, "started": started})]


def answer_page(connection: Connection, job_id: int, page_id: int, line: CheckResult) -> None:
    mine = (job_pages.c.job_id == job_id) & (job_pages.c.page_id == page_id)
    connection.execute(update(job_pages).where(mine).values(line=line))


def answer_with_failure(connection: Connection, check: Check, reason: str) -> None:
    ticket, url, watch = check.ticket, check.page.url, check.watch.label
    if ticket.job is not None:
        answer_fetch(connection, ticket.job, Fetch(refusal="failed", reason=reason))
        return
    line = {"url": url, "watch": watch, "result": "failed", "http": None, "reason": reason}
    waiting = update(job_pages).where(job_pages.c.page_id == ticket.page_id, _OPEN)
    connection.execute(waiting.values(line=line | {"edits": [], "events": []}))


def is_answered(connection: Connection, job_id: int, page_id: int) -> bool:
    return connection.scalar(_ANSWERED_PAGE, {"job": job_id, "page": page_id}) is not None


def page_answers(connection: Connection, job_id: int, but: Container[int] = ()) -> dict[int, CheckResult]:
    answered = select(job_pages.c.page_id).where(job_pages.c.job_id == job_id, ~_OPEN)
    new = [page_id for page_id in connection.scalars(answered) if page_id not in but]
    lines = answered.add_columns(job_pages.c.line)
    return {
        row.page_id: row.line
        for batch in batches(new)
        for row in connection.execute(lines.where(job_pages.c.page_id.in_(batch)))
    }


def watch_to_fetch(connection: Connection, job_id: int) -> Watch | None:
    options = connection.scalar(_ALL.with_only_columns(jobs.c.options).where(jobs.c.id == job_id))
    return Watch.from_options(options) if options else None


def answer_fetch(connection: Connection, job_id: int, fetch: Fetch) -> None:
    answer = {name: getattr(fetch, name) for name in _ANSWERED}
    if snapshot := fetch.snapshot:
        answer["snapshot"] = [snapshot.url, snapshot.content_type]
    values = {"answer": answer, "body": snapshot.body if snapshot else None}
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(values))


def fetch_answer(connection: Connection, job_id: int) -> Fetch | None:
    row = connection.execute(select(jobs.c.answer, jobs.c.body).where(jobs.c.id == job_id)).first()
    if row is None or row.answer is None:
        return None
    answer = dict(row.answer)
    if described := answer.get("snapshot"):
        answer["snapshot"] = Snapshot(described[0], row.body, described[1])
    return Fetch(**answer)


def _add(connection: Connection, now: float, **values: Any) -> int:
    # A command that was killed leaves its job behind.
    connection.execute(delete(jobs).where(jobs.c.created_at < now - _ABANDONED_SECONDS))
    return int(connection.scalar(insert(jobs).values(created_at=now, **values).returning(jobs.c.id)) or 0)
