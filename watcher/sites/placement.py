"""What a page is to its site, for the decision about it: a new page, an alias, a waypoint, a broken link."""

from dataclasses import replace

from sqlalchemy import Connection

from watcher.diff.summary import summarise
from watcher.model.content import Version
from watcher.model.events import Edit, Notice
from watcher.model.pages import SOURCES, Check, Placement
from watcher.sites import list_diff
from watcher.sites.links import HtmlLinks
from watcher.sites.paging import is_later_page
from watcher.sites.plan import Plan
from watcher.sites.read import PageLinks
from watcher.store import origins
from watcher.store.origins import Origin
from watcher.store.pages import get_page

_LONGEST_ARTICLE = 50  # in pages


def is_foreign(check: Check, links: PageLinks) -> bool:
    """Whether the page is in a language that the watch leaves out."""
    return bool(
        links.html and check.page.role == "page" and not links.scope.takes_language(links.html.found.language)
    )


def place(
    connection: Connection, check: Check, links: PageLinks, plan: Plan, new: Version | None
) -> Placement:
    """The placement of a page whose links were read."""
    page = check.page
    if links.unselected:
        has_content = bool(origins.sample_pages(connection, check.watch.id, 1))
        return Placement(is_waypoint=page.version is None and has_content)
    if links.html and is_foreign(check, links):
        return Placement(note=f"its language ({links.html.found.language}) is not watched")
    if links.is_source:
        return Placement(role=None if page.role in ("seed", *SOURCES) else "feed")
    if new is None or (page.version and new.fingerprint == page.fingerprint):
        return Placement()
    if page.version is None:
        return _of_first_version(connection, check, links, plan, new)
    if check.watch.new_pages_only:
        return Placement(muted="the watch tells only new pages")
    if page.role != "seed" and links.scope.is_waypoint(page.url, new.format):
        return Placement(muted="the watch keeps to other file types")
    shown = replace(page, fingerprint=new.fingerprint)
    twin = origins.twin_showing(connection, shown, links.origin.alias_of or page.id)
    return Placement(muted=twin and f"the same change was seen at {twin}")


def _of_first_version(
    connection: Connection, check: Check, links: PageLinks, plan: Plan, new: Version
) -> Placement:
    page, html = check.page, links.html
    if plan.alias_of is not None and (original := get_page(connection, plan.alias_of)):
        return Placement(note=f"an alias of {original.url}")
    if not page.announce or links.scope.is_waypoint(page.url, new.format):
        return Placement()
    if html and not html.is_own(html.here) and not links.origin.held:
        return Placement()  # a share button or the like, for which no list has kept quiet
    added = Notice("page.added", "New page")
    if page.role != "list" or html is None:
        return Placement(arrival=added)
    edits, has_items = _new_entries(html, plan)
    if not edits or _continues_new_page(connection, links.origin):
        return Placement()
    if not (has_items or "?" in page.url or is_later_page(page.url)):
        return Placement(role="page", arrival=added)  # it was a chapter after all
    return Placement(
        arrival=None if check.watch.new_pages_only else Notice("page.changed", summarise(edits), edits)
    )


def _continues_new_page(connection: Connection, origin: Origin) -> bool:
    """Whether it is a later page of an article or a thread that was announced as a whole."""
    for _ in range(_LONGEST_ARTICLE):
        page = None if origin.referrer is None else get_page(connection, origin.referrer)
        if page is None or page.version != 1 or not page.announce:
            break
        if page.role == "page":
            return True
        origin = origins.get_origin(connection, page.id)
    return False


def _new_entries(links: HtmlLinks, plan: Plan) -> tuple[tuple[Edit, ...], bool]:
    """What a list's new page says that no page of the site has said or will, and whether that is in items."""
    listing = links.listing
    entries = [
        entry
        for entry in listing.content
        if entry.digest not in plan.places and not any(map(links.is_own, entry.targets))
    ]
    known = {index for entry in entries for index in listing.known_blocks(entry, plan.places)}
    unknown = dict.fromkeys(index for entry in entries for index in entry.blocks if index not in known)
    return tuple(list_diff.as_edits("added", listing, unknown, ())), any(entry.is_item for entry in entries)
