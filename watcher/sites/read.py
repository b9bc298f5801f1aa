"""Reading a site's page for its text and its links."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.documents.sitemaps import is_sitemap, read_sitemap
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.pages import SOURCES, Check, Link, Page, is_site
from watcher.model.watch import Limits, Watch
from watcher.noise.error_pages.detect import error_page
from watcher.reading import Reading, body_digest, read, read_snapshot, readable
from watcher.sites.links import HtmlLinks, listed_links
from watcher.sites.scope import Scope
from watcher.store.origins import Origin, get_origin
from watcher.store.sites import get_site
from watcher.store.versions import get_baseline, if_whole
from watcher.urls import canonical
from watcher.workspace import Workspace


@dataclass(frozen=True, slots=True)
class PageLinks:
    """Where a page leads within its site."""

    scope: Scope
    origin: Origin
    followed: tuple[Link, ...] = ()
    html: HtmlLinks | None = None
    searches: tuple[Link, ...] = ()  # those of `followed` that submit the watch's form
    is_source: bool = False  # a sitemap or a feed, which never alerts by itself
    earlier: dict[str, float | None] | None = None  # what such a document listed last time, with the dates
    unselected: bool = False  # `select` matches nothing, or there is no text, but the links are good
    problem: str | None = None
    is_hub: bool = True


def read_site_page(
    workspace: Workspace, check: Check, snapshot: Snapshot, robots_tag: str | None
) -> tuple[Reading, PageLinks | None]:
    """The page's reading and its links. Those are None where it is unchanged or cannot be read."""
    watch, page, limits = check.watch, check.page, workspace.settings.limits
    with workspace.database.read() as connection:
        site, origin = get_site(connection, watch.id), get_origin(connection, page.id)
    home = canonical(snapshot.url) if page.role == "seed" or site is None else site.home
    links = PageLinks(Scope(watch, home, limits, site.session_ids if site else ""), origin)
    format = sniff(snapshot.body, snapshot.content_type)
    # A feed that is the seed may list other sites' pages, so it is compared like any page as well.
    lists_pages = page.role != "seed" if format == "feed" else format != "html" and is_sitemap(snapshot.body)
    is_source = is_site(watch) and (page.role in SOURCES or lists_pages)
    try:
        if is_source or format == "feed":
            listed = _listed(snapshot, page, links.scope, limits)
            earlier = _listed_before(workspace, page, links.scope)
            links = replace(links, followed=listed, earlier=earlier, is_source=is_source)
            if is_source:
                return _source_reading(snapshot, links), links
            return read_snapshot(watch, page, snapshot, limits), links
        reading = read_snapshot(watch, page, snapshot, limits)
        if watch.prices and not page.is_product and page.role != "list" and reading.version:
            from watcher.prices.read import as_product  # it takes a tenth of a second to load

            product = as_product(reading.version, replace(watch, kind="price"))
            reading = Reading(reading.body_digest, version=product) if product else reading
        version = reading.version or _without_selection(watch, reading, snapshot, limits)
        if version is None:
            return reading, None
        links = _linked(workspace.settings, check, links, version, robots_tag)
    except PageError as error:
        return Reading(None, error=error), None
    # Frames and linked pictures are no text to watch, but they lead to some.
    has_only_links = page.version is None and not version.blocks and bool(links.followed)
    return reading, replace(links, unselected=reading.version is None or has_only_links)


def stored_version(connection: Connection, watch: Watch, page: Page, limits: Limits) -> Version | None:
    return readable(if_whole(get_baseline, connection, page.id, page.version or 0), watch, limits)


def _source_reading(snapshot: Snapshot, links: PageLinks) -> Reading:
    """The reading of a sitemap or a feed, with a new version only when its list differs."""
    digest = body_digest(snapshot)
    is_same = links.earlier == {link.url: link.modified_at for link in links.followed}
    return Reading(digest, version=None if is_same else Version(snapshot.url, "xml", digest))


def _linked(
    settings: Settings,
    check: Check,
    links: PageLinks,
    version: Version,
    robots_tag: str | None,
) -> PageLinks:
    if version.tree is None:
        return replace(links, is_hub=False)
    watch, html = check.watch, HtmlLinks(version, check.page, links.scope, settings.agent, robots_tag)
    if check.page.role == "seed" and watch.form:
        try:
            links = replace(links, searches=tuple(html.searches(links.scope.limit)))
        except PageError as error:
            links = replace(links, problem=str(error))
    followed = tuple({link.url: link for link in (*html.followed(), *links.searches)}.values())
    return replace(links, html=html, followed=followed, is_hub=not watch.new_pages_only or html.is_hub())


def _without_selection(watch: Watch, reading: Reading, snapshot: Snapshot, limits: Limits) -> Version | None:
    """The whole page, since a selector made for a site's articles matches nothing on its lists."""
    if not (watch.select and reading.error and is_site(watch)):
        return None
    whole_page = replace(watch, kind="site", select=())
    version = read(snapshot, whole_page, limits)
    return None if error_page(version, None, whole_page) else version


def _listed(snapshot: Snapshot, page: Page, scope: Scope, limits: Limits) -> tuple[Link, ...]:
    links = listed_links(read_sitemap(snapshot, limits), snapshot.url, page, scope)
    return tuple({link.url: link for link in links}.values())


def _listed_before(workspace: Workspace, page: Page, scope: Scope) -> dict[str, float | None] | None:
    with workspace.database.read() as connection:
        snapshot = if_whole(get_baseline, connection, page.id, page.version or 0)
    try:
        links = None if snapshot is None else _listed(snapshot, page, scope, workspace.settings.limits)
    except PageError:
        return None
    return None if links is None else {link.url: link.modified_at for link in links}
