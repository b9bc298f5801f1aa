"""Watches that someone other than the operator enters or edits: they reach nothing private."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection

from watcher.config import headers
from watcher.config.options import validate
from watcher.config.settings import Settings
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.notify.routing import describe
from watcher.store import catalogue
from watcher.store.watches import set_muted
from watcher.urls import host_of, is_private, origin_of
from watcher.watches import manage
from watcher.watches.merging import Options, fitting, rebased


def admit(options: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """Validate a whole watch as it was entered. It is `public_only` unless `web_allow_private` is set."""
    valid = validate(options, "")
    if "url" not in valid:
        raise UsageError("Give the address to watch.")
    confined = not settings.web_allow_private
    _check(valid, valid.get("notify", ()), settings, confined=confined)
    return valid | {"public_only": True} if confined else valid


def add(
    connection: Connection, admitted: Sequence[Options], settings: Settings, *, second: bool
) -> list[tuple[StoredWatch, bool]]:
    """Each watch of one address, and whether it is new. With `second`, another name makes another watch."""
    added = (
        [manage.add(connection, options, settings) for options in admitted]
        if second
        else manage.add_missing(connection, admitted, settings)
    )
    for stored, is_new in added:
        if is_new and stored.watch.public_only:  # a removed site comes back with the pages that it had
            catalogue.keep_pages_public(connection, stored.id)
    return added


def revise(
    connection: Connection, watch_id: int, before: Options, after: Options, settings: Settings
) -> None:
    """Make the changes that lead from `before` to `after`. What others changed meanwhile stays."""
    current = manage.find_watch(connection, watch_id).options
    wanted = fitting(rebased(current, before, after))
    if changes := {
        key: wanted.get(key) for key in {*current, *wanted} if wanted.get(key) != current.get(key)
    }:
        edit(connection, watch_id, changes, settings)


def edit(connection: Connection, watch_id: int, changes: Mapping[str, Any], settings: Settings) -> None:
    """Change options; None unsets one. An edit that extends the reach sets `public_only` for good."""
    stored, unset = manage.find_watch(connection, watch_id), [key for key in changes if changes[key] is None]
    if "url" in unset:
        raise UsageError("A watch needs its address.")
    manage.edit(connection, stored, changes, [key for key in unset if key in stored.options], settings)
    edited = manage.find_watch(connection, stored.id)
    before, after = stored.watch, edited.watch
    secrets = (before.headers or {}).items() - headers.masked(before.headers or {}).items()
    if secrets & (after.headers or {}).items() and origin_of(before.url) != origin_of(after.url):
        raise UsageError("headers: they are for the old address. Clear them, save, and give them again.")
    new_channels = [channel for channel in after.notify if channel not in before.notify]
    reaches_further = (
        bool(new_channels)
        or any(getattr(before, key) != getattr(after, key) for key in manage.REACHING)
        or (after.kind == "site" and before.kind != "site")
    )
    if not reaches_further:
        return
    if before.public_only or settings.web_allow_private:
        _check(edited.options, new_channels, settings, confined=before.public_only)
        return
    _check(edited.options, after.notify, settings, confined=True)
    manage.change_options(connection, edited, {**edited.options, "public_only": True}, settings)
    catalogue.keep_pages_public(connection, stored.id)


def switch(
    connection: Connection, watch_id: int, paused: bool | None = None, muted: bool | None = None
) -> None:
    if paused is not None:
        (manage.pause if paused else manage.resume)(connection, manage.find_watch(connection, watch_id))
    if muted is not None:
        set_muted(connection, watch_id, muted)


def _check(
    options: Mapping[str, Any], channels: Collection[str], settings: Settings, *, confined: bool
) -> None:
    """Refuse private addresses and unusable channels. Names and redirects are checked on connecting."""
    from watcher.notify.send import check  # Apprise would slow every command

    fetches = confined and options.get("kind") != "spider"
    for url in (options["url"], *options.get("sitemaps", ())) if fetches else ():
        if _is_local(host := host_of(url), settings):
            raise UsageError(
                f"{host} is a private address. The operator can allow those here with web_allow_private."
            )
    if confined and any("${" in value for value in options.get("headers", {}).values()):
        raise UsageError("headers: only the operator may read an environment variable.")
    for channel in channels:
        try:
            check(channel, settings, public_only=confined)
        except UsageError as error:
            raise UsageError(f"notify: {describe(channel)}: {error}") from None


def _is_local(host: str, settings: Settings) -> bool:
    host = "127.0.0.1" if f".{host.rstrip('.')}".endswith(".localhost") else host
    with suppress(ValueError):
        return is_private(host, settings.public_networks)
    return False
