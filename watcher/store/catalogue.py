"""Watches, pages and versions, filtered and a screenful at a time."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, or_, select, update

from watcher.model.pages import FAILED, Page
from watcher.model.watch import Kind, StoredWatch, has_tag
from watcher.store.pages import PAGE_COLUMNS, page_of
from watcher.store.schema import indexed_pages, pages, screenshots, versions, watches
from watcher.store.site_lists import BROKEN
from watcher.store.watches import of_kind, stored_watch

Standing = Literal["active", "failing", "broken", "paused", "muted", "removed"]

_TAGS = watches.c.tags
_FAILING = pages.c.result.in_(FAILED)
_WITH_FAILING_SEED = select(pages.c.watch_id).where(pages.c.role == "seed", _FAILING)
_PRESENT = watches.c.state != "removed"
_STANDINGS: dict[Standing | None, ColumnElement[bool]] = {
    None: _PRESENT,
    "active": watches.c.state == "active",
    "failing": (watches.c.state == "active") & watches.c.id.in_(_WITH_FAILING_SEED),
    "broken": (watches.c.state == "active") & watches.c.id.in_(select(pages.c.watch_id).where(BROKEN)),
    "paused": watches.c.state.in_(("paused", "left")),
    "muted": _PRESENT & watches.c.muted,
    "removed": ~_PRESENT,
}


@dataclass(frozen=True, slots=True)
class Choice:
    words: str = ""  # all must be in the name or the address
    tag: str | None = None
    kind: Kind | None = None
    standing: Standing | None = None


def all_tags(connection: Connection) -> list[str]:
    return list(count_tags(connection))


def count_tags(connection: Connection) -> dict[str, int]:
    """How many watches have each tag, in alphabetical order."""
    lists = select(_TAGS, func.count()).where(_PRESENT, _TAGS.is_not(None)).group_by(_TAGS)
    spellings, counts = dict[str, str](), Counter[str]()
    for written, count in connection.execute(lists):
        own = {tag.casefold(): tag for tag in json.loads(written)}
        spellings |= own
        counts.update(dict.fromkeys(own, count))
    return {spellings[folded]: counts[folded] for folded in sorted(counts)}


def tagged(connection: Connection, tag: str) -> ColumnElement[bool]:
    """The condition for a tag. It is matched in Python, as the databases fold case differently."""
    lists = connection.scalars(select(_TAGS).where(_TAGS.is_not(None)).distinct())
    return _TAGS.is_not(None) & _TAGS.in_([text for text in lists if has_tag(json.loads(text), tag)])


def count_chosen(connection: Connection, choice: Choice) -> tuple[int, int]:
    """How many watches are chosen, and how many of those fail."""
    counts = select(func.count(watches.c.id), func.count().filter(_STANDINGS["failing"]))
    total, failing = connection.execute(counts.where(*_conditions(connection, choice))).one()
    return total, failing


def chosen_ids(connection: Connection, choice: Choice) -> list[int]:
    query = select(watches.c.id).where(*_conditions(connection, choice))
    return list(connection.scalars(query.order_by(watches.c.id)))


def chosen_watches(
    connection: Connection, choice: Choice, limit: int, *, offset: int = 0, after: int | None = None
) -> list[tuple[StoredWatch, Page]]:
    """Each with its seed: by name; or, with `after`, by id."""
    query = select(watches.c.id).where(*_conditions(connection, choice)).limit(limit).offset(offset)
    if after is None:
        bare = func.replace(func.replace(watches.c.address, "https://", ""), "http://", "")
        query = query.order_by(func.lower(func.coalesce(watches.c.name, bare)), watches.c.id)
    else:
        query = query.where(watches.c.id > after).order_by(watches.c.id)
    ids = connection.scalars(query).all()
    found = {row.id: row for row in connection.execute(select(watches).where(watches.c.id.in_(ids)))}
    rows = connection.execute(select(*PAGE_COLUMNS).where(pages.c.watch_id.in_(ids), pages.c.role == "seed"))
    seeds = {row.watch_id: page_of(row) for row in rows}
    return [(stored_watch(found[id]), seeds[id]) for id in ids if id in found and id in seeds]


def sends_credentials(connection: Connection) -> bool:
    """Whether a watch has a Cookie or Authorization header."""
    own = watches.c.options["headers"]
    tables = connection.scalars(select(own).where(_PRESENT, own.as_string().is_not(None)))
    return any(name.lower() in ("cookie", "authorization") for table in tables for name in table)


def has_screenshot(connection: Connection, page_id: int, number: int) -> bool:
    mine = versions.c.page_id == page_id, versions.c.number == number
    return connection.scalar(select(screenshots.c.version_id).join(versions).where(*mine)) is not None


def count_unindexed(connection: Connection) -> int:
    """About how many versions a search does not see yet."""
    stored = connection.scalar(select(func.count(versions.c.id))) or 0
    return max(0, stored - (connection.scalar(select(func.sum(indexed_pages.c.versions))) or 0))


def keep_pages_public(connection: Connection, watch_id: int) -> None:
    connection.execute(update(pages).where(pages.c.watch_id == watch_id).values(may_be_private=False))


def _conditions(connection: Connection, choice: Choice) -> list[ColumnElement[bool]]:
    conditions = [_STANDINGS[choice.standing]]
    conditions += [tagged(connection, choice.tag)] if choice.tag else []
    conditions += [of_kind(choice.kind)] if choice.kind else []
    columns = watches.c.name, watches.c.address
    return conditions + [
        or_(*(column.icontains(word, autoescape=True) for column in columns)) for word in choice.words.split()
    ]
