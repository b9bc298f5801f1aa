"""`list`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from watcher.cli.options import AsJson, Tag, workspace
from watcher.cli.output import local_time, say, say_json, state, styled, table
from watcher.model.events import iso_time

if TYPE_CHECKING:
    from watcher.model.pages import Page
    from watcher.store.watches import StoredWatch

app = typer.Typer()


@app.command("list")
def list_watches(
    site: Annotated[
        str | None, typer.Argument(metavar="[WATCH]", help="List this watch's pages instead.")
    ] = None,
    tag: Tag = None,
    removed: Annotated[bool, typer.Option("--all", help="Removed watches too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the watches, or the pages of one."""
    from watcher.actions.watches import find_watch
    from watcher.store.overview import watches_with_seeds
    from watcher.store.pages import pages_of

    with workspace() as opened, opened.database.read() as connection:
        if site:
            stored = find_watch(connection, site)
            rows = [(stored, page) for page in pages_of(connection, stored.id)]
        else:
            rows = [
                row
                for row in watches_with_seeds(connection, removed=removed)
                if not tag or tag in row[0].watch.tags
            ]
        default_every = opened.settings.every
    if as_json:
        for stored, page in rows:
            say_json(_line(stored, page, default_every))
    elif rows:
        _print_table(rows, default_every, by_page=bool(site))
    else:
        say(f"No watch has the tag {tag}." if tag else "No watches yet. `watcher add URL` adds one.")


def _line(stored: StoredWatch, page: Page, default_every: str) -> dict[str, Any]:
    watch, active = stored.watch, stored.state == "active"
    return {
        "id": watch.id,
        "url": page.url,
        "watch": watch.label,
        "name": watch.name,
        "kind": watch.kind,
        "tags": watch.tags,
        "every": watch.every or default_every,
        "state": "paused" if stored.state == "left" else stored.state,
        "paused": not active,
        "muted": stored.muted,
        "file": stored.origin,
        "result": page.result,
        "reason": page.reason,
        "version": page.version,
        "last_check": page.checked_at and iso_time(page.checked_at),
        "last_change": page.changed_at and iso_time(page.changed_at),
        "next_check": iso_time(page.due_at) if active and page.due_at is not None else None,
    }


def _print_table(rows: list[tuple[StoredWatch, Page]], default_every: str, *, by_page: bool) -> None:
    def cells(stored: StoredWatch, page: Page) -> list[Any]:
        watch, active = stored.watch, stored.state == "active"
        label = styled(page.url if by_page else watch.label)
        if not by_page:
            label += styled(f"\n{watch.url}" if watch.name else "", "dim")
            label += styled("".join(f" #{tag}" for tag in watch.tags), "dim")
        inactive = {"left": "left its file"}.get(stored.state, stored.state)
        result = state(page.result) if active else styled(inactive, "yellow")
        return [
            "" if by_page else str(watch.id),
            label,
            watch.kind,
            watch.every or default_every,
            result + styled(f"\n{page.reason}" if active and page.reason else "", "dim"),
            local_time(page.checked_at),
            local_time(page.due_at) if active else "",
        ]

    headers = ["", "Page" if by_page else "Watch", "Kind", "Every", "Result", "Last check", "Next check"]
    table(headers, (cells(*row) for row in rows))
