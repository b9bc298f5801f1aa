"""Taking over another monitor's watches and their history."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection

from watcher.batches import batches
from watcher.config.headers import masked
from watcher.diff.summary import summarise
from watcher.errors import PageError
from watcher.importers.job import Job
from watcher.importers.sources import open_sources
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.pages import VersionInfo
from watcher.model.watch import Limits, StoredWatch, Watch
from watcher.noise.compare import compare
from watcher.reading import read
from watcher.store import pages, versions
from watcher.store import watches as store
from watcher.urls import canonical
from watcher.workspace import Workspace

_BATCH = 20  # versions in a transaction, so that a running crawl is never kept waiting
_WHAT_IS_WATCHED = ("kind", "select")


@dataclass(frozen=True, slots=True)
class Imported:
    """A line of the closing report. One with no `watch` is about its source as a whole."""

    source: str
    result: Literal["added", "present", "skipped", "note"]
    watch: str | None = None
    url: str | None = None
    options: Mapping[str, Any] | None = None
    paused: bool = False
    versions: int = 0  # newly stored
    lost: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class _ReadSnapshot:
    time: float
    snapshot: Snapshot
    fingerprint: str
    edits: tuple[Edit, ...]


def import_files(workspace: Workspace, paths: Sequence[Path], *, dry_run: bool = False) -> Iterator[Imported]:
    with ExitStack() as stack:
        for source in open_sources(paths, stack):
            jobs = [job for job in source.jobs if not job.refusal]
            _make_names_unique(jobs)
            names = {(canonical(job.options["url"]), job.options.get("name")) for job in jobs}
            for job in source.jobs:
                if job.refusal:
                    yield Imported(source.name, "skipped", job.label, lost=[job.refusal])
                else:
                    yield _import(workspace, source.name, job, names, dry_run)
            if source.lost:
                yield Imported(source.name, "note", lost=source.lost)


def _make_names_unique(jobs: Sequence[Job]) -> None:
    """Give the watches of one URL names that differ, the same ones at every import."""
    at_address = Counter(canonical(job.options["url"]) for job in jobs)
    taken: set[tuple[str, str]] = set()
    for job in jobs:
        if at_address[address := canonical(job.options["url"])] > 1:
            name = wanted = job.options.get("name") or job.options["url"].partition("://")[2]
            number = 1
            while (address, name) in taken:
                name = f"{wanted} ({(number := number + 1)})"
            taken.add((address, name))
            job.options["name"] = job.label = name


def _import(
    workspace: Workspace, source: str, job: Job, names: set[tuple[str, Any]], dry_run: bool
) -> Imported:
    with workspace.database.read() if dry_run else workspace.database.write() as connection:
        twins = store.watches_at(connection, job.options["url"])
        present = _counterpart(job, twins, names)
        if present and present.state == "removed":
            reason = "it was removed here; `watcher resume` brings it back"
            return Imported(source, "skipped", job.label, job.options["url"], lost=[reason])
        if present is None and twins:
            job.options.setdefault("name", f"{job.options['url'].partition('://')[2]} (imported)")
        watch_id = present.id if present else None if dry_run else _add(connection, job)
        page_id = None if watch_id is None else pages.seed_of(connection, watch_id).id
        held = [] if page_id is None else versions.list_versions(connection, page_id)
    known = {info.time for info in held if info.result == versions.IMPORTED}
    fresh = _read_history(job, known, workspace.settings.limits)
    count = sum(1 for _ in fresh) if dry_run or page_id is None else _store_history(workspace, page_id, fresh)
    if present and (other := [key for key in job.options if job.options[key] != present.options.get(key)]):
        job.lost.append(f"its {', '.join(other)}: the page is watched already, and that watch stays as it is")
    paused = present.state != "active" if present else job.paused
    result: Literal["present", "added"] = "present" if present else "added"
    shown = job.options | ({"headers": masked(job.options["headers"])} if "headers" in job.options else {})
    return Imported(source, result, job.label, job.options["url"], shown, paused, count, job.lost)


def _counterpart(job: Job, twins: Sequence[StoredWatch], names: set[tuple[str, Any]]) -> StoredWatch | None:
    """The watch with its name; else one of the same part of the page that no other job is named for."""

    def alike(twin: StoredWatch) -> bool:
        return all(twin.options.get(key) == job.options.get(key) for key in _WHAT_IS_WATCHED)

    name = job.options.get("name")
    named = [twin for twin in twins if twin.options.get("name") == name and (name or alike(twin))]
    renamed = [
        twin for twin in twins if (twin.address, twin.options.get("name")) not in names and alike(twin)
    ]
    return min(named or renamed, key=lambda twin: twin.state == "removed", default=None)


def _add(connection: Connection, job: Job) -> int:
    (watch_id,) = store.add_watches(connection, [job.options], None, time.time())
    if job.paused:
        store.set_state(connection, watch_id, "paused")
    if job.muted:
        store.set_muted(connection, watch_id, True)
    return watch_id


def _read_history(job: Job, known: set[float], limits: Limits) -> Iterator[_ReadSnapshot]:
    """The job's new versions, read without selectors: the other monitor has filtered them already."""
    as_text = Watch(job.options["url"], noise="off", ignore=tuple(job.options.get("ignore", ())))
    last: Version | None = None
    last_text = None
    faults = []
    for when, text in job.history():
        snapshot = Snapshot(as_text.url, text.encode(errors="replace"), "text/plain; charset=utf-8")
        try:
            version = read(snapshot, as_text, limits)
        except PageError as error:
            faults.append(error)
            continue
        if when not in known and text != last_text:
            edits = compare(last, version, as_text) if last else ()
            yield _ReadSnapshot(when, snapshot, version.fingerprint, edits)
        last, last_text = version, text
    if faults:
        job.lost.append(f"{len(faults):,} of its versions: {faults[0]}")


def _store_history(workspace: Workspace, page_id: int, history: Iterator[_ReadSnapshot]) -> int:
    """Store the versions and count them. None becomes the baseline, as our text would differ from it."""
    count, after = 0, None
    for batch in batches(history, _BATCH):
        with workspace.database.write() as connection:
            for past in batch:
                number = versions.next_number(connection, page_id)
                summary = summarise(past.edits) if past.edits else None
                info = VersionInfo(number, past.time, versions.IMPORTED, None, summary, past.fingerprint)
                versions.add_version(connection, page_id, info, past.snapshot, after=after, edits=past.edits)
                after = number
        count += len(batch)
    return count
