"""`list`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from watcher import api
from watcher.check.overview import Overview
from watcher.check.rates import rate_in_words
from watcher.cli.options import AsJson, Tag
from watcher.cli.output import say, say_json, short_time, state, styled, table
from watcher.errors import UsageError
from watcher.words.plurals import count_of

app = typer.Typer()


@app.command("list")
def list_watches(
    site: Annotated[
        str | None, typer.Argument(metavar="[WATCH]", help="List this watch's pages or items instead.")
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
    with api.open() as opened:
        rows = opened.pages(site) if site else opened.watches(tag, removed=removed)
    rows = [row for row in rows if row.gap or not missing]
    if as_json:
        for row in rows:
            say_json(row.as_json())
    elif rows and rows[0].page.role == "item":
        table(["Key", "Item", "Result", "Last change", "Link"], map(_item_cells, rows))
    elif rows:
        first = ["Page"] if site else ["", "Watch", "Kind"]
        headers = [*first, "Every", "Result", "Changes", "Last check", "Next check"]
        cells = [_cells(row, bool(site)) for row in rows]
        filled = [column for column in range(len(headers)) if any(row[column] for row in cells)]
        table([headers[column] for column in filled], ([row[column] for column in filled] for row in cells))
    elif site and not missing:
        say("The spider has stored no item yet.")
    elif missing:
        say("Every known page is fetched.")
    else:
        say(f"No watch has the tag {tag}." if tag else "No watches yet. `watcher add URL` adds one.")


def _cells(row: Overview, by_page: bool) -> list[Any]:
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
        notes = notes if row.items is None else f"\n{count_of(row.items, 'item')}"
        notes += "".join(f" #{tag}" for tag in watch.tags) + (f"\n{row.coverage}" if row.coverage else "")
        first = [str(watch.id), styled(watch.label) + styled(notes, "dim") + reason, watch.kind]
    times = short_time(page.checked_at), short_time(row.due_at)
    return [*first, row.every, result, rate_in_words(row.changes_a_day), *times]


def _item_cells(row: Overview) -> list[Any]:
    page = row.page
    return [page.key, row.title, state(page.result), short_time(page.changed_at), page.url]
