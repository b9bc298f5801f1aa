"""Sends one channel what is due for it, in as many parts as its receiver needs."""

from __future__ import annotations

import time
from dataclasses import replace

from watcher.config.channels import expand, route_of
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.model.alerts import Heartbeat
from watcher.model.events import Event
from watcher.notify import webhook
from watcher.notify.errors import ContentError, RecipientsError, StatusError, TooLargeError
from watcher.notify.payload import Payload
from watcher.notify.routing import Subscription, channel_key
from watcher.notify.send import send_payload
from watcher.store import outbox
from watcher.store.database import Database
from watcher.store.outbox import Lane, Queued

_LEAST_ROOM = 300
_MOST_EDITS = 200_000  # of one digest for people, in memory at once; each takes about half a kilobyte


class ChannelSender:
    def __init__(
        self, database: Database, subscription: Subscription, settings: Settings, heartbeat: Heartbeat | None
    ) -> None:
        self._database, self._subscription, self._settings = database, subscription, settings
        self._key = channel_key(subscription.channel)
        self._part_bytes = webhook.MOST_BYTES
        self.heartbeat = heartbeat  # None once it has gone out
        self.sent = 0  # events

    def send_all(self) -> None:
        """Send all parts, then raise the first refusal. A refused recipient or part holds up no other."""
        with self._database.read() as connection:
            lanes = outbox.lanes(connection, self._key)
        refusals = [refusal for lane in lanes if (refusal := self._send_lane(lane))]
        if self.heartbeat:
            self._send(Lane(self._key), [])
        if refusals:
            raise refusals[0]

    def _send_lane(self, lane: Lane) -> DeliveryError | None:
        refusal: DeliveryError | None = None
        refused = None
        while part := self._next_part(lane, newest=refusal is not None):
            if part[0].number == refused:
                break
            try:
                self._send(lane, part)
            except RecipientsError as error:
                return error
            except (StatusError, TooLargeError, ContentError) as error:
                if refusal or (isinstance(error, StatusError) and error.status not in (400, 403, 422)):
                    raise
                refusal, refused = error, part[0].number
        return refusal

    def _next_part(self, lane: Lane, *, newest: bool) -> list[Queued]:
        """The next events to send. A part that was tried is sent again unchanged, so it keeps its id."""
        with self._database.read() as connection:
            fresh = outbox.untried(connection, lane) if newest else []
            if not fresh and (tried := outbox.tried_part(connection, lane, newest=newest)):
                numbers, most_bytes = tried, None
            else:
                numbers = fresh or outbox.untried(connection, lane)
                most_bytes = self._part_bytes if self._is_webhook else None
            part: list[Queued] = []
            size = 0
            for queued in outbox.load(connection, numbers):
                size += webhook.size_of(queued.event) if most_bytes else 0
                if part and most_bytes and size > most_bytes:
                    break
                whole = self._is_webhook or len(queued.event.edits) * len(numbers) <= _MOST_EDITS
                part.append(queued if whole else replace(queued, event=_cut(queued.event, len(numbers))))
        if part:
            self._change(part, part=part[0].number)
        return part

    def _send(self, lane: Lane, part: list[Queued]) -> None:
        events, served = [queued.event for queued in part], frozenset(lane.served.split())
        payload = Payload(
            events, self._settings, time.time(), None if served else self.heartbeat, served=served
        )
        while True:
            try:
                send_payload(self._subscription.channel, payload, public_only=self._subscription.public_only)
            except TooLargeError as error:
                if self._is_webhook and len(part) > 1:
                    self._part_bytes = error.size // 2
                    return self._change(part, part=None)
                if min(error.size, payload.room or error.size) // 2 < _LEAST_ROOM:
                    raise
                payload = replace(payload, room=min(error.size, payload.room or error.size) // 2)
            except RecipientsError as error:
                if error.served != served:
                    self._change(part, part=None, served=" ".join(sorted(error.served)))
                    self.heartbeat = self.heartbeat if served else None
                raise
            else:
                break
        with self._database.write() as connection:
            outbox.finish(connection, self._key, [queued.number for queued in part])
        self.heartbeat, self.sent = self.heartbeat if served else None, self.sent + len(part)
        return None

    def _change(self, queued: list[Queued], /, **values: object) -> None:
        with self._database.write() as connection:
            outbox.change(connection, self._key, [one.number for one in queued], **values)

    @property
    def _is_webhook(self) -> bool:
        try:
            return route_of(expand(self._subscription.channel)) == "webhook"
        except UsageError:  # sending says which variable is missing
            return True


def _cut(event: Event, among: int) -> Event:
    kept = event.edits[: max(_MOST_EDITS // among, 5)]
    return replace(event, edits=kept, more_edits=event.more_edits + len(event.edits) - len(kept))
