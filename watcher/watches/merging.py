"""Merging two sets of a watch's options, and pairing a list's entries with watches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from watcher.config.options import KIND_OF_OPTION
from watcher.model.watch import StoredWatch

Options = Mapping[str, Any]
_CHOICES = ("select", "key", "item", "only")  # lists that mean something else when they are joined


def rebased(current: Options, before: Options, after: Options) -> dict[str, Any]:
    """`current` with the changes that lead from `before` to `after`. Lists and tables change by the entry."""
    options = dict(current)
    for key in {**before, **after}:
        was, now = before.get(key), after.get(key)
        if was == now:
            continue
        if isinstance(was or now, list) and current.get(key) != was:
            was, now = was or [], now or []
            kept = [each for each in current.get(key, ()) if each in now or each not in was]
            now = kept + [each for each in now if each not in was and each not in kept]
        elif key == "headers":
            now = rebased(current.get(key, {}), was or {}, now or {})
        options[key] = now
    return {key: value for key, value in options.items() if value not in (None, [], {})}


def revived(former: Options, given: Options) -> dict[str, Any]:
    """The options of a removed watch that is added again: the given ones, on top of those that it had."""
    kept = {key: value for key, value in former.items() if key not in ("kind", "public_only")}
    if "above" in given or "price_alert" in given:  # they exclude each other
        kept = {key: value for key, value in kept.items() if key not in ("above", "price_alert")}
    chosen = {key: kept[key] for key in _CHOICES if key in kept and key in given}
    return fitting(rebased(kept, chosen, given))


def fitting(options: Options) -> dict[str, Any]:
    """The options without those of another kind of watch, or of a browser that is not used."""
    kind = options.get("kind", "page")
    kinds = {kind, "price"} if kind == "site" and options.get("prices") else {kind}
    return {
        key: value
        for key, value in options.items()
        if KIND_OF_OPTION.get(key, kind) in kinds and (key != "wait_for" or options.get("render"))
    }


def pair(
    entries: Sequence[Options],
    candidates: Sequence[StoredWatch],
    may_be_renamed: Callable[[StoredWatch], bool] = lambda _: True,
) -> Iterator[tuple[Options, StoredWatch | None]]:
    """Match a list's entries for one address with the watches of that address: by name, then by likeness."""
    free = list(candidates)
    names = {stored.options.get("name") for stored in free}
    for options in sorted(entries, key=lambda options: options.get("name") not in names):
        name = options.get("name")

        def fit(stored: StoredWatch, options: Options = options) -> tuple[bool, bool, int]:
            alike = sum(stored.options.get(key) == value for key, value in options.items())
            return stored.options.get("name") == options.get("name"), may_be_renamed(stored), alike

        possible = [s for s in free if may_be_renamed(s) or not name or s.options.get("name") in (None, name)]
        match = max(possible, key=fit, default=None)
        if match:
            free.remove(match)
        yield options, match
