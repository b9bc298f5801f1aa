"""Channels as rows that a visitor of the web page can add, change, try and remove."""

import hmac
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from watcher.api.base import Part
from watcher.api.browse import Browse
from watcher.config.channels import validate
from watcher.config.keys import Key, read_table
from watcher.config.options import label, words
from watcher.config.settings import Channel
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch, Watch
from watcher.notify import roster
from watcher.notify.deliver import missed_config
from watcher.notify.routing import channel_key, describe, is_description, takes
from watcher.store import channels, outbox, watches
from watcher.store.saved import get_saved, set_saved
from watcher.store.watches import get_watches
from watcher.watches import untrusted

_LONGEST_ADDRESS, _LONGEST_LABEL = 4000, 80
_KEYS = {
    "url": Key(validate, "Its address."),
    "tags": Key(words, "Its tags."),
    "label": Key(label, "Its name."),
}


@dataclass(frozen=True, slots=True)
class Destination:
    """One place where a channel is named: in the file, in the web page, or on a watch."""

    id: str  # stays while its address and its watch do, and gives neither away
    rule: Channel = field(repr=False)
    label: str | None = None
    watch: Watch | None = field(default=None, repr=False)  # whose own it is
    file: str | None = None  # that owns it
    public_only: bool = True
    waiting: int = 0
    error: str | None = None  # of its last digest

    @property
    def name(self) -> str:
        """The address without its secrets."""
        return describe(self.rule.url)

    @property
    def title(self) -> str:
        """Its label or name. Two webhooks of one host share a name, so the end of the id is added."""
        return self.label or (f"{self.name} ({self.id[-4:]})" if self.name.endswith("…") else self.name)

    def refuse_if_owned(self) -> None:
        if self.file:
            raise UsageError(f"This channel comes from the file {self.file}. Change it there.")


