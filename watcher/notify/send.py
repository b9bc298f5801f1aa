"""Sending one digest to one channel."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import nullcontext

from watcher.config.channels import expand, route_of, validate
from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.model.events import Event
from watcher.notify import guard, webhook
from watcher.notify.attempt import attempt
from watcher.notify.payload import Payload
from watcher.notify.routing import describe, settings_for
from watcher.notify.sample import sample_event


def send(
    channel: str, events: Sequence[Event], settings: Settings, now: float, *, public_only: bool = False
) -> None:
    send_payload(channel, Payload(events, settings_for(channel, settings), now), public_only=public_only)


def send_sample(channel: str, settings: Settings, *, public_only: bool) -> None:
    """Test a channel with a sample digest. Raises DeliveryError."""
    now = time.time()
    send(channel, [sample_event(now)], settings, now, public_only=public_only)


def send_payload(channel: str, payload: Payload, *, public_only: bool = False) -> None:
    """Send within twice `timeout`. Raises only DeliveryError, whose message holds no secret."""
    settings = payload.settings
    public_only = public_only and not settings.web_allow_private

    def deliver() -> None:
        address = _address(channel, settings, public_only)
        with guard.public_connections(settings) if public_only else nullcontext():
            if (route := route_of(address)) == "webhook":
                return webhook.post(address, payload, direct=public_only)
            from watcher.notify import mail, services  # Apprise takes half a second to load

            return mail.submit(address, payload) if route == "mail" else services.post(address, payload)

    try:
        if payload.events or payload.heartbeat:
            attempt(deliver, 2 * settings.timeout)
    except DeliveryError as error:
        error.args = (f"{describe(channel)}: {error}",)
        raise


def check(channel: str, settings: Settings, *, public_only: bool = False) -> None:
    """Raises UsageError if the channel cannot work as it is written. Nothing is sent."""
    from watcher.notify import mail, services

    address = _address(channel, settings, public_only and not settings.web_allow_private)
    match route_of(address):
        case "webhook":
            webhook.key_of(settings)
        case "mail":
            mail.account(address)
        case "apprise":
            services.load(address)


def _address(channel: str, settings: Settings, public_only: bool) -> str:
    if public_only:
        guard.refuse_local(channel, settings)
    address = expand(channel)
    if "${" not in address:
        validate(address)
    return address
