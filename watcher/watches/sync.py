"""Brings the database's watches up to date from the configuration and the lists."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from watcher.config.file import read_watches
from watcher.config.lists import WatchList, read_list
from watcher.config.sources import WatchFile, dropped, files_in_use, have_changed
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.store import watches as store
from watcher.store.files import all_files, replace_files
from watcher.urls import canonical
from watcher.watches.manage import change_options, follow_default_interval
from watcher.watches.merging import Options, pair
from watcher.workspace import Workspace

Claims = list[tuple[str, Options]]  # the files that have a watch, each with its entry


def sync(workspace: Workspace, named: Sequence[Path] = (), forgotten: Sequence[Path] = ()) -> list[str]:
    """Apply the files if any has changed, and return what is wrong in them.

    `named` lists are remembered from now on, and `forgotten` ones no longer. A new one must be readable.
    """
    with workspace.database.read() as connection:
        known = all_files(connection)
    in_use = files_in_use(workspace.config, workspace.settings, known, named)
    for path in forgotten:
        in_use.pop(str(path), None)
    if have_changed(in_use, known):
        entries: dict[str, WatchList] = {}
        untried = set(map(str, named)) - known.keys()
        files = [_read(file, entries, must_open=path in untried) for path, file in in_use.items()]
        gone = {path: WatchList() for path in dropped(in_use, known)}
        others = [file for path, file in known.items() if path not in in_use and path not in gone]
        with workspace.database.write() as connection:
            _apply(workspace, connection, entries | gone, set(in_use))
            replace_files(connection, files + others)
            follow_default_interval(connection, workspace.settings)
        known = {file.path: file for file in files}
    return [problem for path in in_use for problem in known[path].problems]


def forget_list(workspace: Workspace, path: Path) -> int:
    """Stop following a list that a command named. Returns how many watches that paused."""
    with workspace.database.read() as connection:
        known, before = all_files(connection).get(str(path)), store.count_watches(connection).get("left", 0)
    if known is None:
        raise UsageError(f"{path} is not a list that watcher follows.")
    if known.role != "named":
        raise UsageError(f"{path} is named by the configuration. Change that instead.")
    sync(workspace, forgotten=[path])
    with workspace.database.read() as connection:
        return store.count_watches(connection).get("left", 0) - before


def _read(file: WatchFile, entries: dict[str, WatchList], *, must_open: bool) -> WatchFile:
    """Put a file's watches into `entries`. An unreadable list stays out, so its watches go on."""
    is_config = file.role == "config"
    try:
        found = (read_watches if is_config else read_list)(Path(file.path))
    except UsageError as error:
        if must_open or is_config:
            raise
        return replace(file, problems=(f"{str(error).rstrip('.')}. Its watches go on as they were.",))
    entries[file.path] = found
    return replace(file, problems=tuple(found.problems))


def _apply(
    workspace: Workspace, connection: Connection, entries: Mapping[str, WatchList], in_use: set[str]
) -> None:
    at_address: dict[str, list[StoredWatch]] = defaultdict(list)
    for stored in store.all_watches(connection):
        at_address[stored.address].append(stored)
    claims: dict[int, Claims] = defaultdict(list)
    for path, in_file in entries.items():
        grouped: dict[str, list[Options]] = defaultdict(list)
        for entry in in_file.watches:
            grouped[canonical(entry["url"])].append(entry)
        new: list[tuple[str, Options]] = []
        for address, group in grouped.items():
            for options, match in pair(group, at_address[address], partial(_comes_from, path)):
                if match:
                    claims[match.id].append((path, options))
                else:
                    new.append((address, options))
        ids = store.add_watches(connection, [options for _, options in new], path, time.time())
        for id, (address, options) in zip(ids, new, strict=True):
            at_address[address].append(StoredWatch(id, address, options, {}, path, "active", False))
            claims[id].append((path, options))
    for group_of_watches in at_address.values():
        for stored in group_of_watches:
            if stored.id in claims:
                owner_unreadable = stored.origin in in_use and stored.origin not in entries
                _update(workspace, connection, stored, claims[stored.id], owner_unreadable)
            elif _has_left(stored, entries):
                store.set_state(connection, stored.id, "left")


def _comes_from(path: str, stored: StoredWatch) -> bool:
    return stored.origin == path


def _has_left(stored: StoredWatch, entries: Mapping[str, WatchList]) -> bool:
    """Whether a watch is gone from its file. A row with an error, or a truncated file, does not count."""
    in_file = entries.get(stored.origin or "")
    if in_file is None or stored.state not in ("active", "paused"):
        return False
    return not in_file.may_still_hold(stored.options["url"])


def _update(
    workspace: Workspace, connection: Connection, stored: StoredWatch, claims: Claims, owner_unreadable: bool
) -> None:
    paths = [path for path, _ in claims]
    dormant = stored.state in ("left", "removed")
    keeps_own_options = owner_unreadable or (stored.origin is None and not dormant)
    options = dict(stored.options) if keeps_own_options else {}
    for _, claimed in reversed(claims):
        options |= claimed
    for key, rules in stored.additions.items():
        options[key] = list(dict.fromkeys([*options.get(key, ()), *rules]))
    if not keeps_own_options and stored.origin not in paths:
        store.set_origin(connection, stored.id, paths[0])
    if stored.state == "removed":
        store.set_muted(connection, stored.id, False)
    if dormant:
        store.set_state(connection, stored.id, "paused" if stored.was_paused else "active")
    change_options(connection, stored, options, workspace.settings)
