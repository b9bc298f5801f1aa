"""The fifth step: what a site's page has to tell, beyond what any page has."""

from __future__ import annotations

import re
from dataclasses import replace

from sqlalchemy import Connection

from watcher.actions.sites.plan import Plan
from watcher.actions.sites.survey import Survey
from watcher.actions.visit import Visit
from watcher.model.content import Version
from watcher.model.events import Edit, Notice
from watcher.model.pages import GONE, SOURCES, Outcome
from watcher.policy.decide import FAILURES_TO_TELL
from watcher.policy.discovery import shifts
from watcher.policy.discovery.links import PageLinks
from watcher.policy.discovery.paging import is_later_page
from watcher.policy.history import silenced
from watcher.store import origins
from watcher.store.origins import Origin
from watcher.store.pages import get_page
from watcher.store.versions import next_number

_CHANGE_TYPES = ("page.changed", "page.flapping")
_LONGEST_NAME = 150
_LONGEST_ARTICLE = 50  # in pages
_SAYS_NOTHING = re.compile(
    r"(?:read |learn |click |see )?(?:more|here|details)\W*|https?://.*", re.IGNORECASE
)


def of_source(connection: Connection, visit: Visit, survey: Survey, outcome: Outcome) -> Outcome:
    """A sitemap or a feed is stored when its list differs, for the next comparison, and never alerts."""
    assert visit.fetch.snapshot
    page = outcome.page
    if page.role not in ("seed", *SOURCES):
        page = replace(page, role="feed")
    if survey.earlier == {lead.url: lead.modified_at for lead in visit.leads}:
        return replace(outcome, page=page)
    number = next_number(connection, page.id)
    page = replace(
        page, result="new" if page.version is None else "minor", version=number, told_version=number
    )
    return replace(
        outcome, page=page, version=Version(visit.fetch.snapshot.url, "xml", page.body_digest or "")
    )


def of_first_version(
    connection: Connection, visit: Visit, survey: Survey, plan: Plan, outcome: Outcome
) -> Outcome:
    page, version = outcome.page, outcome.version
    if plan.alias_of is not None and (original := get_page(connection, plan.alias_of)):
        return replace(outcome, page=replace(page, reason=f"an alias of {original.url}"))
    if version is None or not page.announce or survey.scope.is_waypoint(page.url, version.format):
        return outcome
    if survey.links and not survey.links.is_own(survey.links.here) and not survey.origin.held:
        return outcome  # a share button or the like, for which no list has kept quiet
    if page.role == "list" and survey.links:
        edits, has_items = _unheard_entries(survey.links, plan)
        if not edits or _continues_new_page(connection, survey.origin):
            return outcome
        if has_items or "?" in page.url or is_later_page(page.url):
            from watcher.changes.summary import summarise

            if visit.watch.new_pages_only:
                return outcome
            notice = Notice("page.changed", summarise(edits), edits)
            return replace(outcome, edits=edits, notices=(*outcome.notices, notice))
        page = replace(page, role="page")  # it was a chapter after all
    notice = Notice("page.added", f"New page: {_name(version, survey.origin) or page.url}")
    return replace(outcome, page=page, notices=(*outcome.notices, notice))


def of_change(connection: Connection, visit: Visit, survey: Survey, outcome: Outcome) -> Outcome:
    page, version = outcome.page, outcome.version
    if visit.watch.new_pages_only:
        reason = "the watch tells only new pages"
    elif version and page.role != "seed" and survey.scope.is_waypoint(page.url, version.format):
        reason = "the watch keeps to other file types"
    elif twin := origins.twin_showing(connection, page, survey.origin.alias_of or page.id):
        reason = f"the same change was seen at {twin}"
    else:
        return outcome
    notices = tuple(notice for notice in outcome.notices if notice.type not in _CHANGE_TYPES)
    return replace(
        outcome, page=replace(page, result="minor"), edits=silenced(outcome.edits, reason), notices=notices
    )


def of_unselected(connection: Connection, visit: Visit, outcome: Outcome) -> Outcome:
    """A page that `select` never matched is only a way to those that it does match, if there are any."""
    if visit.page.version is not None or not origins.sample_pages(connection, visit.watch.id, 1):
        return outcome
    return Outcome(replace(outcome.page, failures=0, failing_told=False))


def of_broken_link(connection: Connection, visit: Visit, outcome: Outcome) -> Outcome:
    """A discovered link that has never worked."""
    page = outcome.page
    if (
        page.http in GONE and page.role not in SOURCES
    ):  # there was no page, so whatever comes to be there is new
        page = replace(page, announce=True)
    if not visit.fetch.tried or (page.result != "blocked" and page.failures < FAILURES_TO_TELL):
        return replace(outcome, page=page)
    origin = origins.get_origin(connection, page.id)
    if not origin.held:
        return replace(outcome, page=page)
    # Its list kept quiet for the sake of an announcement that is not coming.
    origins.change_origins(connection, [page.id], held=False)
    edit = Edit("added", after=origin.words, link=page.url)
    notice = Notice("page.changed", f"A new link cannot be followed ({page.reason}): {origin.words}", (edit,))
    return replace(outcome, page=page, notices=(*outcome.notices, notice))


def of_lost_page(outcome: Outcome) -> Outcome:
    """A list that shrinks loses its last page, which is no fault."""
    page = outcome.page
    if page.role != "list" or page.http not in GONE or not is_later_page(page.url):
        return outcome
    return Outcome(replace(page, failing_told=page.failing_told and not outcome.notices))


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


def _unheard_entries(links: PageLinks, plan: Plan) -> tuple[tuple[Edit, ...], bool]:
    """What a list's new page says that no page of the site has said or will, and whether that is in items."""
    listing = links.listing
    entries = [
        entry
        for entry in listing.content
        if entry.digest not in plan.places and not any(map(links.is_own, entry.targets))
    ]
    heard = {index for entry in entries for index in listing.known_blocks(entry, plan.places)}
    unheard = dict.fromkeys(index for entry in entries for index in entry.blocks if index not in heard)
    return tuple(shifts.as_edits("added", listing, unheard, ())), any(entry.is_item for entry in entries)


def _name(version: Version, origin: Origin) -> str:
    """Some sites give all their pages one title, so the words of the link count for more if it lacks them."""
    title, words = version.title or "", origin.words or ""
    heading = next((block.text for block in version.blocks if block.kind == "heading"), "")
    if len(words) > 7 and not _SAYS_NOTHING.fullmatch(words):
        name = words
    else:
        name = heading if heading and (not title or title.startswith(heading)) else title or words
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
