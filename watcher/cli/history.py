"""`history`, `show` and `diff`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.blocks import print_version
from watcher.cli.edits import print_edits
from watcher.cli.options import AsJson, WatchName
from watcher.cli.output import console, local_time, say, say_json, state, styled, table
from watcher.errors import UsageError
from watcher.history.drafts import drafting
from watcher.model.events import iso_time
from watcher.words.plurals import count_of

app = typer.Typer()
_WHICH = "A version's number, a date, a time, or an age such as 7d."
Whole = Annotated[
    bool, typer.Option("--whole", help="With the text that select, exclude and ignore leave out.")
]


@app.command()
def history(
    watch: Annotated[
        str | None, typer.Argument(metavar="[WATCH]", help="Without it, the latest events of all watches.")
    ] = None,
    events: Annotated[bool, typer.Option("--events", help="The watch's events, not its versions.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most events to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List a page's versions, or the latest events."""
    with api.open() as opened:
        page = opened.page(watch)[1] if watch else None
        if page and not events:
            versions = opened.versions(page)
            lines = [
                {"version": v.number, "url": page.url, **asdict(v), "time": iso_time(v.time)}
                for v in versions
            ]
            headers = ["Version", "Time", "Result", "What changed"]
            rows = [
                [styled(str(v.number)), styled(local_time(v.time)), state(v.result), styled(v.summary)]
                for v in versions
            ]
        else:
            alerted = opened.events(page, limit=limit)
            lines = [event.as_json() for event in alerted]
            headers = ["Time", "Event", "Watch", "What happened"]
            rows = [[*map(styled, (local_time(e.time), e.type, e.watch, e.summary))] for e in alerted]
    if as_json:
        for line in lines:
            say_json(line)
    elif rows:
        table(headers, rows)
    else:
        say("Nothing yet.")


@app.command()
def show(
    watch: WatchName,
    version: Annotated[str | None, typer.Argument(help=f"{_WHICH} Default: the newest.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="The bytes as they were fetched.")] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="The main content as Markdown, with its links and code.")
    ] = False,
    evidence: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Save one HTML file with its time, SHA-256, headers and whole text."
        ),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a rendered page's screenshot, a PNG.")
    ] = None,
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """Print a stored version."""
    if (markdown or evidence) and sum(map(bool, (raw, markdown, evidence, screenshot, as_json))) > 1:
        raise UsageError("Give only one of --raw, --markdown, --evidence, --screenshot and --json.")
    if markdown and whole:
        raise UsageError("--markdown gives the main content, and --whole all the text. Give one of them.")
    with api.open() as opened:
        page = opened.page(watch)[1]
        info = opened.version_info(page, version)
        if markdown:
            say(opened.markdown(page, info.number))
            return
        if evidence:
            with drafting(evidence.expanduser()) as draft:
                draft.write_text(opened.evidence(page, info.number), "utf-8", "replace")
            say(f"Version {info.number} ({local_time(info.time)}) is in {evidence}.")
            return
        if screenshot:
            _save_screenshot(opened.browse.screenshot(page.id, info.number), screenshot.expanduser())
            return
        if raw and (snapshot := opened.browse.snapshot(page.id, info.number)):
            _write_raw(snapshot.body)
            return
        read = opened.version(page, info.number, whole=whole)
    if as_json:
        described: dict[str, object] = {
            "url": page.url,
            "version": info.number,
            "time": iso_time(info.time),
            "title": read.title,
        }
        described |= {"items": [item.as_json() for item in read.items]} if read.format == "item" else {}
        say_json(described | {"text": read.text, "offers": [offer.as_json() for offer in read.offers]})
    elif read.format == "item" and not read.items:
        say(f"It was removed at {local_time(info.time)}. Version {info.number - 1} is the last that has it.")
    else:
        print_version(read)


@app.command()
def diff(
    watch: WatchName,
    old: Annotated[
        str | None, typer.Argument(metavar="[FROM]", help=f"{_WHICH} Default: the last change.")
    ] = None,
    new: Annotated[str | None, typer.Argument(metavar="[TO]", help="The same. Default: the newest.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also the edits that do not count, and why.")
    ] = False,
    whole: Whole = False,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two versions or dates."""
    with api.open() as opened:
        first, last, edits = opened.full_diff(watch, old, new, newest=everything, whole=whole)
    shown = [edit for edit in edits if everything or not edit.ignored]
    if as_json:
        for edit in shown:
            say_json(edit.as_json())
        return
    say(f"Version {first.number} ({local_time(first.time)}) → {last.number} ({local_time(last.time)})")
    print_edits(shown, console())
    if len(shown) < len(edits):
        say(f"{count_of(len(edits) - len(shown), 'edit')} did not count; --all shows why.")
    elif not edits:
        say("No difference.")


def _save_screenshot(image: bytes | None, path: Path) -> None:
    if image is None:
        raise UsageError("This version has no screenshot. Only watches with render = true take them.")
    with drafting(path) as draft:
        draft.write_bytes(image)


def _write_raw(body: bytes) -> None:
    if sys.stdout.isatty():
        say(body.decode(errors="replace").replace("\r\n", "\n"))
    else:
        sys.stdout.buffer.write(body)
