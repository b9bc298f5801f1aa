"""Retention: erasing what `keep_days` and `keep_versions` no longer keep."""

from __future__ import annotations

import time
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Connection

from watcher.history.retention import Retention, expired
from watcher.store import erasing
from watcher.store.pages import get_page
from watcher.store.versions import drop_versions, list_versions
from watcher.watches.scope import EVERYTHING, Scope
from watcher.workspace import Workspace


@dataclass(slots=True)
class Pruned:
    watches: int = 0  # that have a retention
    versions: int = 0
    events: int = 0
    observations: int = 0


def prune(
    workspace: Workspace, scope: Scope = EVERYTHING, keep: Retention | None = None, *, dry_run: bool = False
) -> Pruned:
    """Erase expired versions. `keep` overrides each watch's retention. A dry run only counts versions."""
    settings, now = workspace.settings, time.time()
    everywhere = bool(keep or settings.keep_days or settings.keep_versions)
    with workspace.database.read() as connection:
        own = erasing.retentions(connection, all_watches=everywhere)
        rules = {
            watch_id: keep or Retention(days or settings.keep_days, versions or settings.keep_versions)
            for watch_id, (days, versions) in own.items()
            if scope.has_watch(watch_id)
        }
        # One query for each retention in use, so that a watch with nothing to erase costs none.
        due = {
            rule: erasing.watches_to_prune(connection, rule.versions, rule.cutoff(now))
            for rule in {*rules.values()}
        }
    pruned = Pruned(watches=len(rules))
    for watch_id, rule in rules.items():
        if watch_id not in due[rule]:
            continue
        with workspace.database.read() as connection:
            page_ids = erasing.pages_to_prune(connection, watch_id, rule.versions, rule.cutoff(now))
            gone = {
                page_id: len(_expired(connection, page_id, rule, now))
                for page_id in page_ids
                if scope.has_page(watch_id, page_id)
            }
        if dry_run:
            pruned.versions += sum(gone.values())
            continue
        for page_id in filter(gone.get, gone):
            pruned.versions += _prune_page(workspace, watch_id, page_id, rule, now)
        # Where only some of a site's pages are named, the others keep their events, whatever their age.
        cutoff = None if watch_id in scope.in_part else rule.cutoff(now)
        pruned.events += _prune_events(workspace, watch_id, cutoff)
        if cutoff is not None:
            with workspace.database.write(only=f"watch {watch_id}") as connection:
                pruned.observations += erasing.erase_observations(connection, watch_id, cutoff)
    return pruned


def _expired(connection: Connection, page_id: int, rule: Retention, now: float) -> set[int]:
    page = get_page(connection, page_id)
    history = [(info.number, info.time) for info in list_versions(connection, page_id)]
    return expired(history, page, rule, now) if page else set()


def _prune_page(workspace: Workspace, watch_id: int, page_id: int, rule: Retention, now: float) -> int:
    from watcher.history.indexing import index_lock, unindex  # every run prunes, and few erase anything

    with index_lock(workspace), workspace.database.write(only=f"watch {watch_id}") as connection:
        gone, history = _expired(connection, page_id, rule, now), list_versions(connection, page_id)
        unindex(connection, page_id, history, gone)
        next_ones = {later.number for earlier, later in pairwise(history) if earlier.number in gone}
        erasing.blank_versions(connection, page_id, gone, next_ones)
        drop_versions(connection, page_id, gone)
    return len(gone)


def _prune_events(workspace: Workspace, watch_id: int, cutoff: float | None) -> int:
    with workspace.database.read() as connection:
        stale = erasing.stale_events(connection, watch_id, cutoff)
    if stale:
        with workspace.database.write(only=f"watch {watch_id}") as connection:
            erasing.erase_events(connection, stale)
    return sum(stale.values())