class Channels(Part):
    def destinations(self, most_watches: int | None = None) -> list[Destination]:
        """The channels of the file, those saved in the database, and the watches' own.

        With `most_watches`, the own channels of only so many watches, the failing ones first.
        """
        with self._read() as connection:
            failing = outbox.failing(connection) if most_watches else {}
            own = channels.own_addresses(connection, None if failing else most_watches)
            ids = list(own)
            if failing:
                ids.sort(key=lambda id: failing.keys().isdisjoint(map(channel_key, own[id])))
            owners = get_watches(connection, ids[:most_watches])
        return self._rows(self._rules(), owners)

    def destinations_of(self, stored: StoredWatch) -> list[Destination]:
        """The channels that get this watch's alerts while it is not muted."""
        return self._rows([rule for rule in self._rules() if takes(rule, stored.watch)], [stored])

    def destination(self, id: str) -> Destination | None:
        number, is_own, _ = id.partition("-")
        if not is_own:
            rows = self._rows(self._rules(), [])
        else:
            with self._read() as connection:
                stored = re.fullmatch("[0-9]{1,9}", number) and watches.get_watch(connection, int(number))
            rows = self._rows([], [stored] if stored else [])
        return next((row for row in rows if row.id == id), None)

    def has_channels(self) -> bool:
        with self._read() as connection:
            return bool(self._rules()) or channels.any_watch_has_one(connection)

    def failing(self) -> list[str]:
        """The error of each channel that refused its last digest."""
        with self._read() as connection:
            return list(outbox.failing(connection).values())

    def draft(
        self, url: str, tags: str | Sequence[str] = (), label: str | None = None, watch: Watch | None = None
    ) -> Destination:
        """A channel as it was entered, not yet saved. Raises UsageError if it cannot or may not work."""
        from watcher.notify.send import check  # Apprise would slow every command

        given = read_table({"url": url, "tags": tags, "label": label}, _KEYS, "")
        if not 0 < len(given.get("url", "")) <= _LONGEST_ADDRESS:
            raise UsageError(f"url: give the channel's address, of at most {_LONGEST_ADDRESS:,} characters")
        if is_description(given["url"]):
            raise UsageError(
                "url: that is how a channel is shown, without its secret; give the whole address"
            )
        if len(given.get("label", "")) > _LONGEST_LABEL:
            raise UsageError(f"label: give at most {_LONGEST_LABEL} characters")
        if watch and "tags" in given:
            raise UsageError("tags: a channel is for one watch or for tags, and not for both")
        check(given["url"], self.settings, public_only=True)
        rule = Channel(given["url"], tuple(given.get("tags", ())), saved=True)
        return Destination(_id(self._secret(), rule, watch), rule, given.get("label"), watch)

    def test(self, destination: Destination) -> None:
        """Send a sample digest. Raises DeliveryError."""
        from watcher.notify.send import send_sample

        send_sample(destination.rule.url, self.settings, public_only=destination.public_only)

    def save(self, new: Destination, old: Destination | None = None) -> None:
        """Add a draft, or put it in the place of `old`."""
        self._replace(old, new)

    def remove(self, destination: Destination) -> None:
        """Remove the channel. Its waiting alerts are kept until they are dropped."""
        self._replace(destination, None)

    def _replace(self, old: Destination | None, new: Destination | None) -> None:
        if old:
            old.refuse_if_owned()
        owner = next((row.watch for row in (old, new) if row), None)
        with self._write() as connection:
            saved = get_saved(connection)
            if owner:
                self._replace_own(connection, owner.id, old, new)
            else:
                saved = replace(saved, channels=_replaced(saved.channels, old, new))
            labels = {id: text for id, text in saved.labels.items() if not old or id != old.id}
            named = {new.id: new.label} if new and new.label else {}
            set_saved(connection, replace(saved, labels=labels | named))
        self.workspace.follow_saved()
        # At once, so that what waits for the old address goes to this one and not to the next that is added.
        if not missed_config(self.workspace):
            with self.workspace.database.exclusive("digest"):
                roster.follow(self.workspace, time.time())

    def _replace_own(
        self, connection: Connection, watch_id: int, old: Destination | None, new: Destination | None
    ) -> None:
        stored = watches.get_watch(connection, watch_id)
        rules = _replaced([Channel(url) for url in stored.watch.notify] if stored else [], old, new)
        untrusted.edit(connection, watch_id, {"notify": [rule.url for rule in rules] or None}, self.settings)

    def _rules(self) -> list[Channel]:
        return [*map(Channel, self.settings.notify), *self.settings.channels]

    def _secret(self) -> bytes:
        return Browse(self.workspace).secret().encode()

    def _rows(self, rules: Iterable[Channel], owners: Iterable[StoredWatch]) -> list[Destination]:
        secret, config = self._secret(), str(self.workspace.config)
        with self._read() as connection:
            errors, waiting = outbox.failing(connection), outbox.count_waiting(connection)
            labels = get_saved(connection).labels

        def row(rule: Channel, watch: Watch | None, file: str | None, confined: bool) -> Destination:
            id, key = _id(secret, rule, watch), channel_key(rule.url)
            standing = waiting.get(key, 0), errors.get(key)
            return Destination(id, rule, labels.get(id), watch, file, confined, *standing)

        rows = [row(rule, None, None if rule.saved else config, rule.saved) for rule in rules]
        for stored in owners:
            watch, file = stored.watch, stored.origin if stored.state in ("active", "paused") else None
            rows += [row(Channel(url), watch, file, watch.public_only) for url in watch.notify]
        return rows


def _id(secret: bytes, rule: Channel, watch: Watch | None) -> str:
    """The channel's id. It is an HMAC, so that a guessed address cannot be checked against it."""
    place = watch.id if watch else "saved" if rule.saved else (rule.tags, rule.watches, rule.own)
    digest = hmac.new(secret, f"channel {place} {rule.url}".encode(), "sha256").hexdigest()[:16]
    return f"{watch.id}-{digest}" if watch else digest


def _replaced(
    rules: Sequence[Channel], old: Destination | None, new: Destination | None
) -> tuple[Channel, ...]:
    urls, edited = [rule.url for rule in rules], list(rules)
    if old and old.rule.url not in urls:
        raise UsageError("That channel has been changed or removed meanwhile.")
    at = urls.index(old.rule.url) if old else len(urls)
    if new and new.rule.url in urls[:at] + urls[at + 1 :]:
        raise UsageError("That channel is there already. Change it instead of adding it again.")
    edited[at : at + 1] = [new.rule] if new else []
    return tuple(edited)
