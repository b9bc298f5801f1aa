"""Sending one digest to one channel."""

from __future__ import annotations

import ssl
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from watcher.config.channels import expand, route_of, validate
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.model.events import Event
from watcher.notify import guard, mail, services, webhook
from watcher.notify.routing import describe


def send(
    channel: str, events: Sequence[Event], settings: Settings, now: float, *, public_only: bool = False
) -> None:
    """Blocks for at most twice `timeout`. Raises only DeliveryError, whose message holds no secret."""

    def deliver() -> None:
        address = _address(channel, settings, public_only)
        with guard.public_connections(settings) if public_only else nullcontext():
            match route_of(address):
                case "webhook":
                    webhook.post(address, events, settings, now, direct=public_only)
                case "mail":
                    mail.submit(address, events, settings, now)
                case "apprise":
                    services.tell(address, events, settings)

    if events and (failure := _attempt(deliver, 2 * settings.timeout)):
        raise DeliveryError(f"{describe(channel)}: {failure}")


def check(channel: str, settings: Settings, *, public_only: bool = False) -> None:
    """Raises UsageError if the channel cannot work as it is written. Nothing is sent."""
    address = _address(channel, settings, public_only)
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


def _attempt(deliver: Callable[[], None], seconds: float) -> str | None:
    """Why it failed. Socket timeouts do not stop a server that drips, so a thread does the waiting."""
    outcome: list[str | None] = []

    def work() -> None:
        try:
            deliver()
        except (DeliveryError, UsageError) as error:
            outcome.append(str(error))
        except Exception as error:
            outcome.append(_explain(error))
        else:
            outcome.append(None)

    worker = threading.Thread(target=work, name="digest", daemon=True)
    worker.start()
    worker.join(seconds)
    return outcome[0] if outcome else f"no answer within {seconds:g} s"


def _explain(error: Exception) -> str:
    """Libraries quote addresses in their messages, so only the system's own words are passed on."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); ca_file names a private CA"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason or type(error).__name__}); check the scheme and the port"
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(cause := getattr(error, "reason", None) or error.__context__, OSError):
        return _explain(cause)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot reach it ({error.strerror})"
    return f"the exchange broke off ({type(error).__name__})"
