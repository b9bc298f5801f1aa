"""`list`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import typer
from sqlalchemy import Connection

from watcher.check.rates import changes_a_day, rate_in_words, site_changes_a_day
from watcher.cli.options import AsJson, Tag, workspace
from watcher.cli.output import say, say_json, short_time, state, styled, table
from watcher.errors import UsageError
from watcher.model.events import iso_time
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch, has_tag
from watcher.sites.coverage import Coverage, Gap, coverage, gaps
from watcher.store.overview import next_checks, watches_with_seeds
from watcher.store.pages import pages_of
from watcher.watches.manage import find_watch

app = typer.Typer()


class _Row(NamedTuple):
    """A watch with its seed, or one page of it."""

    stored: StoredWatch
    page: Page
    every: str
    changes_a_day: float | None
    due_at: float | None
    coverage: Coverage | None = None
    gap: Gap | None = None


@app.command("list")
def list_watches(
    site: Annotated[
        str | None, typer.Argument(metavar="[WATCH]", help="List this watch's pages instead.")
    ] = None,
    tag: Tag = None,
    removed: Annotated[bool, typer.Option("--all", help="Removed watches too.")] = False,
    missing: Annotated[
        bool,
        typer.Option("--missing", help="Only a site's pages that are not fetched, broken links among them."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the watches, or the pages of one."""
    if missing and not site:
        raise UsageError("--missing needs a watch: watcher list WATCH --missing")
    if site:
        with workspace() as opened, opened.database.read() as connection:
            rows = [row for row in _pages(connection, site, opened.settings.every) if row.gap or not missing]
    else:
        with workspace() as opened, opened.database.read() as connection:
            rows = list(_watches(connection, tag, removed, opened.settings.every))
    if as_json:
        for row in rows:
            say_json(_line(row))
    elif rows:
        first = ["Page"] if site else ["", "Watch", "Kind"]
        headers = [*first, "Every", "Result", "Changes", "Last check", "Next check"]
        cells = [_cells(row, bool(site)) for row in rows]
        filled = [column for column in range(len(headers)) if any(row[column] for row in cells)]
        table([headers[column] for column in filled], ([row[column] for column in filled] for row in cells))
    elif missing:
        say("Every known page is fetched.")
    else:
        say(f"No watch has the tag {tag}." if tag else "No watches yet. `watcher add URL` adds one.")


def _watches(connection: Connection, tag: str | None, removed: bool, default_every: str) -> Iterator[_Row]:
    due = next_checks(connection)
    for stored, seed in watches_with_seeds(connection, removed=removed):
        watch = stored.watch
        if has_tag(watch.tags, tag):
            is_site = watch.kind == "site"
            rate = site_changes_a_day(connection, watch.id) if is_site else changes_a_day(seed)
            covered = coverage(connection, watch.id) if is_site else None
            yield _Row(stored, seed, watch.every or default_every, rate, due.get(watch.id), covered)


def _pages(connection: Connection, name: str, default_every: str) -> Iterator[_Row]:
    stored = find_watch(connection, name)
    own_every, missing = stored.watch.every, {gap.url: gap for gap in gaps(connection, stored.id)}
    for page in pages_of(connection, stored.id):
        every = own_every or (default_every if page.role == "seed" else "auto")
        due_at = page.due_at if stored.state == "active" else None
        yield _Row(stored, page, every, changes_a_day(page), due_at, gap=missing.get(page.url))


def _line(row: _Row) -> dict[str, Any]:
    stored, page, watch = row.stored, row.page, row.stored.watch
    return {
        "id": watch.id,
        "url": page.url,
        "watch": watch.label,
        "name": watch.name,
        "kind": watch.kind,
        "tags": watch.tags,
        "every": row.every,
        "state": "paused" if stored.state == "left" else stored.state,
        "paused": stored.state != "active",
        "muted": stored.muted,
        "file": stored.origin,
        "result": page.result,
        "reason": page.reason,
        "version": page.version,
        "last_check": page.checked_at and iso_time(page.checked_at),
        "last_change": page.changed_at and iso_time(page.changed_at),
        "next_check": None if row.due_at is None else iso_time(row.due_at),
        "changes_a_day": row.changes_a_day,
        "coverage": row.coverage and row.coverage.as_json(),
        "missing": row.gap and row.gap.why,
        "linked_from": row.gap and row.gap.linked_from,
    }


def _cells(row: _Row, by_page: bool) -> list[Any]:
    stored, page, watch = row.stored, row.page, row.stored.watch
    if stored.state == "active":
        result = styled(row.gap.why, "yellow") if row.gap else state(page.result)
    else:
        result = styled({"left": "left its file"}.get(stored.state, stored.state), "yellow")
    reason = styled(f"\n{page.reason}" if page.reason and stored.state == "active" else "", "yellow")
    if by_page:
        source = f"\nfrom {row.gap.linked_from}" if row.gap and row.gap.linked_from else ""
        first: list[Any] = [styled(page.url) + styled(source, "dim") + reason]
    else:
        notes = f"\n{watch.url}" if watch.name else ""
        notes += "".join(f" #{tag}" for tag in watch.tags) + (f"\n{row.coverage}" if row.coverage else "")
        first = [str(watch.id), styled(watch.label) + styled(notes, "dim") + reason, watch.kind]
    times = short_time(page.checked_at), short_time(row.due_at)
    return [*first, row.every, result, rate_in_words(row.changes_a_day), *times]
