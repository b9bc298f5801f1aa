"""Making a rule, previewing it, and taking it back."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query
from starlette.responses import Response

from watcher.api.rules import Proposal
from watcher.errors import PageError
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch
from watcher.noise.rules.rule import QuietRule, id_of, is_narrow, name_of, parse_rule
from watcher.watches.rules import is_in_file, valid_rule
from watcher.web import anchors, lookup
from watcher.web.lookup import Id, Number
from watcher.web.offered_rules import edit_id
from watcher.web.refusals import own_path
from watcher.web.rule_wording import described
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Note, Shared
from watcher.web.wording import link

router = APIRouter()
RuleKey = Literal["quiet", "matters", "ignore", "exclude"]
Scope = Literal["", "rows", "pages"]  # for which the proposal's other choice is wanted
Anchor = Annotated[str, Query(pattern=r"^[a-z0-9-]{0,60}$")]  # the button to come back to
_MADE = {
    "quiet": "Edits like this are stored from now on, and do not alert.",
    "matters": "Every edit in this place counts from now on.",
    "ignore": "Text like this is left out from now on.",
    "exclude": "This part of the page is left out from now on.",
}
_MOST_UNSEEN = 1 / 3  # of a page, that one click may silence before anyone has looked at it
_LONGEST_ADDRESS = 7000  # nginx takes 8 KB


def _proposed(server: Shared, page_id: Id, edit: str, old: Number, new: Number) -> Proposal:
    watcher, (_, page) = server.watcher, lookup.page(server.browse, page_id)
    earlier, later = (lookup.version(watcher.versions(page), number or 0) for number in (old, new))
    stored = [each for each in server.browse.edits(page.id, later.number) if edit_id(each) == edit]
    edits = stored or watcher.full_diff(page, earlier.number, later.number).edits
    found = lookup.found(next((each for each in edits if edit_id(each) == edit), None), "such edit")
    return watcher.propose_rules(page, found, earlier, later)


def _asked(
    server: Shared,
    page_id: Id,
    key: RuleKey,
    value: str = "",
    ids: str = "",
    seen_in: Number = None,
    beside: Number = None,
) -> list[str]:
    """Rules by their ids, or one by its value. For a place in version `seen_in`, `beside` is another one."""
    stored, page = lookup.page(server.browse, page_id)
    if ids:
        if found := [each for each in stored.options.get(key, ()) if id_of(each) in ids.split("-")]:
            return found
        raise HTTPException(404, "This rule has been taken back.")
    values = [valid_rule(key, each) for each in (value.split("\n") if key == "quiet" else [value])]
    if seen_in is None or beside is None or not anchors.is_by_position(value):
        return values
    known = server.watcher.versions(page)
    own, other = (
        server.watcher.version(page, lookup.version(known, n).number).tree for n in (seen_in, beside)
    )
    return values if own is None or other is None else [anchors.anchored(own, values[0], other)]


Proposed = Annotated[Proposal, Depends(_proposed)]
Asked = Annotated[list[str], Depends(_asked)]


@router.get("/pages/{page_id}/ignore")
def preview_ignoring(
    screen: Viewing, page_id: Id, proposal: Proposed, scope: Scope = "", at: Anchor = "", back: str = ""
) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    if not (rules := _chosen(proposal, scope)):
        return screen.go(_way_back(back, stored, at), _no_rule())
    choices = [
        (_scope_in_words(each[0], stored), _ignoring(screen, scope=name, back=back), name == scope)
        for name in ("", "rows", "pages")
        if (each := _chosen(proposal, name))
    ]
    shown = {"make": _ignoring(screen, scope=scope, seen=1), "choices": choices if choices[1:] else []}
    return _preview(screen, stored, page, "quiet", list(map(str, rules)), back, at, **shown)


@router.post("/pages/{page_id}/ignore")
def ignore_edit(
    screen: Viewing, page_id: Id, proposal: Proposed, scope: Scope = "", at: Anchor = "", seen: bool = False
) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    back, rules = screen.field("back"), _chosen(proposal, scope)
    if not rules:
        return screen.go(_way_back(back, stored, at), _no_rule())
    values, preview = list(map(str, rules)), _ignoring(screen, scope=scope, back=back)
    is_box = any(rule.unit == "box" for rule in rules)
    if is_box and not seen and _reach(screen, page, "quiet", values)[1] > _MOST_UNSEEN:
        return screen.go(preview)
    others = {str(rule) for rule in (*proposal.rules, *proposal.other_rows, *proposal.other_pages)} - {
        *values
    }
    replaced = [value for value in others if value in stored.additions.get("quiet", ())]
    screen.watcher.set_rules(stored, [("quiet", value) for value in replaced], present=False)
    return _make(screen, stored, page, "quiet", values, at, preview)


@router.get("/pages/{page_id}/rule")
def preview_rule(
    screen: Viewing, page_id: Id, key: RuleKey, values: Asked, at: Anchor = "", back: str = ""
) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    make = link(f"/pages/{page_id}/rule", key=key, value="\n".join(values), at=at)
    return _preview(screen, stored, page, key, values, back, at, make=make, choices=[])


@router.post("/pages/{page_id}/rule")
def make_rule(screen: Viewing, page_id: Id, key: RuleKey, values: Asked, at: Anchor = "") -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    if key in ("exclude", "ignore") and _reach(screen, page, key, values)[1] == 1:
        refusal = Note("That rule would hide the whole page, so it was not made.", problem=True)
        return screen.back(f"/watches/{stored.id}", refusal)
    preview = link(f"/pages/{page_id}/rule", key=key, ids=_ids(values), at=at, back=screen.field("back"))
    return _make(screen, stored, page, key, values, at, preview)


@router.post("/pages/{page_id}/rule/undo")
def drop_rule(screen: Viewing, page_id: Id, key: RuleKey, values: Asked, at: Anchor = "") -> Response:
    stored, _ = lookup.page(screen.browse, page_id)
    screen.watcher.set_rules(stored, [(key, value) for value in values], present=False)
    undo = link(f"/pages/{page_id}/rule", key=key, value="\n".join(values), at=at)
    note = Note("The rule is taken back.", undo=undo if len(undo) <= _LONGEST_ADDRESS else None)
    return screen.go(_way_back(screen.field("back"), stored, at), note)


def _make(
    screen: Screen, stored: StoredWatch, page: Page, key: RuleKey, values: list[str], at: str, preview: str
) -> Response:
    screen.watcher.set_rules(stored, [(key, value) for value in values], page=page)
    narrow = [value for value in values if key == "quiet" and is_narrow(value)]
    details = tuple(f"“{name_of(value)}”. {described(value)}" for value in narrow[:3])
    undo = link(f"/pages/{page.id}/rule/undo", key=key, ids=_ids(values), at=at)
    note = Note(_MADE[key], details=details, undo=undo, see=("See what it covers", preview))
    return screen.go(_way_back(screen.field("back"), stored, at), note)


def _preview(
    screen: Screen,
    stored: StoredWatch,
    page: Page,
    key: RuleKey,
    values: list[str],
    back: str,
    at: str,
    **shown: Any,
) -> Response:
    texts, share = _reach(screen, page, key, values)
    narrow = [parse_rule(value) for value in values if key == "quiet" and is_narrow(value)]
    return screen.show(
        "rule.html",
        stored=stored,
        page=page,
        key=key,
        values=values,
        narrow=[(rule.name, described(str(rule))) for rule in narrow],
        made=all(value in stored.options.get(key, ()) for value in values),
        in_file=any(is_in_file(stored, key, value) for value in values),
        undo=link(f"/pages/{page.id}/rule/undo", key=key, ids=_ids(values), at=at),
        texts=texts,
        hides_all=key in ("exclude", "ignore") and share == 1,
        is_wide=share > _MOST_UNSEEN and any(rule.unit == "box" for rule in narrow),
        back=_way_back(back, stored, at),
        **shown,
    )


def _reach(screen: Screen, page: Page, key: RuleKey, values: Sequence[str]) -> tuple[list[str], float]:
    """The texts that rules cover in the page's newest version, and the largest share that one has of it."""
    with suppress(PageError):
        if coverage := screen.watcher.coverage(page):
            texts = [text for value in values for text in coverage.texts(key, value)]
            return texts, max(coverage.share(key, value) for value in values)
    return [], 0


def _chosen(proposal: Proposal, scope: str) -> list[QuietRule]:
    return {"rows": proposal.other_rows, "pages": proposal.other_pages}.get(scope, proposal.rules)


def _scope_in_words(rule: QuietRule, stored: StoredWatch) -> str:
    rows = {"box": "every entry of this list", "field": "only this row" if rule.row else "every row"}.get(
        rule.unit, "only this text"
    )
    pages = (
        "only this page"
        if rule.page
        else "every page" * (stored.watch.kind == "site" or stored.watch.documents)
    )
    return ", ".join(filter(None, (rows, pages))).capitalize()


def _ignoring(screen: Screen, **query: object) -> str:
    """The address for the same edit as this request's."""
    asked = screen.request.query_params
    return link(
        screen.request.url.path, **{name: asked.get(name) for name in ("edit", "old", "new", "at")}, **query
    )


def _way_back(back: str, stored: StoredWatch, at: str) -> str:
    return own_path(back, f"/watches/{stored.id}").partition("#")[0] + f"#{at}" * bool(at)


def _ids(values: Sequence[str]) -> str:
    return "-".join(map(id_of, values))


def _no_rule() -> Note:
    return Note("No rule can single out this edit without hiding others, so none was made.", problem=True)
