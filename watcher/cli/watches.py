"""`add`, `edit`, `pause`, `resume` and `remove`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from watcher import api
from watcher.cli.first_look import look_at
from watcher.cli.options import WatchName
from watcher.cli.output import say, warn
from watcher.cli.watch_flags import with_option_flags
from watcher.config.lists import list_path
from watcher.config.options import validate
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.words.plurals import count_of

app = typer.Typer()
WatchNames = Annotated[list[str], typer.Argument(metavar="WATCH...", help="Names, URLs or numbers.")]


@app.command()
@with_option_flags
def add(
    targets: Annotated[list[str], typer.Argument(metavar="URL|FILE...", help="Addresses, or lists of them.")],
    options: dict[str, Any],
    look: Annotated[
        bool, typer.Option(envvar="WATCHER_LOOK", help="Fetch each new page once, to see that it works.")
    ] = True,
) -> None:
    """Watch pages, or follow a list of them."""
    lists = [path for target in targets if (path := list_path(target))]
    if lists and options:
        raise UsageError("A list's options belong in its columns, not in flags.")
    if "name" in options and len(targets) > 1:
        raise UsageError("--name fits one address only.")
    entries = [validate(options | {"url": target}, target) for target in targets if not list_path(target)]
    with api.open() as opened:
        for problem in opened.follow(*lists) if lists else ():
            warn(problem)
        for path in lists:
            say(f"Following {path}: it is read again at every check.")
        added = opened.add_all(entries)
        twins = [
            twin
            for stored, is_new in added
            for twin in (opened.browse.watches_at(stored.watch.url) if is_new else ())
            if twin.id != stored.id and twin.state != "removed"
        ]
    for stored, is_new in added:
        advice = " `watcher edit` changes it; with --name it is watched a second time." if options else ""
        say(f"Added {stored.watch.label}" if is_new else f"{stored.watch.label} is watched already.{advice}")
    for twin in twins:
        warn(f"This address is also watched as {twin.watch.label} (number {twin.id}). Both will alert.")
    if look:
        look_at(stored.watch for stored, is_new in added if is_new)


@app.command()
@with_option_flags
def edit(
    watch: WatchName,
    url: Annotated[str | None, typer.Option("--url", help="Its new address; the history stays.")] = None,
    *,
    options: dict[str, Any],
    unset: Annotated[list[str] | None, typer.Option("--unset", metavar="KEY", help="Drop an option.")] = None,
) -> None:
    """Change a watch's options."""
    changes = options | ({"url": url} if url else {})
    if not changes and not unset:
        raise UsageError("Name something to change, such as --every 6h or --unset select.")
    with api.open() as opened:
        stored = opened.edit(watch, unset=unset or (), **changes)
    say(f"Changed {stored.watch.label}")


@app.command()
def pause(names: WatchNames) -> None:
    """Stop checking watches for now."""
    with api.open() as opened:
        _say_each(opened.pause(*names), "Paused {}")


@app.command()
def resume(names: WatchNames) -> None:
    """Check paused or removed watches again."""
    with api.open() as opened:
        _say_each(opened.resume(*names), "Resumed {}")


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="WATCH|FILE...", help="Watches, or lists of them.")],
    purge: Annotated[
        bool, typer.Option("--purge", help="Also erase all that is stored of them. This cannot be undone.")
    ] = False,
) -> None:
    """Stop watching; the history stays unless it is purged."""
    lists = [path for name in names if (path := list_path(name))]
    others = [name for name in names if not list_path(name)]
    with api.open() as opened:
        if purge:
            erased = opened.purge(*others, lists=lists)
            for path in lists:
                say(f"No longer following {path}.")
            _say_each(erased, "Erased {} and its history.")
            return
        for path in lists:
            say(f"No longer following {path}; {count_of(opened.unfollow(path), 'watch')} paused.")
        _say_each(opened.remove(*others), "Removed {}; its history is kept.")


def _say_each(watches: list[StoredWatch], message: str) -> None:
    for stored in watches:
        say(message.format(stored.watch.label))
