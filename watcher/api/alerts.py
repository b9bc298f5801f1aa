"""Channels, and the alerts that wait for them."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from watcher.api.channels import Channels
from watcher.errors import UsageError
from watcher.model.events import Event
from watcher.notify import roster
from watcher.notify.deliver import deliver, missed_config, next_digest
from watcher.notify.routing import Subscription, channel_key, describe, settings_for
from watcher.store import channels, inbox, judgements, outbox
from watcher.store.judgements import Judgement as Judgement


@dataclass(frozen=True, slots=True)
class ChannelRow:
    key: str
    name: str  # without its secrets
    gets: str
    subscription: Subscription | None  # None for one that was taken out
    waiting: int
    error: str | None
    next_digest: float | None  # with `digest_at`


class Alerts(Channels):
    def channels(self, limit: int | None = None) -> list[ChannelRow]:
        """The channels in use, and then those that were taken out while alerts waited for them.

        With `limit`: the first so many in use, and at most as many more that have waiting alerts.
        """
        self.workspace.follow_saved()
        with self._read() as connection:
            present = roster.present(connection, self.settings, limit)
            states = channels.all_channels(connection, troubled=True)
            waiting = outbox.count_waiting(connection)
        rows = []
        keys = list(present)
        if limit:
            keys = keys[:limit] + [key for key in keys[limit:] if waiting.get(key)][:limit]
        for key in keys:
            subscription = present[key]
            own = settings_for(subscription.channel, self.settings)
            hour = next_digest([own], time.time())
            error = states[key].error if key in states else None
            name = describe(subscription.channel)
            rows.append(
                ChannelRow(key, name, subscription.gets, subscription, waiting.get(key, 0), error, hour)
            )
        return rows + [
            ChannelRow(key, state.name, "taken out", None, waiting[key], None, None)
            for key, state in states.items()
            if key not in present and waiting.get(key)
        ]

    def waiting(self, channel: ChannelRow) -> list[Event]:
        """The events that wait for this channel, oldest first."""
        with self._read() as connection:
            numbers = list(outbox.waiting(connection, channel.key))
            return [queued.event for queued in outbox.load(connection, numbers)]

    def flush(self) -> tuple[dict[str, int], list[str]]:
        """Send what waits, whatever `digest_at` says. Returns how many each channel took, and what failed."""
        self._need_the_configuration()
        sent: Counter[str] = Counter()
        problems = deliver(self.workspace, flush=True, sent=sent)
        return dict(sent), problems

    def retry(self, address: str) -> str | None:
        """Send what is due without the pause after a failure. Returns this channel's error, if it has one."""
        self._need_the_configuration()
        with self._write() as connection:
            channels.clear_errors(connection, [key := channel_key(address)])
        deliver(self.workspace, only=key)
        with self._read() as connection:
            return outbox.failing(connection).get(key)

    def drop(self, chosen: Sequence[ChannelRow] = (), *, taken_out: bool = False) -> int:
        """Give up the alerts that wait for these channels, and return how many. They stay in the history."""
        self._need_the_configuration()
        dropped = 0
        with self.workspace.database.exclusive("digest"):
            present = roster.follow(self.workspace, time.time())
            with self._write() as connection:
                missing = channels.all_channels(connection).keys() - present.keys()
                keys = {row.key for row in chosen} | (missing if taken_out else set())
                for key in keys:
                    numbers = outbox.waiting(connection, key)
                    outbox.finish(connection, key, numbers)
                    dropped += len(numbers)
                if taken_out and self.settings.blank:
                    roster.accept_emptied(connection)
                channels.forget(connection, keys & missing)
                channels.clear_errors(connection, keys)
            with self._read() as connection:
                held = outbox.unrouted(connection) if taken_out and self.settings.blank else {}
            roster.route(self.workspace, held)
        return dropped

    def titles(self, limit: int) -> dict[str, str]:
        """By address: the titles of the pages of the newest events."""
        with self._read() as connection:
            return inbox.newest_titles(connection, limit)

    def judgements(self, numbers: Sequence[int]) -> dict[int, Judgement]:
        """What a language model said of the inbox's entries with these numbers."""
        with self._read() as connection:
            return judgements.of_events(connection, numbers)

    def mark_read(self, numbers: Sequence[int]) -> int:
        with self._write() as connection:
            return inbox.mark_these_read(connection, numbers)

    def _need_the_configuration(self) -> None:
        """Raises UsageError if the channels are in a configuration that this process lacks."""
        if missed := missed_config(self.workspace):
            raise UsageError(f"This database's channels are in {missed}. Name that file with --config.")
