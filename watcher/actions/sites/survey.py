"""The first step: reading a site's page for where it leads."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection
from w3lib.encoding import html_encoding

from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.documents.decode import codec_name
from watcher.documents.read import read
from watcher.documents.sitemaps import is_sitemap, read_sitemap
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.pages import SOURCES, Lead, Page
from watcher.model.watch import Limits, Watch
from watcher.policy.discovery.links import PageLinks, listed_leads
from watcher.policy.discovery.scope import Scope
from watcher.policy.reading import Reading, body_digest, read_snapshot
from watcher.policy.urls import canonical
from watcher.store.origins import Origin, get_origin
from watcher.store.sites import get_site
from watcher.store.versions import get_baseline

if TYPE_CHECKING:
    from watcher.actions.sites.plan import Plan


@dataclass(slots=True)
class Survey:
    scope: Scope
    origin: Origin
    links: PageLinks | None = None  # of an HTML page
    searches: tuple[Lead, ...] = ()
    is_source: bool = False  # a sitemap or a feed, which tells nothing by itself
    earlier: dict[str, float | None] | None = None  # what such a document listed last time, with the dates
    unselected: bool = (
        False  # `select` matches nothing, or there is no text, but its links are as good as any
    )
    problem: str | None = None
    is_hub: bool = True

    # Left by later steps
    plan: Plan | None = None
    held: dict[str, str] = field(default_factory=dict)  # new pages, with the words of their silenced entries
    departed: set[int] = field(default_factory=set)  # the texts that the last version had


def survey_page(workspace: Workspace, visit: Visit, snapshot: Snapshot) -> None:
    """Set the visit's reading, survey and leads."""
    watch, page, limits = visit.watch, visit.page, workspace.settings.limits
    with workspace.database.read() as connection:
        site, origin = get_site(connection, watch.id), get_origin(connection, page.id)
    home = canonical(snapshot.url) if page.role == "seed" or site is None else site.home
    survey = Survey(Scope(watch, home, limits, site.session_ids if site else ""), origin)
    format = sniff(snapshot.body, snapshot.content_type)
    # A feed that is the seed may list other sites' pages, so it is compared like any page as well.
    lists_pages = page.role != "seed" if format == "feed" else format != "html" and is_sitemap(snapshot.body)
    survey.is_source = page.role in SOURCES or lists_pages
    try:
        if survey.is_source:
            visit.reading = Reading(body_digest(snapshot))
        else:
            visit.reading = read_snapshot(watch, page, snapshot, limits)
        if survey.is_source or format == "feed":
            visit.leads = _listed(snapshot, page, survey.scope, limits)
            survey.earlier = _listed_before(workspace, page, survey.scope)
        elif version := visit.reading.version or _without_selection(visit, survey, snapshot, limits):
            visit.leads = _linked(workspace, visit, survey, version, snapshot)
            # Frames and linked pictures are no text to watch, but they lead to some.
            survey.unselected |= page.version is None and not version.blocks and bool(visit.leads)
        else:
            return
    except PageError as error:
        visit.reading, visit.leads = Reading(None, error=str(error)), ()
    else:
        visit.survey = survey


def stored_version(connection: Connection, watch: Watch, page: Page, limits: Limits) -> Version | None:
    snapshot = None if page.version is None else get_baseline(connection, page.id, page.version)
    try:
        return read(snapshot, watch, limits) if snapshot else None
    except PageError:
        return None


def _linked(
    workspace: Workspace, visit: Visit, survey: Survey, version: Version, snapshot: Snapshot
) -> tuple[Lead, ...]:
    if version.tree is None:
        survey.is_hub = False
        return ()
    links = survey.links = PageLinks(
        version, visit.page, survey.scope, workspace.settings.agent, visit.fetch.robots_tag
    )
    if visit.page.role == "seed" and visit.watch.form:
        try:
            survey.searches = tuple(links.searches(_codec(visit.watch, snapshot), survey.scope.limit))
        except PageError as error:
            survey.problem = str(error)
    leads = {lead.url: lead for lead in (*links.leads(), *survey.searches)}
    if links.paginated:
        links.listing.digests  # noqa: B018 - worked out here, so as not to hold up the transaction
    survey.is_hub = not visit.watch.new_pages_only or links.is_hub()
    return tuple(leads.values())


def _without_selection(visit: Visit, survey: Survey, snapshot: Snapshot, limits: Limits) -> Version | None:
    """A selector made for a site's articles matches nothing on the lists that lead to them."""
    if not (visit.watch.select and visit.reading and visit.reading.error):
        return None
    from watcher.changes.impostors import impostor

    whole_page = replace(visit.watch, select=())
    version = read(snapshot, whole_page, limits)
    survey.unselected = not impostor(version, None, whole_page)
    return version if survey.unselected else None


def _listed(snapshot: Snapshot, page: Page, scope: Scope, limits: Limits) -> tuple[Lead, ...]:
    leads = listed_leads(read_sitemap(snapshot, limits), snapshot.url, page, scope)
    return tuple({lead.url: lead for lead in leads}.values())


def _listed_before(workspace: Workspace, page: Page, scope: Scope) -> dict[str, float | None] | None:
    with workspace.database.read() as connection:
        snapshot = None if page.version is None else get_baseline(connection, page.id, page.version)
    try:
        leads = None if snapshot is None else _listed(snapshot, page, scope, workspace.settings.limits)
    except PageError:
        return None
    return None if leads is None else {lead.url: lead.modified_at for lead in leads}


def _codec(watch: Watch, snapshot: Snapshot) -> str:
    """A form is sent in the encoding of its page."""
    return codec_name(watch.encoding or html_encoding(snapshot.content_type, snapshot.body)) or "utf-8"
