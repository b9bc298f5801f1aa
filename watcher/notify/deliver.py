"""Sends what the outbox holds: one digest for each channel."""

from __future__ import annotations

import hashlib
import time
from collections import defaultdict

from watcher.errors import DeliveryError, UsageError
from watcher.notify.routing import channels_for
from watcher.store import outbox
from watcher.store.files import all_files
from watcher.store.outbox import FailingChannel, Queued
from watcher.workspace import Workspace

_FIRST_RETRY, _LONGEST_RETRY = 60.0, 3600.0


def channel_key(channel: str) -> str:
    """Names a channel in the database, which is no place for its secrets."""
    return hashlib.sha256(channel.encode()).hexdigest()[:32]


def missed_config(workspace: Workspace) -> str | None:
    """The configuration of others that share the database, where this process has none."""
    path = workspace.database.path
    if workspace.config or (path and path.parent == workspace.folder):
        return None
    with workspace.database.read() as connection:
        return next((file.path for file in all_files(connection).values() if file.role == "config"), None)


def deliver(workspace: Workspace, *, back_off: bool = False) -> list[str]:
    """Returns what went wrong. With `back_off`, a channel that failed lately is left until its retry time."""
    database = workspace.database
    with database.read() as connection:
        if not outbox.count_queued(connection):
            return []
    if missed_config(workspace):  # it knows no channels, and would drop every event
        return []
    with database.exclusive("digest"):
        with database.read() as connection:
            queued, was_failing = outbox.queued_events(connection), outbox.failing(connection)
        failing: list[FailingChannel] = []
        undelivered: set[int] = set()
        for channel, digest in _digests(workspace, queued).items():
            before = was_failing.get(channel_key(channel))
            waiting = back_off and before and 0 < before.retry_at - time.time() <= _LONGEST_RETRY
            if failure := before if waiting else _send(workspace, channel, digest, before):
                failing.append(failure)
                undelivered.update(item.number for item in digest)
        with database.write() as connection:
            outbox.unqueue(connection, {item.number for item in queued} - undelivered)
            outbox.set_failing(connection, failing)
    return [failure.error for failure in failing if failure not in was_failing.values()]


def _digests(workspace: Workspace, queued: list[Queued]) -> dict[str, list[Queued]]:
    digests: dict[str, list[Queued]] = defaultdict(list)
    for item in queued:
        for channel in channels_for(item.watch, workspace.settings):
            if channel_key(channel) not in item.delivered_to:
                digests[channel].append(item)
    return digests


def _send(
    workspace: Workspace, channel: str, digest: list[Queued], before: FailingChannel | None
) -> FailingChannel | None:
    from watcher.notify.send import send

    settings = workspace.settings
    operators = channel in settings.notify or any(channel == routed.url for routed in settings.channels)
    public_only = not operators and any(item.watch.public_only for item in digest)
    try:
        send(channel, [item.event for item in digest], settings, time.time(), public_only=public_only)
    except (DeliveryError, UsageError) as error:
        failures = before.failures + 1 if before else 1
        retry_at = time.time() + min(_FIRST_RETRY * 2.0 ** min(failures - 1, 20), _LONGEST_RETRY)
        return FailingChannel(channel_key(channel), failures, retry_at, str(error))
    with workspace.database.write() as connection:
        outbox.mark_delivered(connection, channel_key(channel), (item.number for item in digest))
    return None
