"""Actions on several watches."""

from __future__ import annotations

from typing import Annotated

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from watcher.api.browse import Choice, Standing
from watcher.errors import UsageError
from watcher.model.watch import Kind
from watcher.watches.actions import Action, ActionName
from watcher.web.api.shapes import api_router
from watcher.web.lookup import LARGEST
from watcher.web.state import CANNOT_UNDO, Shared

router = api_router()
Text = Annotated[str, Field(max_length=300)]


class WatchFilter(BaseModel):
    """As for GET /watches. An empty one chooses every watch that is not removed."""

    model_config = ConfigDict(extra="forbid")  # a misspelt filter must not choose them all

    q: Text = ""
    tag: Text = ""
    kind: Kind | None = None
    state: Standing | None = None


class ActionIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action: ActionName
    watches: list[Annotated[int, Field(ge=1, le=LARGEST)]] | None = Field(None, description="Their ids.")
    filter: WatchFilter | None = Field(None, description="In place of `watches`.")
    tags: list[Text] = Field([], description="For `tag` and `untag`.")
    every: Text | None = Field(None, description="For `reschedule`; null is the default interval.")


class Refusal(BaseModel):
    id: int
    detail: str


class ActionOut(BaseModel):
    changed: list[int]
    unchanged: list[int] = Field(description="They were so already.")
    refused: list[Refusal] = Field(description="Such as a watch from a file, whose tags are changed there.")
    undo: str | None = Field(description="POST here to take it back. Null for `check`, and if none changed.")


class UndoOut(BaseModel):
    changed: list[int]


@router.post("/actions", tags=["watches"])
def act_on_watches(server: Shared, given: ActionIn) -> ActionOut:
    """One action on the watches that are named, or that fit a filter. One may refuse."""
    if (given.watches is None) == (given.filter is None):
        raise UsageError("Give either `watches` or `filter`.")
    action, watch_ids = Action.of(given.action, given.tags, given.every), given.watches or []
    if chosen := given.filter:
        watch_ids = server.browse.chosen_ids(Choice(chosen.q, chosen.tag or None, chosen.kind, chosen.state))
    done = server.browse.act(action, watch_ids)
    key = server.undos.put(done.changes) if done.changes and action.name != "check" else None
    return ActionOut(
        changed=[change.after.id for change in done.changes],
        unchanged=done.unchanged,
        refused=[Refusal(id=watch_id, detail=detail) for watch_id, detail in done.refused.items()],
        undo=key and f"{router.prefix}/actions/{key}/undo",
    )


@router.post("/actions/{key}/undo", tags=["watches"])
def undo_action(server: Shared, key: str) -> UndoOut:
    """Each watch gets its former state back; what was changed since stays. The server keeps the last 20."""
    if (changes := server.undos.take(key)) is None:
        raise HTTPException(404, CANNOT_UNDO)
    return UndoOut(changed=server.browse.undo(changes))
