"""The steps of a check of a site's page, in their order."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from watcher.actions.pacing import Pacing, learn
from watcher.actions.sites import sifting, telling
from watcher.actions.sites.admitting import Intake
from watcher.actions.sites.aliases import SessionIds, fingerprint_skimmed
from watcher.actions.sites.filters import NO_SITE, Filters, new_stamp
from watcher.actions.sites.imported import Imported
from watcher.actions.sites.plan import Plan, make_plan
from watcher.actions.sites.rescoping import rescope
from watcher.actions.sites.sifting import Edits
from watcher.actions.sites.survey import Survey
from watcher.actions.sites.template import Templates
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.model.content import Version
from watcher.model.pages import Lead, Outcome, Ticket
from watcher.policy.discovery.links import PageLinks
from watcher.policy.discovery.scope import Scope
from watcher.policy.urls import canonical
from watcher.store import origins, sites
from watcher.store.origins import Origin
from watcher.store.sites import Site

logger = logging.getLogger(__name__)

DEAD_END = "some of its links were not followed, since they seem to go on without end"


class SiteCrawl:
    def __init__(self, workspace: Workspace, pacing: Pacing, started: float | None) -> None:
        self._workspace, self._pacing = workspace, pacing
        self._started = started  # of a single run, which fetches no page twice
        self.filters = Filters(workspace)
        self.templates = Templates(workspace)
        self._imported = Imported()
        self._session_ids = SessionIds()
        self._warned: set[tuple[int, str]] = set()

    def unseen(self, visit: Visit) -> tuple[Lead, ...]:
        unseen = set(self.filters.unseen(visit.watch, [lead.url for lead in visit.leads]))
        return tuple(lead for lead in visit.leads if lead.url in unseen)

    def sift(self, visit: Visit, old: Version, new: Version, edits: Edits) -> Edits:
        from watcher.changes.compare import compare

        survey, settings = visit.survey, self._workspace.settings
        judge = partial(
            compare, watch=visit.watch, model_path=settings.model, repeated=self.templates.repeated(visit)
        )
        if survey is None or all(edit.ignored for edit in edits):
            return edits
        with self._workspace.database.read() as connection:
            plan = self._plan(connection, visit, survey)
            if survey.links is None or survey.links.version is not new:
                return sifting.sift_feed(connection, visit, survey, plan, edits)
            links = (
                PageLinks(old, visit.page, survey.scope, settings.agent, visit.fetch.robots_tag),
                survey.links,
            )
            sifted = sifting.sift_page(connection, visit, survey, plan, links, judge)
        return edits if sifted is None else sifted

    def record(
        self, connection: Connection, visit: Visit, outcome: Outcome, now: float
    ) -> tuple[Outcome, list[Ticket]]:
        before, watch = visit.page, visit.watch
        worked = outcome.page.result not in ("failed", "blocked", "deferred")
        survey = visit.survey if worked or (visit.survey and visit.survey.unselected) else None
        tickets: list[Ticket] = []
        origin, found_news = None, False
        if survey and before.role == "seed" and not survey.is_source:
            fingerprint_skimmed(connection, self.filters, self._workspace.settings.limits, visit)
        if survey:
            plan = self._plan(connection, visit, survey)
            outcome, origin = self._tell(connection, visit, survey, plan, outcome)
            found_news = bool(plan.news)
        if survey and survey.unselected:
            outcome = telling.of_unselected(connection, visit, outcome)
        if not worked and before.version is None and before.role != "seed":
            outcome = telling.of_broken_link(connection, visit, outcome)
        elif not worked:
            outcome = telling.of_lost_page(outcome)
        if survey or (worked and before.role == "seed"):
            outcome, tickets = self._take_in(connection, visit, survey, outcome, now)

        page = learn(before, outcome.page, now, found_news=found_news)
        if origin is None:
            is_plain = page.role == "page" and page.due_at is not None
            origin = Origin() if is_plain else origins.get_origin(connection, page.id)
        if page.role != "seed" and (origin.parked or (watch.new_pages_only and not origin.is_hub)):
            return replace(outcome, page=replace(page, due_at=None)), tickets
        leads = page.role == "seed" or origin.with_seed or bool(survey and survey.unselected)
        due_at = self._pacing.due_at(connection, watch, page, self._workspace.settings, now, leads=leads)
        return replace(outcome, page=replace(page, due_at=due_at)), tickets

    def _plan(self, connection: Connection, visit: Visit, survey: Survey) -> Plan:
        survey.plan = survey.plan or make_plan(
            connection, self.filters, self._workspace.settings, visit, survey
        )
        return survey.plan

    def _tell(
        self, connection: Connection, visit: Visit, survey: Survey, plan: Plan, outcome: Outcome
    ) -> tuple[Outcome, Origin]:
        links, page = survey.links, visit.page
        origin = replace(
            origins.get_origin(connection, page.id),
            surveyed=True,
            has_next=bool(links and links.pager.next),
            is_hub=survey.is_hub,
            dead_end=plan.dead_end,
        )
        if links and page.role == "page" and not survey.scope.speaks(links.found.language):
            origin = replace(origin, parked="language")
            reason = f"its language ({links.found.language}) is not watched"
            outcome = replace(outcome, page=replace(outcome.page, reason=reason))
        elif survey.is_source:
            outcome = telling.of_source(connection, visit, survey, outcome)
        elif page.version is None and outcome.version:
            # The link's words have served, and retention would not reach them here.
            origin = replace(origin, alias_of=plan.alias_of, held=False, words=None)
            outcome = telling.of_first_version(connection, visit, survey, plan, outcome)
            # A site's files are often kept elsewhere, but another site's pages are not its own.
            if links and page.role != "seed" and not links.is_own(links.here):
                origin = replace(origin, parked="elsewhere")
        elif outcome.page.result == "changed":
            outcome = telling.of_change(connection, visit, survey, outcome)
        origins.save_origin(connection, page, origin)
        if origin.alias_of is None:
            shown = links.listing.digests if links and links.paginated else set()
            moved = {digest for digest in shown if plan.places.get(digest) != page.id}
            sites.place_texts(connection, page.watch_id, page.id, moved | survey.departed)
        return outcome, origin

    def _take_in(
        self, connection: Connection, visit: Visit, survey: Survey | None, outcome: Outcome, now: float
    ) -> tuple[Outcome, list[Ticket]]:
        watch, is_seed = visit.watch, visit.page.role == "seed"
        stored = sites.get_site(connection, watch.id, lock=True)
        if survey:
            scope = survey.scope
        elif stored:
            scope = Scope(watch, stored.home, self._workspace.settings.limits)
        else:
            return outcome, []
        site = stored or Site(watch.id, watch.url, scope.home, scope.key, NO_SITE)
        intake = Intake(connection, visit, site, scope, now, self._started or visit.started)
        if is_seed:
            intake.site = replace(site, seed=watch.url, home=scope.home, private=visit.fetch.private)
            if site.scope != scope.key:
                intake.site, intake.tickets = rescope(connection, intake.site, scope, now)
                intake.shrunk = True
        if survey:
            self._follow(intake, survey)
        if is_seed:
            intake.attend_seed(survey)
        if intake.shrunk:
            intake.site = replace(intake.site, stamp=new_stamp())
        elif seen := intake.seen + ([] if stored else [canonical(watch.url)]):
            intake.site = replace(intake.site, stamp=new_stamp(after=site.stamp))
            visit.marks = seen, site.stamp, intake.site.stamp
        if intake.site != stored:
            sites.save_site(connection, intake.site)
        return self._with_problems(visit, survey, intake, outcome), intake.tickets

    def _follow(self, intake: Intake, survey: Survey) -> None:
        visit, connection = intake.visit, intake.connection
        plan = self._plan(connection, visit, survey)
        names: set[str] = set()
        if plan.alias_of:
            names = self._session_ids.shown_by(connection, visit.page, plan.alias_of)
        elif survey.links and visit.page.version is None:
            names = self._session_ids.renewed_by(survey.links)
        if names:
            learned = " ".join(sorted({*names, *intake.site.session_ids.split()}))
            intake.site = replace(intake.site, session_ids=learned)
        if survey.links and not survey.origin.surveyed:
            intake.rank(self.filters.inlinks(visit.watch))
        imported = self._imported.of(connection, visit.watch.id) if plan.leads else ()
        intake.take_leads(survey, plan, imported)
        if visit.watch.depth is not None:
            intake.shorten_paths()
        if survey.earlier is not None:
            intake.follow_dates(survey.earlier)
        if survey.links and plan.brings_new and (survey.origin.surveyed or visit.page.announce):
            intake.turn_page(survey)

    def _with_problems(
        self, visit: Visit, survey: Survey | None, intake: Intake, outcome: Outcome
    ) -> Outcome:
        """What kept the crawl from going on stands in the page's result, and is said once in a run."""
        problems = [survey.problem] if survey and survey.problem else []
        if intake.turned_away or (visit.page.role == "seed" and intake.site.waiting):
            problems.append(f"the site has reached its limit of {intake.scope.limit:,} pages (max_pages)")
        for problem in problems:
            if (visit.watch.id, problem) not in self._warned and (intake.turned_away or survey):
                self._warned.add((visit.watch.id, problem))
                logger.warning("%s: %s.", visit.watch.label, problem)
        if survey and survey.plan and survey.plan.dead_end:
            problems.append(DEAD_END)
        if not problems:
            return outcome
        return replace(
            outcome,
            page=replace(outcome.page, reason="; ".join(filter(None, [outcome.page.reason, *problems]))),
        )
