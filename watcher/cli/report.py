"""`report`."""

from __future__ import annotations

import json
import shlex
import time
from collections import Counter
from typing import Annotated, Any

import typer

from watcher import api
from watcher.cli.options import AsJson, Tag
from watcher.cli.output import local_time, say, say_json
from watcher.history.report import WatchReport
from watcher.model.events import iso_time
from watcher.noise.rules.rule import name_of
from watcher.times import moment
from watcher.words.plurals import count_of

app = typer.Typer()


@app.command()
def report(
    watch: Annotated[str | None, typer.Argument(metavar="[WATCH]", help="Only this watch.")] = None,
    since: Annotated[str, typer.Option(metavar="AGE|DATE", help="Such as 36h, 4w or 2027-01-05.")] = "7d",
    tag: Tag = None,
    as_json: AsJson = False,
) -> None:
    """Sum up a period: changes, noise, failures, and rules to try."""
    start = moment(since, time.time())
    with api.open() as opened:
        reports = opened.report(watch, tag=tag, since=since)
    if as_json:
        for each in reports:
            say_json(_line(each, start))
        return
    alerts = sum(each.events.total() for each in reports)
    minor = sum(each.results["minor"] for each in reports)
    say(
        f"Since {local_time(start)}: {count_of(alerts, 'alert')} and {count_of(minor, 'minor version')} "
        f"from {count_of(len(reports), 'watch')}."
    )
    for each in reports:
        if not each.is_quiet:
            _print(each)
    if 0 < (quiet := sum(each.is_quiet for each in reports)) < len(reports):
        say(f"\nNothing happened to {count_of(quiet, 'other watch')}.")


def _line(found: WatchReport, start: float) -> dict[str, Any]:
    watch = found.stored.watch
    return {
        "watch": watch.label,
        "url": watch.url,
        "since": iso_time(start),
        "changed": found.results["changed"],
        "minor": found.results["minor"],
        "events": dict(found.events),
        "latest": [{"time": iso_time(at), "type": kind, "summary": text} for at, kind, text in found.latest],
        "ignored": dict(found.ignored.most_common()),
        "failing": dict(found.failing.most_common()),
        "rules": [
            {
                "quiet": list(each.quiet),
                each.rule.key: each.rule.value,
                "versions": each.versions,
                "alerts": each.alerts,
                "example": each.summary,
            }
            for each in found.suggestions
        ],
    }


def _print(found: WatchReport) -> None:
    say(f"\n{found.stored.watch.label}")
    if found.events:
        say(f"  Alerts   {_tally(found.events)}")
    for at, _, summary in reversed(found.latest):
        say(f"           {local_time(at)}  {summary}")
    if found.ignored:
        say(f"  Ignored  {_tally(found.ignored)}")
    for reason, pages in found.failing.most_common(5):
        say(f"  Failing  {reason}" + (f" ({pages:,} pages)" if pages > 1 else ""))
    if found.suggestions:
        _print_rules(found)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())


def _print_rules(found: WatchReport) -> None:
    """Print the suggested rules, with the watch's present ones: a new value replaces the old."""
    stored = found.stored
    say("  Keeps changing")
    for each in found.suggestions:
        alerted = f"{each.alerts} alerted" if each.alerts else "never alerted"
        say(f"    {each.summary}  ({each.versions} times, {alerted})")
        for rule in each.quiet:
            say(f"      quiet: {name_of(rule)}")
    quiet = [*stored.watch.quiet, *(rule for each in found.suggestions for rule in each.quiet)]
    if stored.origin:
        written = (rule for rule in quiet if rule not in stored.additions.get("quiet", ()))
        say(f"  If all that is noise to you, set this for the watch in {stored.origin}:")
        say(f"    quiet = [{', '.join(map(_toml, written))}]")
    else:
        flags = [f"--set=quiet={rule}" for rule in quiet]
        say("  If all that is noise to you:")
        say(f"    {shlex.join(['watcher', 'edit', str(stored.id), *flags])}")


def _toml(text: str) -> str:
    return f"'{text}'" if "'" not in text and text.isprintable() else json.dumps(text, ensure_ascii=False)
