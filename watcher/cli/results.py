"""Three ways to show a run's results: for programs, for cron and logs, and for a person at a terminal."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from watcher.cli.edits import print_edits
from watcher.cli.output import console, say, say_json, state, styled, warn
from watcher.diff.summary import rough_weight
from watcher.errors import StoreError
from watcher.model.events import MOST_EDITS, Edit, Event, EventType
from watcher.model.pages import CheckResult
from watcher.notify.stories import Story, page_names, stories
from watcher.words.plurals import count_of

if TYPE_CHECKING:
    from watcher.check.run import Run

_MOST_EDITS = 5
_MOST_NEW_PAGES = 20
_MOST_SHARING = 10
_RESULTS = {"page.added": "new", "item.added": "new", "page.failing": "failed"}


class Display:
    run: Run | None = None

    def start(self, run: Run) -> None:
        self.run = run

    def add(self, line: CheckResult) -> None:
        raise NotImplementedError

    def end(self) -> None:
        """Called when the run is over."""


class _Collecting(Display):
    """Keeps a check's events until its end, when it is known which edits many pages share."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._pages: Counter[str] = Counter()  # checked, of each watch

    def keep(self, line: CheckResult) -> None:
        self._pages[line["watch"]] += 1
        edits = sorted(
            (Edit(**e) for e in line["edits"] if "ignored" not in e), key=rough_weight, reverse=True
        )
        for event in line["events"]:
            type, number = cast(EventType, event["type"]), str(len(self._events))
            own = () if type in ("page.recovered", "page.failing") else tuple(edits[:MOST_EDITS])
            more = len(edits) - len(own) if own else 0
            self._events.append(
                Event(number, type, 0, line["watch"], line["url"], event["summary"], own, more)
            )

    def end(self) -> None:
        if not self._events:
            return
        from watcher.api.alerts import Alerts  # a run without news is spared the import

        titles: dict[str, str] = {}
        with suppress(StoreError):  # the run reports this error itself
            titles = Alerts(self.run.workspace).titles(2 * len(self._events)) if self.run else {}
        events = [replace(event, title=titles.get(event.url)) for event in self._events]
        names = page_names(events)
        for story in stories(events):
            # A terminal has the room to show each new or failing page by itself.
            for one in [Story("own", (e,)) for e in story.events] if story.kind == "list" else [story]:
                self.show(one, names)

    def show(self, story: Story, names: Mapping[str, str]) -> None:
        raise NotImplementedError


def _page_list(story: Story, names: Mapping[str, str]) -> str:
    pages = story.pages
    more = f" and {len(pages) - _MOST_SHARING:,} more" if pages[_MOST_SHARING:] else ""
    return ", ".join(names[event.id] for event in pages[:_MOST_SHARING]) + more


class JsonLines(Display):
    def add(self, line: CheckResult) -> None:
        say_json(line)


class NewsLines(_Collecting):
    """Prints only events and failed first checks, since cron mails whatever is printed."""

    def show(self, story: Story, names: Mapping[str, str]) -> None:
        event = story.event
        if story.kind == "shared":
            where = f"the same on {len(story.pages):,} pages"
            say(f"{event.type}: {where}\n  {story.summary}\n  {_page_list(story, names)}")
            return
        name = "" if event.watch == event.url else f"{event.watch} "
        is_news = event.title and event.title not in story.summary and self._pages[event.watch] > 1
        say(f"{event.type}: {name}{event.url}\n  {f'{names[event.id]} – ' if is_news else ''}{story.summary}")

    def add(self, line: CheckResult) -> None:
        if self.run:
            self.keep(line)
        else:  # `watcher run` has no end to wait for
            for event in line["events"]:
                name = "" if line["watch"] == line["url"] else f"{line['watch']} "
                say(f"{event['type']}: {name}{line['url']}\n  {event['summary']}")
        if line.get("first") and line["result"] in ("failed", "blocked") and not line["events"]:
            warn(f"The first check of {line['url']} has failed: {line['reason']}")


class Terminal(_Collecting):
    def __init__(self) -> None:
        super().__init__()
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
        self.keep(line)
        if not routine and not line["events"]:
            edits = [Edit(**edit) for edit in line["edits"] if "ignored" not in edit]
            self._print(result, line["watch"], line["url"], line["reason"], edits)

    def show(self, story: Story, names: Mapping[str, str]) -> None:
        event = story.event
        result = _RESULTS.get(event.type) or event.type.partition(".")[2]
        if story.kind == "shared":
            heading = f"The same on {len(story.pages):,} pages"
            self._print(result, heading, _page_list(story, names), story.summary, story.edits)
        else:
            is_one_of_many = event.title and self._pages[event.watch] > 1
            self._print(
                result,
                names[event.id] if is_one_of_many else event.watch,
                event.url,
                story.summary,
                story.edits,
            )

    def _print(self, result: str, name: str, place: str, text: str | None, edits: Sequence[Edit]) -> None:
        heading = state(result) + " " * (10 - len(result)) + styled(name, "bold")
        self._console.print(heading + styled("" if name == place else f"  {place}", "dim"))
        if text:
            self._console.print(styled(f"{'':10}{text}"))
        print_edits(edits[:_MOST_EDITS], self._console, indent=10)
        if len(edits) > _MOST_EDITS:
            self._console.print(
                styled(f"{'':10}and {len(edits) - _MOST_EDITS} more: see `watcher diff`", "dim")
            )

    def summary(self) -> str:
        if not self._results:
            return "Nothing is due. `watcher check --all` checks every page; `watcher check URL` adds one."
        results = ", ".join(f"{count:,} {result}" for result, count in self._results.most_common())
        return f"{count_of(self._results.total(), 'page')}: {results}."


@contextmanager
def results_display(*, as_json: bool) -> Iterator[Display]:
    terminal = Terminal() if sys.stdout.isatty() and not as_json else None
    display = terminal or (JsonLines() if as_json else NewsLines())
    try:
        with terminal.progress if terminal else nullcontext():
            yield display
    finally:  # print the changes even if a channel fails
        display.end()
    if terminal:
        say(terminal.summary())
