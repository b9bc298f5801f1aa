"""Tracks the channels from run to run, and assigns each new event to its channels."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.model.watch import Watch
from watcher.notify.routing import (
    Subscription,
    channel_key,
    channels_for,
    describe,
    settings_for,
    subscriptions,
)
from watcher.store import channels, outbox
from watcher.store.channels import ChannelState
from watcher.store.facts import get_fact, set_fact
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

_CONFIGURED = "channels configured"

Roster = dict[str, Subscription]  # by channel key


def present(connection: Connection, settings: Settings, most_watches: int | None = None) -> Roster:
    found = subscriptions(channels.watches_with_channels(connection, most_watches), settings)
    return {channel_key(subscription.channel): subscription for subscription in found}


def follow(workspace: Workspace, now: float) -> Roster:
    """Notes which channels have come and gone. One whose address was edited inherits what waited for it."""
    workspace.follow_saved()
    settings = workspace.settings
    with workspace.database.read() as connection:
        roster, known = present(connection, settings), channels.all_channels(connection)
        was_configured = get_fact(connection, _CONFIGURED) or ""
    if settings.blank:  # release 1.0 noted only the channels that were failing, and not what they get
        is_configured = was_configured or "yes" * any(not state.gets for state in known.values())
    else:
        is_configured = "yes" if settings.notify or any(not rule.saved for rule in settings.channels) else ""
    if is_configured != was_configured:
        with workspace.database.write() as connection:
            set_fact(connection, _CONFIGURED, is_configured)
    states = {}
    for position, (key, subscription) in enumerate(roster.items()):
        before = known.get(key) or ChannelState(key, "", "", 0)
        named = replace(
            before, name=describe(subscription.channel), gets=subscription.gets, position=position
        )
        is_timed = settings_for(subscription.channel, settings).digest_at
        states[key] = replace(
            named, taken_out=False, released_at=before.released_at or now if is_timed else 0.0
        )
    missing = [state for key, state in known.items() if key not in roster]
    if all(state.taken_out for state in missing) and all(known.get(k) == s for k, s in states.items()):
        return roster
    with workspace.database.write() as connection:
        new = {key: state for key, state in states.items() if key not in known}
        for old, successor in _hand_over_edited(connection, missing, new, roster, settings):
            if old.released_at and states[successor].released_at:
                states[successor] = replace(states[successor], released_at=old.released_at)
        for state in states.values():
            if state != known.get(state.channel):
                channels.save(connection, state)
        waiting = outbox.count_waiting(connection)
        for state in missing:
            if state.channel not in waiting and not is_emptied(connection, settings):
                channels.forget(connection, [state.channel])
            elif not state.taken_out:
                channels.save(connection, replace(state, taken_out=True))
                if count := waiting.get(state.channel):
                    logger.warning("%s", stranded(state.name, count))
    return roster


def is_emptied(connection: Connection, settings: Settings) -> bool:
    """Whether a configuration that had channels is empty now, as in the middle of being saved."""
    return settings.blank and bool(get_fact(connection, _CONFIGURED))


def accept_emptied(connection: Connection) -> None:
    set_fact(connection, _CONFIGURED, "")


def stranded(name: str, count: int) -> str:
    """The warning about alerts that wait for a channel that was taken out."""
    alerts = "1 alert waits" if count == 1 else f"{count:,} alerts wait"
    advice = "Put it back, or use `watcher notify drop` or “Drop what waits” on the status screen."
    return f"{alerts} for {name}, which was taken out. {advice}"


def _hand_over_edited(
    connection: Connection,
    missing: list[ChannelState],
    new: Mapping[str, ChannelState],
    roster: Roster,
    settings: Settings,
) -> list[tuple[ChannelState, str]]:
    """Pairs the channels that went with those that came, the most alike first, and hands their rows over."""
    rows = outbox.count_waiting(connection) if missing and new else {}
    waiting = {old.channel: outbox.waiting(connection, old.channel) for old in missing if old.channel in rows}
    pairs: list[tuple[ChannelState, str]] = []
    successors: set[str] = set()
    candidates = product((old for old in missing if old.channel in waiting), new.values())
    for old, successor in sorted(candidates, key=lambda pair: _distance(*pair)):
        if old.channel not in waiting or successor.channel in successors:
            continue
        address = roster[successor.channel].channel
        taken = [n for n, watch in waiting[old.channel].items() if address in channels_for(watch, settings)]
        if taken or old.gets == successor.gets:
            outbox.hand_over(connection, old.channel, successor.channel, taken)
            del waiting[old.channel]
            successors.add(successor.channel)
            pairs.append((old, successor.channel))
    return pairs


def _distance(old: ChannelState, new: ChannelState) -> tuple[bool, bool, bool, int]:
    """A sort key that puts the most alike pairs of channels first."""
    other_service = old.name.split()[0].partition(":")[0] != new.name.split()[0].partition(":")[0]
    return old.gets != new.gets, old.name != new.name, other_service, abs(old.position - new.position)


def route(workspace: Workspace, events: Mapping[int, Watch]) -> None:
    """Assign events to channels. While the configuration is emptied, they wait for its return."""
    settings = workspace.settings
    routes = {n: [channel_key(c) for c in channels_for(watch, settings)] for n, watch in events.items()}
    with workspace.database.write() as connection:
        held = is_emptied(connection, settings)
        outbox.route(connection, routes, for_good=not held)
    if held and events:
        logger.warning(
            "The configuration is empty, so new alerts are kept for the channels that it had. "
            "If they are gone for good, use `watcher notify drop --taken-out`."
        )
