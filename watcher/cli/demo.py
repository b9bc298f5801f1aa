"""`demo`."""

from __future__ import annotations

import shlex
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from watcher.cli.edits import print_edits
from watcher.cli.output import console, say, styled
from watcher.errors import UsageError
from watcher.model.events import Edit
from watcher.words.plurals import count_of

app = typer.Typer()


@app.command()
def demo(
    keep: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the demo's data in this new folder.")
    ] = None,
) -> None:
    """Watch a small local site change; needs no network."""
    if keep is None:
        with TemporaryDirectory(prefix="watcher-demo-") as folder:
            _run(Path(folder))
        say("\nNow a page of your own: watcher check https://example.com/terms")
        return
    try:
        keep.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(keep.iterdir()):
            raise UsageError(f"{keep} is not empty. Name a new folder.")
    except OSError as error:
        raise UsageError(f"{keep} cannot be made: {error.strerror}.") from error
    _run(keep.absolute())
    say(f"\nTo see this in a browser: watcher --data {shlex.quote(str(keep))} serve --no-check")


def _run(folder: Path) -> None:
    from watcher.demo.server import serving

    with serving(folder) as server:
        say(f"Serving a supplier's site at {server.url}.")
        pages, jobs = count_of(len(server.check()), "page"), count_of(server.crawl(), "job")
        say(f"First check: {pages} stored, and {jobs} from `scrapy crawl example`. Nothing to tell.")
        server.change()
        say("A day passes, and every page differs. Second check:")
        lines = server.check()
        server.crawl()
    events = sorted(server.events, key=lambda event: event["type"])
    for event in sorted(events, key=lambda event: ("key" not in event, event["watch"]), reverse=True):
        _print_event(event)
    reasons = Counter(edit["ignored"] for line in lines for edit in line["edits"] if "ignored" in edit)
    say(f"\n{count_of(reasons.total(), 'other edit')} did not alert:")
    for reason, count in reasons.most_common():
        say(f"{count:>4}  {reason}")


def _print_event(event: dict[str, Any]) -> None:
    terminal, name = console(), "Jobs" if "key" in event else event["watch"]
    terminal.print(styled(f"\n{name}", "bold") + styled(f"  {event['url']}", "dim"), soft_wrap=True)
    terminal.print(styled(f"  {event['summary']}", "bold green"), soft_wrap=True)
    if "key" not in event:
        print_edits((Edit(**edit | {"section": None}) for edit in event["edits"]), terminal, indent=2)
