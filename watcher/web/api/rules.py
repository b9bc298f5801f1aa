"""A watch's rules."""

from __future__ import annotations

from typing import Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from watcher.api.rules import ListedRule
from watcher.model.events import iso_time
from watcher.watches.rules import valid_rule
from watcher.web import lookup
from watcher.web.api.shapes import Listing, Time, api_router
from watcher.web.lookup import Id
from watcher.web.state import Shared

router = api_router()


class RuleIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    key: Literal["quiet", "matters", "exclude", "ignore"]
    value: str = Field(description="As in the configuration.")


class RuleOut(RuleIn):
    id: str
    name: str | None = Field(description="The words that a narrow rule silences.")
    page_id: int = Field(description="Where it last silenced an edit, or else where it was made.")
    matches: int | None = Field(description="Places in that page's newest version; null if it was not read.")
    texts: list[str] = Field(description="The first of those.")
    silenced: int | None = Field(description="How many edits; null unless the key is `quiet`.")
    silenced_at: Time | None
    in_file: bool = Field(description="It is written in the watch's file, and taken out there.")

    @classmethod
    def of(cls, rule: ListedRule) -> RuleOut:
        values = {name: getattr(rule, name) for name in cls.model_fields}
        return cls.model_validate(values | {"silenced_at": rule.silenced_at and iso_time(rule.silenced_at)})


@router.get("/watches/{watch_id}/rules", tags=["rules"])
def list_rules(server: Shared, watch_id: Id) -> Listing[RuleOut]:
    rules = server.watcher.rules(lookup.watch(server.browse, watch_id))
    return Listing(items=list(map(RuleOut.of, rules)), next=None)


@router.post("/watches/{watch_id}/rules", tags=["rules"], status_code=201)
def add_rule(server: Shared, watch_id: Id, given: RuleIn) -> RuleOut:
    """Also for a watch that a file owns."""
    stored, added = lookup.watch(server.browse, watch_id), (given.key, valid_rule(given.key, given.value))
    server.watcher.set_rules(stored, [added])
    return RuleOut.of(next(rule for rule in server.watcher.rules(stored) if (rule.key, rule.value) == added))


@router.delete(
    "/watches/{watch_id}/rules/{rule_id}", tags=["rules"], status_code=204, response_class=Response
)
def take_rule_back(server: Shared, watch_id: Id, rule_id: str) -> None:
    stored = lookup.watch(server.browse, watch_id)
    rules = [(rule.key, rule.value) for rule in server.watcher.rules(stored) if rule.id == rule_id]
    server.watcher.set_rules(stored, lookup.found(rules or None, "such rule"), present=False)
