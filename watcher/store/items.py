"""A spider's items. Each is a page with versions, and has a row here that says where it was last found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, insert, or_, select, update

from watcher.batches import batches
from watcher.model.pages import Page
from watcher.store.pages import IS_LAST_VERSION, PAGE_COLUMNS, page_of, pages_where
from watcher.store.schema import items, pages, requests, versions

OWED = ""  # in `pending`, in place of the token of a process that did not end cleanly


@dataclass(frozen=True, slots=True)
class KnownItem:
    page: Page
    source: str | None  # the key of the request that gave it
    found_run: int
    pending: str | None  # the token of the process that has passed it on, until that has ended cleanly


_KNOWN = select(*PAGE_COLUMNS, items.c.source, items.c.found_run, items.c.pending).join(items)
_AT = _KNOWN.where(pages.c.watch_id == bindparam("watch"), pages.c.url == bindparam("identity"))
_ID_AT = _AT.with_only_columns(pages.c.id)
_ADD_PAGE, _ADD = insert(pages).returning(pages.c.id), insert(items)
_CHANGE = update(items).where(items.c.page_id == bindparam("page"))
_PRESENT = pages.c.result != "removed"


def get_item(connection: Connection, watch_id: int, identity: str) -> KnownItem | None:
    row = connection.execute(_AT, {"watch": watch_id, "identity": identity}).first()
    return KnownItem(page_of(row), *row[-3:]) if row else None


def add_item(
    connection: Connection, identity: str, page: Page, found: dict[str, Any], *, shared: bool
) -> int | None:
    """The id of its page; None if another process of a `shared` run has added it meanwhile."""
    if shared and connection.scalar(_ID_AT, {"watch": page.watch_id, "identity": identity}):
        return None
    names = (
        "watch_id",
        "request_url",
        "role",
        "key",
        "result",
        "version",
        "fingerprint",
        "checked_at",
        "changed_at",
    )
    row = {name: getattr(page, name) for name in names} | {
        "url": identity,
        "host": "",
        "may_be_private": False,
    }
    page_id: int = connection.execute(_ADD_PAGE, row | {"revision": page.revision + 1}).scalar_one()
    connection.execute(_ADD, {"page_id": page_id, "watch_id": page.watch_id, **found})
    return page_id


def note_found(connection: Connection, page_id: int, **found: Any) -> None:
    connection.execute(_CHANGE, {"page": page_id, **found})


def change_items(connection: Connection, watch_id: int, identities: Iterable[str], **values: Any) -> None:
    for batch in batches(identities):
        named = select(pages.c.id).where(pages.c.watch_id == watch_id, pages.c.url.in_(batch))
        connection.execute(update(items).where(items.c.page_id.in_(named)).values(values))


def replace_pending(connection: Connection, watch_id: int, old: str, new: str | None) -> None:
    connection.execute(
        update(items).where(items.c.watch_id == watch_id, items.c.pending == old).values(pending=new)
    )


def owed_items(connection: Connection, watch_id: int) -> list[KnownItem]:
    rows = connection.execute(_KNOWN.where(items.c.watch_id == watch_id, items.c.pending == OWED, _PRESENT))
    return [KnownItem(page_of(row), *row[-3:]) for row in rows]


def count_items(connection: Connection, watch_id: int) -> int:
    """Those that are not removed."""
    own = pages.c.watch_id == watch_id, pages.c.role == "item"
    return connection.scalar(select(func.count()).where(*own, _PRESENT)) or 0


def item_pages(connection: Connection, watch_id: int, limit: int, *, removed: bool, after: int) -> list[Page]:
    """In the order in which they were found."""
    own = pages.c.watch_id == watch_id, pages.c.role == "item", ~_PRESENT if removed else _PRESENT
    query = select(*PAGE_COLUMNS).where(*own, pages.c.id > after).order_by(pages.c.id).limit(limit)
    return list(map(page_of, connection.execute(query)))


def find_items(connection: Connection, text: str, watch_id: int | None = None) -> list[Page]:
    """By key, or else by link."""
    own = () if watch_id is None else (pages.c.watch_id == watch_id,)
    by_key = list(pages_where(connection, pages.c.key == text, *own))
    return by_key or list(pages_where(connection, pages.c.role == "item", pages.c.request_url == text, *own))


def versions_at(
    connection: Connection, watch_id: int, at: float, changed_in: tuple[float, float] | None
) -> list[tuple[int, int]]:
    """Each item's page and version at that time. For a version that was pruned, the oldest stands in."""
    number, time = versions.c.number, versions.c.time
    oldest = func.nullif(func.min(number), 1)
    query = select(pages.c.id, func.coalesce(func.max(number).filter(time <= at), oldest)).join(versions)
    query = query.where(pages.c.watch_id == watch_id, pages.c.role == "item").group_by(pages.c.id)
    if changed_in:
        query = query.having(func.count().filter(time > changed_in[0], time <= changed_in[1]) > 0)
    return [(id, version) for id, version in connection.execute(query.order_by(pages.c.id)) if version]


def changed_since(connection: Connection, watch_id: int, since: float) -> bool:
    own = pages.c.watch_id == watch_id, pages.c.role == "item", versions.c.time > since
    return connection.scalar(select(versions.c.id).join(pages).where(*own).limit(1)) is not None


def titles(connection: Connection, page_ids: Sequence[int]) -> dict[int, str]:
    query = select(pages.c.id, versions.c.title).select_from(pages.join(versions, IS_LAST_VERSION))
    return {
        id: title
        for batch in batches(page_ids)
        for id, title in connection.execute(query.where(pages.c.id.in_(batch)))
    }


def withdrawn(
    connection: Connection, watch_id: int, run: int, code: str, unlinked: ColumnElement[bool]
) -> list[tuple[Page, bool]]:
    """The items that a complete run shows to be gone, each with whether the spider's code is the cause."""
    source = requests.c
    is_gone = (source.state == "gone") & (source.failed_run == run)
    is_unlinked = and_(source.key.is_not(None), unlinked)
    read_without = or_(source.key.is_(None), source.state.is_(None) & (source.read_run > items.c.found_run))
    is_news = or_(is_gone, is_unlinked & (source.linked_code == code), items.c.code == code)
    joined = pages.join(items).outerjoin(
        requests, (source.watch_id == watch_id) & (source.key == items.c.source)
    )
    query = select(*PAGE_COLUMNS, is_news).select_from(joined).order_by(pages.c.id)
    missing = items.c.watch_id == watch_id, items.c.found_run != run, _PRESENT
    rows = connection.execute(query.where(*missing, or_(is_gone, is_unlinked, read_without)))
    return [(page_of(row), not row[-1]) for row in rows]


def unlinked(watch_id: int, run: int, *, partial: bool) -> ColumnElement[bool]:
    """Whether nothing leads to a request. A `partial` run speaks only for what its own pages linked to."""
    if not partial:
        return requests.c.linked_run != run
    parent, child = requests.alias(), requests.alias()
    children = select(child.c.key).where(child.c.watch_id == watch_id, child.c.linked_run != run)
    read = select(parent.c.key).where(parent.c.watch_id == watch_id, parent.c.read_run == run)
    orphans = children.where(child.c.parent.in_(read)).cte(recursive=True, nesting=True)
    orphans = orphans.union(children.where(child.c.parent == orphans.c.key))
    return requests.c.key.in_(select(orphans.c.key))
