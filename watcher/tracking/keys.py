"""Which fields identify a spider's items. A guess is kept, so that an item's key never changes by chance."""

import hashlib
import re
from typing import Any

from watcher.documents.formats.records import ID_NAMES
from watcher.model.items import Fields
from watcher.tracking.fields import LINK_NAMES, BadItem, adapted, text_of
from watcher.urls import canonical_url, is_web

_NAMES = (*ID_NAMES, "isbn", "gtin", "ean", "asin", *LINK_NAMES)
_OWN_ID = re.compile(r".+(?:_id|Id|_url|_link)")
_PAGE = ""  # in place of a field: the address of a page that gave one item


class Keys:
    def __init__(self, given: tuple[str, ...], learned: dict[str, Any], *, may_learn: bool) -> None:
        """Without `may_learn`, a callback keeps to the fields that it has used before."""
        self._given, self._may_learn = given, may_learn
        self._types: list[str] = list(learned.get("types", ()))
        self._fields: dict[str, list[str]] = dict(learned.get("fields", {}))
        if may_learn and len(self._types) == 1:  # its class may have been renamed
            self._types = []

    @property
    def learned(self) -> dict[str, Any]:
        return {"types": list(self._types), "fields": dict(self._fields)}

    def of(self, item: Any, fields: Fields, callback: str, only_item_of: str | None) -> tuple[str, str]:
        """The key that people see, and the identity that it is stored under. Raises BadItem."""
        names = self._given or (self._guess(item, callback, only_item_of),)
        values = [text_of(fields, name) if name else only_item_of or "" for name in names]
        if not any(values):
            raise BadItem("no_key", f"it has no key: {', '.join(map(repr, names))} is empty")
        if (kind := type(item).__name__) not in self._types:
            self._types.append(kind)
        # Two classes of items may well count their ids alike.
        parts = [kind if kind != self._types[0] else "", *map(_comparable, values)]
        return ", ".join(values), f"item:{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"

    def _guess(self, item: Any, callback: str, only_item_of: str | None) -> str:
        names = () if (adapter := adapted(item)) is None else adapter.field_names()
        declared = {str(name).lstrip("_").lower(): str(name) for name in names}
        candidates = [declared[name] for name in _NAMES if name in declared] + [_PAGE] * bool(only_item_of)
        own_ids = [name for name in declared.values() if _OWN_ID.fullmatch(name)]
        candidates += own_ids if len(own_ids) == 1 else []
        used = self._fields.get(callback, [])
        if candidates and candidates[0] not in used and (self._may_learn or not used):
            used = self._fields[callback] = [*used, candidates[0]]
        for name in candidates:
            if name in used:
                return name
        usual = f"the field {used[0]!r} is missing" if used and used[0] else "name its fields in WATCHER_KEY"
        raise BadItem("no_key", f"it has no key: {usual}")


def _comparable(value: str) -> str:
    """The value; an address without tracking ids, but with its fragment, which may tell items apart."""
    return canonical_url(value) + "".join(value.partition("#")[1:]) if is_web(value) else value
