"""One action on several watches, and taking it back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch, has_tag
from watcher.store import watches as store
from watcher.watches import manage
from watcher.watches.merging import rebased

ActionName = Literal["check", "pause", "resume", "mute", "unmute", "tag", "untag", "reschedule", "remove"]


@dataclass(frozen=True, slots=True)
class Action:
    name: ActionName
    tags: tuple[str, ...] = ()
    every: str | None = None  # None is the default interval

    @classmethod
    def of(cls, name: ActionName, tags: object = None, every: object = None) -> "Action":
        """An action from values as they were typed. Those that it does not use are ignored."""
        if name == "reschedule":
            return cls(name, every=validate({"every": every}, "").get("every"))
        if name not in ("tag", "untag"):
            return cls(name)
        if not (valid := validate({"tags": tags}, "")):
            raise UsageError("tags: name at least one")
        return cls(name, tuple(valid["tags"]))


class Change(NamedTuple):
    before: StoredWatch
    after: StoredWatch


@dataclass(frozen=True, slots=True)
class ActionResult:
    """What an action did to each watch."""

    changes: list[Change] = field(default_factory=list)
    unchanged: list[int] = field(default_factory=list)  # they were so already
    refused: dict[int, str] = field(default_factory=dict)


def act(
    connection: Connection, action: Action, watch_ids: Iterable[int], settings: Settings, done: ActionResult
) -> None:
    """Apply the action to each watch, and add the outcomes to `done`. A refusal stops no other."""
    for watch_id in watch_ids:
        try:
            before = manage.find_watch(connection, watch_id)
            _apply(connection, action, before, settings)
        except UsageError as error:
            done.refused[watch_id] = str(error)
            continue
        after = manage.find_watch(connection, watch_id)
        if after != before or action.name == "check":
            done.changes.append(Change(before, after))
        else:
            done.unchanged.append(watch_id)


def _apply(connection: Connection, action: Action, stored: StoredWatch, settings: Settings) -> None:
    tags = stored.watch.tags
    match action.name:
        case "check":
            manage.make_due(connection, stored)
        case "pause":
            manage.pause(connection, stored)
        case "resume":
            manage.resume(connection, stored)
        case "remove":
            manage.remove(connection, stored)
        case "mute" | "unmute":
            store.set_muted(connection, stored.id, action.name == "mute")
        case "tag":
            gained = [tag for tag in action.tags if not has_tag(tags, tag)]
            manage.edit(connection, stored, {"tags": [*tags, *gained]}, (), settings)
        case "untag":
            kept = [tag for tag in tags if not has_tag(action.tags, tag)]
            manage.edit(connection, stored, {"tags": kept}, (), settings)
        case "reschedule":
            manage.refuse_spider(stored)
            manage.edit(connection, stored, {"every": action.every}, (), settings)


def undo(connection: Connection, changes: Iterable[Change], settings: Settings) -> list[int]:
    """Give each watch its former state, as far as nobody has changed that since. Returns those changed."""
    restored = []
    for before, after in changes:
        if (current := store.get_watch(connection, before.id)) is None:
            continue
        if before.muted != after.muted:
            store.set_muted(connection, current.id, before.muted)
        is_replaced = current.state == "removed" and manage.has_twin(connection, current.id, current.options)
        if before.state != after.state == current.state and not is_replaced:
            store.restore_state(connection, before)
        newer = {"every": after.options.get("every")} if current.watch.every != after.watch.every else {}
        options = rebased(current.options, after.options, {**before.options, **newer})
        manage.change_options(connection, current, options, settings)
        if store.get_watch(connection, current.id) != current:
            restored.append(current.id)
    return restored
