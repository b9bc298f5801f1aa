"""Making a rule, previewing it, and taking it back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from fastapi import APIRouter
from sqlalchemy import Connection
from starlette.responses import Response

from watcher.actions.watches import set_rule
from watcher.changes.align import differences
from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.documents.ignoring import Eraser
from watcher.documents.read import read
from watcher.errors import PageError, UsageError
from watcher.model.pages import Page
from watcher.model.watch import Watch
from watcher.store import versions
from watcher.web import lookup
from watcher.web.lines import plain_lines
from watcher.web.lookup import Id
from watcher.web.screen import Viewing, own_path
from watcher.web.state import Note
from watcher.web.wording import link

router = APIRouter()
RuleKey = Literal["ignore", "exclude", "matters"]
_MADE = {
    "ignore": "Text like this is ignored from now on.",
    "exclude": "This part of the page is left out from now on.",
    "matters": "Every edit in this place counts from now on.",
}
_IN_A_NOTE = 3


@dataclass(frozen=True, slots=True)
class Reach:
    """What a rule covers in the page's newest version."""

    texts: list[str]
    everything: bool = False


@router.get("/pages/{page_id}/rule")
def preview_rule(screen: Viewing, page_id: Id, key: RuleKey, value: str, back: str = "") -> Response:
    with screen.database.read() as connection:
        stored, page = lookup.page(connection, page_id)
        reach = _reach(connection, stored.watch, page, key, _valid(key, value), screen.settings)
    back = own_path(back, f"/watches/{stored.id}")
    return screen.show("rule.html", stored=stored, page=page, key=key, value=value, reach=reach, back=back)


@router.post("/pages/{page_id}/rule")
def make_rule(screen: Viewing, page_id: Id, key: RuleKey, value: str) -> Response:
    value = _valid(key, value)
    with screen.database.read() as connection:
        stored, page = lookup.page(connection, page_id)
        reach = _reach(connection, stored.watch, page, key, value, screen.settings)
    home = f"/watches/{stored.id}"
    if reach.everything:
        return screen.back(
            home, Note("That rule would hide the whole page, so it was not made.", problem=True)
        )
    with screen.database.write() as connection:
        set_rule(connection, lookup.watch(connection, stored.id), key, value, screen.settings, present=True)
    covered = tuple(text if len(text) <= 140 else f"{text[:139]}…" for text in reach.texts[:_IN_A_NOTE])
    see = (
        "See all that it covers",
        link(f"/pages/{page_id}/rule", key=key, value=value, back=screen.field("back")),
    )
    undo = link(f"/pages/{page_id}/rule/undo", key=key, value=value)
    return screen.back(home, Note(_MADE[key], details=covered, undo=undo, see=see))


@router.post("/pages/{page_id}/rule/undo")
def drop_rule(screen: Viewing, page_id: Id, key: RuleKey, value: str) -> Response:
    with screen.database.write() as connection:
        stored, _ = lookup.page(connection, page_id)
        if (
            stored.origin
            and value in stored.options.get(key, ())
            and value not in stored.additions.get(key, ())
        ):
            raise UsageError(f"This rule is written in {stored.origin}. Take it out there.")
        set_rule(connection, stored, key, value, screen.settings, present=False)
    undo = link(f"/pages/{page_id}/rule", key=key, value=value)
    return screen.back(f"/watches/{stored.id}", Note("The rule is taken back.", undo=undo))


def _valid(key: RuleKey, value: str) -> str:
    valid: list[str] = validate({key: [value]}, "").get(key, [])
    if not valid:
        raise UsageError("The rule is empty.")
    return valid[0]


def _reach(
    connection: Connection, watch: Watch, page: Page, key: RuleKey, value: str, settings: Settings
) -> Reach:
    snapshot = page.version and versions.get_baseline(connection, page.id, page.version)
    if not snapshot:
        return Reach([])
    others = tuple(rule for rule in getattr(watch, key) if rule != value)
    without = replace(watch, **{key: others})  # type: ignore[arg-type]
    blocks = read(snapshot, without, settings.limits).blocks
    if key == "ignore":
        eraser = Eraser([value], settings.limits.max_regex_seconds)
        remaining = [eraser.erase(block.text) for block in blocks]
        return Reach([text for text, _ in eraser.erased], not any(remaining))
    try:
        kept = read(snapshot, replace(without, exclude=(*without.exclude, value)), settings.limits).blocks
    except PageError:
        kept = ()
    hunks = differences([block.text for block in blocks], [block.text for block in kept])
    covered = plain_lines(blocks[index] for gone, _ in hunks for index in gone)
    return Reach([line.text for line in covered], key == "exclude" and not kept)
