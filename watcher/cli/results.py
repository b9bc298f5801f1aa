"""Three ways to show a run's results: for programs, for cron and logs, and for a person at a terminal."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from watcher.cli.edits import print_edits
from watcher.cli.output import console, counted, say, say_json, state, styled, warn
from watcher.model.events import Edit
from watcher.model.pages import CheckResult

if TYPE_CHECKING:
    from watcher.check.run import Run

_MOST_EDITS = 5
_MOST_NEW_PAGES = 20


class Display:
    run: Run | None = None

    def start(self, run: Run) -> None:
        self.run = run

    def add(self, line: CheckResult) -> None:
        raise NotImplementedError


class JsonLines(Display):
    def add(self, line: CheckResult) -> None:
        say_json(line)


class NewsLines(Display):
    """Silent unless there is an event or a new watch fails, since cron mails whatever is printed."""

    def add(self, line: CheckResult) -> None:
        for event in line["events"]:
            name = "" if line["watch"] == line["url"] else f"{line['watch']} "
            say(f"{event['type']}: {name}{line['url']}\n  {event['summary']}")
        if line.get("first") and line["result"] in ("failed", "blocked") and not line["events"]:
            warn(f"The first check of {line['url']} has failed: {line['reason']}")


class Terminal(Display):
    def __init__(self) -> None:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        self._console = console()
        columns = "Checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self.progress = Progress(*columns, console=self._console, transient=True, refresh_per_second=4)
        self._task = self.progress.add_task("", total=None)
        self._results: Counter[str] = Counter()

    def add(self, line: CheckResult) -> None:
        result = line["result"]
        self._results[result] += 1
        left = len(self.run.frontier) if self.run else 0
        self.progress.update(self._task, advance=1, total=self._results.total() + left)
        routine = result in ("unchanged", "minor") or (
            result == "new" and self._results[result] > _MOST_NEW_PAGES
        )
        if routine and not line["events"]:
            return
        heading = state(result) + " " * (10 - len(result)) + styled(line["watch"], "bold")
        self._console.print(
            heading + styled("" if line["watch"] == line["url"] else f"  {line['url']}", "dim")
        )
        for text in [event["summary"] for event in line["events"]] or filter(None, [line["reason"]]):
            self._console.print(styled(f"{'':10}{text}"))
        edits = [Edit(**edit) for edit in line["edits"] if "ignored" not in edit]
        print_edits(edits[:_MOST_EDITS], self._console, indent=10)
        if len(edits) > _MOST_EDITS:
            self._console.print(
                styled(f"{'':10}and {len(edits) - _MOST_EDITS} more: see `watcher diff`", "dim")
            )

    def summary(self) -> str:
        if not self._results:
            return "Nothing is due. `watcher check --all` checks every page; `watcher check URL` adds one."
        results = ", ".join(f"{count:,} {result}" for result, count in self._results.most_common())
        return f"{counted(self._results.total(), 'page')}: {results}."


@contextmanager
def results_display(*, as_json: bool) -> Iterator[Display]:
    if as_json or not sys.stdout.isatty():
        yield JsonLines() if as_json else NewsLines()
        return
    terminal = Terminal()
    with terminal.progress:
        yield terminal
    say(terminal.summary())
