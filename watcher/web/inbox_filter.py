"""The inbox's filter, which the screens that it leads to hand on."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from watcher.api.browse import Browse, Entry, Scope
from watcher.web.lookup import AnyKind, Words


@dataclass(frozen=True, slots=True)
class Filter:
    tag: str
    kind: AnyKind

    @property
    def scope(self) -> Scope:
        return Scope(self.tag or None, self.kind or None)

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in (("tag", self.tag), ("kind", self.kind)) if value}

    def next_unread(self, browse: Browse, number: int) -> Entry | None:
        """The next unread entry below this number in the inbox, or else the one above it."""
        found = browse.entries(self.scope, 1, unread=True, before=number)
        return next(iter(found or browse.entries(self.scope, 1, unread=True, after=number)), None)


async def _filter(tag: Words = "", kind: AnyKind = "") -> Filter:
    return Filter(tag, kind)


Filtered = Annotated[Filter, Depends(_filter)]
