"""Making a rule, previewing it, and taking it back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from starlette.responses import Response

from watcher.api.browse import Browse
from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.diff.align import differences
from watcher.documents.ignoring import Eraser
from watcher.errors import PageError, UsageError
from watcher.model.pages import Page
from watcher.model.watch import Watch
from watcher.reading import read
from watcher.web import anchors, lookup
from watcher.web.lines import plain_lines
from watcher.web.lookup import Id, Number
from watcher.web.screen import Viewing, own_path
from watcher.web.state import Note, Shared
from watcher.web.wording import counted, link

router = APIRouter()
RuleKey = Literal["ignore", "exclude", "matters"]
_MADE = {
    "ignore": "Text like this is ignored from now on.",
    "exclude": "This part of the page is left out from now on.",
    "matters": "Every edit in this place counts from now on.",
}
_IN_A_NOTE = 3
_MOST_UNSEEN = 5  # lines of prose that one click may hide before anyone has looked at them


@dataclass(frozen=True, slots=True)
class Reach:
    """What a rule covers in the page's newest version."""

    texts: list[str]
    everything: bool = False
    is_wide: bool = False


def _asked(
    server: Shared, page_id: Id, key: RuleKey, value: str, seen_in: Number = None, beside: Number = None
) -> str:
    """The rule's value. For an edit's place, `seen_in` is the version that has it, and `beside` the other."""
    value = _valid(key, value)
    if seen_in is None or beside is None or not anchors.is_by_position(value):
        return value
    _, page = lookup.page(server.browse, page_id)
    known = server.watcher.versions(page)
    own, other = (
        server.watcher.version(page, lookup.version(known, number).number).tree
        for number in (seen_in, beside)
    )
    return value if own is None or other is None else anchors.anchored(own, value, other)


Asked = Annotated[str, Depends(_asked)]


@router.get("/pages/{page_id}/rule")
def preview_rule(screen: Viewing, page_id: Id, key: RuleKey, value: Asked, back: str = "") -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    reach = _reach(screen.browse, stored.watch, page, key, value, screen.settings)
    back = own_path(back, f"/watches/{stored.id}")
    return screen.show("rule.html", stored=stored, page=page, key=key, value=value, reach=reach, back=back)


@router.post("/pages/{page_id}/rule")
def make_rule(screen: Viewing, page_id: Id, key: RuleKey, value: Asked, seen_in: Number = None) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    reach = _reach(screen.browse, stored.watch, page, key, value, screen.settings)
    home = f"/watches/{stored.id}"
    preview = link(f"/pages/{page_id}/rule", key=key, value=value, back=screen.field("back"))
    if reach.is_wide and seen_in is not None:
        return screen.go(preview)
    if reach.everything:
        return screen.back(
            home, Note("That rule would hide the whole page, so it was not made.", problem=True)
        )
    screen.watcher.set_rules(stored, [(key, value)])
    covered = tuple(text if len(text) <= 140 else f"{text[:139]}…" for text in reach.texts[:_IN_A_NOTE])
    see = f"See all that it covers ({counted(len(reach.texts), 'place')})", preview
    undo = link(f"/pages/{page_id}/rule/undo", key=key, value=value)
    return screen.back(home, Note(_MADE[key], details=covered, undo=undo, see=see if reach.texts else None))


@router.post("/pages/{page_id}/rule/undo")
def drop_rule(screen: Viewing, page_id: Id, key: RuleKey, value: str) -> Response:
    stored, _ = lookup.page(screen.browse, page_id)
    screen.watcher.set_rules(stored, [(key, value)], present=False)
    undo = link(f"/pages/{page_id}/rule", key=key, value=value)
    return screen.back(f"/watches/{stored.id}", Note("The rule is taken back.", undo=undo))


def _valid(key: RuleKey, value: str) -> str:
    valid: list[str] = validate({key: [value]}, "").get(key, [])
    if not valid:
        raise UsageError("The rule is empty.")
    return valid[0]


def _reach(browse: Browse, watch: Watch, page: Page, key: RuleKey, value: str, settings: Settings) -> Reach:
    snapshot = page.version and browse.baseline(page.id, page.version)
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
    prose = sum(2 * sum(block.linked for block in line.blocks) < len(line.text) for line in covered)
    hides = key == "exclude"
    return Reach([line.text for line in covered], hides and not kept, hides and prose > _MOST_UNSEEN)
