"""Which channels get a watch's events, and what to call them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import unquote

from watcher.config.channels import VARIABLE, host_of, scheme_of
from watcher.config.settings import Channel, Settings
from watcher.model.watch import Watch, has_tag


@dataclass(frozen=True, slots=True)
class Subscription:
    """A channel in use, and whose events it gets."""

    channel: str  # as written
    gets: str  # in words
    public_only: bool = False  # the operator never named it


def channel_key(channel: str) -> str:
    """A hash that names a channel in the database without its secrets."""
    return hashlib.sha256(channel.encode()).hexdigest()[:32]


def settings_for(channel: str, settings: Settings) -> Settings:
    """The settings, with those of the channel's `[[channel]]` in place of the ones at the top."""
    own = {name: value for rule in settings.channels if rule.url == channel for name, value in rule.own}
    return replace(settings, **own) if own else settings


def channels_for(watch: Watch, settings: Settings) -> tuple[str, ...]:
    """The channels that get a watch's events, each once and as written."""
    chosen = (channel.url for channel in settings.channels if takes(channel, watch))
    return tuple(dict.fromkeys((*settings.notify, *chosen, *watch.notify)))


def takes(channel: Channel, watch: Watch) -> bool:
    """Whether a `[[channel]]` gets this watch's events."""
    if not channel.tags and not channel.watches:
        return True
    names = {name.casefold() for name in (watch.label, watch.url, watch.url.removeprefix("https://"))}
    return any(has_tag(watch.tags, tag) for tag in channel.tags) or any(
        name.casefold() in names for name in channel.watches
    )


def subscriptions(watches: Iterable[Watch], settings: Settings) -> list[Subscription]:
    """Every channel in use, those of the settings first."""
    gets: dict[str, list[str]] = {channel: ["everything"] for channel in settings.notify}
    for rule in settings.channels:
        chosen = [*(f"tag {tag}" for tag in rule.tags), *rule.watches]
        gets.setdefault(rule.url, []).extend(chosen or ["everything"])
    trusted = {*settings.notify, *(rule.url for rule in settings.channels if not rule.saved)}
    for watch in watches:
        for channel in watch.notify:
            gets.setdefault(channel, []).append(watch.label)
        trusted.update(() if watch.public_only else watch.notify)
    return [Subscription(channel, _in_words(what), channel not in trusted) for channel, what in gets.items()]


def _in_words(chosen: list[str]) -> str:
    if "everything" in chosen:
        return "everything"
    return ", ".join(chosen[:5]) + (f" and {len(chosen) - 5:,} more" if chosen[5:] else "")


def describe(channel: str) -> str:
    """A name with no secret in it. Most services keep theirs where a host or a path would stand."""
    scheme = scheme_of(channel)
    if scheme is None:
        variable = re.search(VARIABLE, channel)
        return variable[0] if variable else "a channel"
    if scheme in ("mailto", "mailtos"):
        recipients = re.search(r"[?&]to=([^&]+)", channel)
        return f"e-mail to {unquote(recipients[1])}" if recipients else "e-mail"
    # A slash in a password would make its first half look like a host and port.
    doubtful = re.match(r"[^/]*//[^/?#@]*:[^/?#@]*[/?#].*@|[^/]*//[^/?#]*@[^/?#]*[/?#].*@", channel)
    host = host_of(channel) if scheme in ("http", "https") and not doubtful else None
    return f"{scheme}://{host}/…" if host else f"{scheme}://…"


def is_description(text: str) -> bool:
    """Whether it is what `describe` gives, or an edit of that, and so no address."""
    return text.startswith(("e-mail", "a channel")) or (scheme_of(text) is not None and "…" in text)
