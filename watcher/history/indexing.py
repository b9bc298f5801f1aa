"""Bringing the search index up to date. A check never does it, so that it stays cheap."""

from __future__ import annotations

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection
from xxhash import xxh3_64_intdigest

from watcher.documents.folding import fold
from watcher.documents.passages import passages_of
from watcher.errors import WatcherError
from watcher.history.past import narrowing_rules, open_version, unnarrowed
from watcher.model.pages import Page, VersionInfo
from watcher.model.spans import Order, Span, thinned, within
from watcher.model.watch import Watch
from watcher.reading import reading_key
from watcher.store import search as index
from watcher.store.pages import get_page
from watcher.store.search import Passage, Progress
from watcher.store.versions import list_versions
from watcher.store.watches import get_watches
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

_FORMAT = 1  # raise it when passages are cut or folded differently: every page is then indexed again
_STEP_SECONDS = 1.0
_BATCH_SIZE = 1000  # rows: few, so that a crawl's commits hardly wait


class _Text(NamedTuple):
    text: str
    left_out: bool  # by the watch's rules

    @property
    def digest(self) -> int:
        return xxh3_64_intdigest(self.text.encode(), seed=self.left_out) >> 1


def index_lock(workspace: Workspace) -> AbstractContextManager[None]:
    """Held for each step of indexing, and for erasing, so that no step writes back what was just erased."""
    return workspace.database.exclusive("index")


def catch_up(
    workspace: Workspace,
    seconds: float | None = None,
    *,
    watch_ids: Collection[int] | None = None,
) -> int:
    """Index new versions, for about `seconds` at most. Returns how many pages are still behind."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    with workspace.database.read() as connection:
        behind = _behind(connection, watch_ids)
    for done, (watch, page_id) in enumerate(behind):
        finished = False
        while not finished:
            with index_lock(workspace):
                finished = _step(workspace, watch, page_id, min(deadline, time.monotonic() + _STEP_SECONDS))
            if time.monotonic() >= deadline:
                return len(behind) - done - finished
    return 0


def unindex(
    connection: Connection, page_id: int, history: Sequence[VersionInfo], gone: Collection[int]
) -> None:
    """Take the versions with these numbers out of the index. The caller holds the index lock."""
    progress = index.get_progress(connection, page_id)
    if progress is None or progress.last in gone or not progress.versions or not _fits(progress, history):
        index.forget_page(connection, page_id)
        return
    order = Order(info.number for info in history)
    kept = [at for at, info in enumerate(history[: progress.versions]) if info.number not in gone]
    changed = {}
    for digest, stored in index.spans_by_digest(connection, page_id).items():
        spans = order.numbers(thinned(within(order.positions(stored), progress.versions), kept))
        if spans != stored:
            changed[digest] = spans
    index.set_spans(connection, page_id, changed)
    index.set_progress(connection, page_id, replace(progress, versions=len(kept)))


def _behind(connection: Connection, watch_ids: Collection[int] | None) -> list[tuple[Watch, int]]:
    @cache
    def rules(watch_id: int) -> tuple[Watch, str]:
        watch = stored[watch_id].watch
        return watch, _reading(watch)

    known = [page for page in index.backlogs(connection) if watch_ids is None or page.watch_id in watch_ids]
    stored = {one.id: one for one in get_watches(connection, {page.watch_id for page in known})}
    return [
        (rules(page.watch_id)[0], page.page_id)
        for page in known
        if page.watch_id in stored and (page.waiting or page.reading != rules(page.watch_id)[1])
    ]


def _step(workspace: Workspace, watch: Watch, page_id: int, until: float) -> bool:
    """Index a page's next versions, one at least. Returns whether that was all of them."""
    database = workspace.database
    with database.read() as connection:
        page, history = get_page(connection, page_id), list_versions(connection, page_id)
        progress, stored = index.get_progress(connection, page_id), index.spans_by_digest(connection, page_id)
    if page is None or not history:
        return True
    if progress is None or progress.reading != _reading(watch) or not _fits(progress, history):
        if progress:
            with database.write() as connection:
                index.set_progress(connection, page_id, Progress(_reading(watch)))
        progress = Progress(_reading(watch))
    # Progress is written last. What a step that was killed wrote beyond it is worked out again.
    order, count = Order(info.number for info in history), progress.versions
    spans = {digest: within(order.positions(numbered), count) for digest, numbered in stored.items()}
    present = {digest for digest, held in spans.items() if held and held[-1][1] is None}
    new_texts: dict[int, _Text] = {}
    while count < len(history):
        texts = _read(workspace, watch, page, history[count])
        if texts is not None:
            for digest in present - texts.keys():
                spans[digest][-1] = (spans[digest][-1][0], count)
            for digest in texts.keys() - present:
                spans.setdefault(digest, []).append((count, None))
            new_texts |= {digest: text for digest, text in texts.items() if digest not in stored}
            present = set(texts)
        count += 1
        if time.monotonic() >= until:
            break
    numbered = {digest: order.numbers(held) for digest, held in spans.items()}
    changed = [digest for digest, held in stored.items() if numbered[digest] != held]
    reached = replace(progress, versions=count, last=history[count - 1].number)
    _write(
        workspace,
        page_id,
        {digest: numbered[digest] for digest in [*changed, *new_texts]},
        new_texts,
        reached,
    )
    return count == len(history)


def _write(
    workspace: Workspace,
    page_id: int,
    spans: Mapping[int, list[Span]],
    new_texts: Mapping[int, _Text],
    reached: Progress,
) -> None:
    digests = list(spans)
    for start in range(0, len(digests) or 1, _BATCH_SIZE):
        some = digests[start : start + _BATCH_SIZE]
        new = [Passage(d, spans[d], fold(new_texts[d].text), *new_texts[d]) for d in some if d in new_texts]
        with workspace.database.write() as connection:
            index.set_spans(connection, page_id, {d: spans[d] for d in some if d not in new_texts})
            index.add_passages(connection, page_id, new)
            if start + _BATCH_SIZE >= len(digests):
                index.set_progress(connection, page_id, reached)


def _read(workspace: Workspace, watch: Watch, page: Page, info: VersionInfo) -> dict[int, _Text] | None:
    """A version's passages by their digests, or None if it cannot be read."""
    with workspace.database.read() as connection:
        try:
            watched = passages_of(open_version(connection, watch, page, info, workspace.settings))
        except WatcherError as error:
            logger.warning("Version %d of %s is left out of searches: %s", info.number, page.url, error)
            return None
        texts = {text: _Text(text, False) for text in watched}
        if narrowing_rules(watch):
            with suppress(WatcherError):  # the whole page may be beyond the limits
                whole = open_version(connection, unnarrowed(watch), page, info, workspace.settings)
                texts |= {text: _Text(text, True) for text in passages_of(whole) if text not in texts}
    return {text.digest: text for text in texts.values()}


def _fits(progress: Progress, history: Sequence[VersionInfo]) -> bool:
    """Whether the indexed versions are still the first ones. An import can put others before them."""
    indexed = history[: progress.versions]
    return len(indexed) == progress.versions and (not indexed or indexed[-1].number == progress.last)


def _reading(watch: Watch) -> str:
    return f"{_FORMAT}:{reading_key(watch)}" + (":whole" if narrowing_rules(watch) else "")
