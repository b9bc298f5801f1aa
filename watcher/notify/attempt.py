"""Running a network exchange within a deadline, with errors that hold no secret."""

from __future__ import annotations

import ssl
import threading
from collections.abc import Callable
from typing import TypeVar

from watcher.errors import DeliveryError, UsageError

T = TypeVar("T")


def attempt(work: Callable[[], T], seconds: float) -> T:
    """The result of `work`, or DeliveryError. A thread runs it: socket timeouts miss a slow trickle."""
    results: list[T] = []
    errors: list[DeliveryError] = []

    def run() -> None:
        try:
            results.append(work())
        except DeliveryError as error:
            errors.append(error)
        except Exception as error:
            errors.append(DeliveryError(str(error) if isinstance(error, UsageError) else _explain(error)))

    worker = threading.Thread(target=run, name="digest", daemon=True)
    worker.start()
    worker.join(seconds)
    if results:
        return results[0]
    raise errors[0] if errors else DeliveryError(f"no answer within {seconds:g} s")


def _explain(error: Exception) -> str:
    """An error in the system's own words only, since libraries quote addresses in their messages."""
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
