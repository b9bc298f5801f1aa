"""Sends what the outbox holds to each channel whose digest is due."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.model.alerts import Heartbeat
from watcher.notify import roster
from watcher.notify.errors import StatusError
from watcher.notify.routing import Subscription, channels_for, settings_for
from watcher.store import channels, outbox
from watcher.store.channels import ChannelState
from watcher.store.files import all_files
from watcher.times import next_due, zone_named
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

_FIRST_RETRY, _LONGEST_RETRY = 60.0, 3600.0
_LONGEST_WAIT = 86400.0  # that a Retry-After can ask for


def missed_config(workspace: Workspace) -> str | None:
    """The path of the configuration that others use with this database, if this process has none."""
    path = workspace.database.path
    if workspace.config or (path and path.parent == workspace.folder):
        return None
    with workspace.database.read() as connection:
        return next((file.path for file in all_files(connection).values() if file.role == "config"), None)


def deliver(
    workspace: Workspace,
    *,
    back_off: bool = False,
    flush: bool = False,
    sent: Counter[str] | None = None,
    only: str | None = None,
) -> list[str]:
    """Send the digests that are due. Returns the errors, and counts in `sent` what each channel took.

    With `back_off`, a channel that failed lately is left until its retry time, and not reported again.
    With `flush`, nothing waits for `digest_at`, and a channel that answered 410 is tried once more.
    With `only`, just the channel with that key is served.
    """
    if missed_config(workspace):  # it knows no channels
        return []
    database, problems = workspace.database, []
    with database.exclusive("digest"):
        present = {
            key: subscription
            for key, subscription in _route_new_events(workspace).items()
            if only in (None, key)
        }
        with database.read() as connection:
            states = channels.all_channels(connection)
            queued = outbox.count_queued(connection) if present else 0
            held = outbox.channels_with(connection, "held", present if queued else ())
            due = outbox.channels_with(connection, "due", present if queued else ())
        for key, subscription in present.items():
            own = settings_for(subscription.channel, workspace.settings)
            state, has_news = states[key], key in due
            is_time = bool(own.digest_at) and _next_digest_time(own, state.released_at) <= time.time()
            if is_time or (key in held and (flush or not own.digest_at)):
                state = _release(workspace, _at_digest_time(state, own) if is_time else state)
                has_news = has_news or key in held
            if not has_news and state.heartbeat_since is None:
                after = replace(state, failures=0, error=None) if not state.gone else state
            elif _must_wait(state, back_off=back_off, flush=flush):
                problems += [] if back_off else [state.error or f"{state.name}: it has asked for a pause"]
                continue
            else:
                after = _send(workspace, subscription, own, state, Counter() if sent is None else sent)
                problems += [after.error] if after.error else []
            if after != state:
                with database.write() as connection:
                    channels.save(connection, after)
    return problems


def _route_new_events(workspace: Workspace) -> roster.Roster:
    """Assign the new events to their channels, and return the channels in use."""
    present = roster.follow(workspace, time.time())
    with workspace.database.read() as connection:
        new = outbox.unrouted(connection)
    if new and workspace.settings.llm:
        from watcher.notify.llm import judge

        judge(workspace, new)
    elif with_about := next((watch for watch in new.values() if watch.about), None):
        logger.warning("%s has `about`, which does nothing without the setting `llm`.", with_about.label)
    if new:
        roster.route(workspace, new)
    return present


def next_digest(every: Iterable[Settings], after: float) -> float | None:
    """The first `digest_at` of these channels' settings."""
    return min((_next_digest_time(own, after) for own in every if own.digest_at), default=None)


def _next_digest_time(settings: Settings, after: float) -> float:
    return next_due(settings.digest_at, after, zone_named(settings.timezone)) if settings.digest_at else after


def _at_digest_time(state: ChannelState, own: Settings) -> ChannelState:
    """The state once `digest_at` has come: released now, and owing a heartbeat if it has one."""
    since = state.released_at if state.heartbeat_since is None else state.heartbeat_since
    return replace(state, released_at=time.time(), heartbeat_since=since if own.heartbeat else None)


def _release(workspace: Workspace, state: ChannelState) -> ChannelState:
    """Make the events that were held for `digest_at` due, and save the state."""
    with workspace.database.write() as connection:
        outbox.release(connection, state.channel)
        channels.save(connection, state)
    return state


def _must_wait(state: ChannelState, *, back_off: bool, flush: bool) -> bool:
    now = time.time()
    asked = 0 < state.not_before - now <= _LONGEST_WAIT
    return asked or (state.gone and not flush) or (back_off and 0 < state.retry_at - now <= _LONGEST_RETRY)


def _send(
    workspace: Workspace, subscription: Subscription, own: Settings, state: ChannelState, sent: Counter[str]
) -> ChannelState:
    """Send a channel all that is due, and return its new state."""
    from watcher.notify.parts import ChannelSender  # Apprise would slow every run that has nothing to send

    sender = ChannelSender(workspace.database, subscription, own, _heartbeat(workspace, subscription, state))
    after = replace(state, failures=0, error=None, retry_at=0.0, not_before=0.0, gone=False)
    try:
        sender.send_all()
    except DeliveryError as error:
        now, said = time.time(), str(error)
        if isinstance(error, StatusError) and error.status == 410:
            after = replace(after, gone=True)
            said += ", so it waits for a new address or `watcher notify flush`"
        elif isinstance(error, StatusError) and error.wait:
            after = replace(after, not_before=now + min(error.wait, _LONGEST_WAIT))
            said += f", and asked for a pause of {error.wait:,.0f} s"
        pause = min(_FIRST_RETRY * 2.0 ** min(state.failures, 20), _LONGEST_RETRY)
        after = replace(
            after, failures=state.failures + 1, error=said, retry_at=after.not_before or now + pause
        )
    sent[state.channel] += sender.sent
    return after if sender.heartbeat else replace(after, heartbeat_since=None)


def _heartbeat(workspace: Workspace, subscription: Subscription, state: ChannelState) -> Heartbeat | None:
    if state.heartbeat_since is None:
        return None
    with workspace.database.read() as connection:
        watches = channels.active_watches(connection)
        own = {w.id for w in watches if subscription.channel in channels_for(w, workspace.settings)}
        return channels.heartbeat(connection, own, state.heartbeat_since)
