"""Puts a download's exception into words."""

from __future__ import annotations

from collections.abc import Iterator

from OpenSSL import SSL
from scrapy import exceptions
from twisted.internet.error import ConnectionClosed
from twisted.python.failure import Failure

from watcher.compat import MOST_HEAD_KB, CertificateError, HeadTooLargeError, NotHttpError
from watcher.config.settings import Settings
from watcher.download.hop import Refusal, Stopping
from watcher.errors import FailureCode, WatcherError
from watcher.model.pages import Fetch

_CERTIFICATE_FAULTS = {
    9: "is not valid yet; check this machine's clock",
    10: "has expired",
    **dict.fromkeys((18, 19), "is signed by no known authority (a private CA can be named in ca_file)"),
    **dict.fromkeys(
        (2, 20, 21),
        "is incomplete: an intermediate one is not sent, or its CA is private. Name that in ca_file",
    ),
}


def fetch_for(error: BaseException, settings: Settings) -> Fetch | None:
    """The result of a request that ended in this exception. None where the page is not to blame."""
    if isinstance(error, Refusal):
        return error.fetch
    if isinstance(error, Stopping | WatcherError):
        return None
    reason, code = _reason(error, settings)
    return Fetch(refusal="failed", reason=reason, code=code)


def _reason(error: BaseException, settings: Settings) -> tuple[str, FailureCode | None]:
    if isinstance(error, exceptions.DownloadTimeoutError):
        return f"no whole reply within {settings.timeout:g} s (timeout)", "timeout"
    if isinstance(error, exceptions.DownloadCancelledError):  # Scrapy cancels only for size
        return f"the body is larger than {settings.limits.max_body_mb:g} MB (max_body_mb)", "too_large"
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        return "the connection was refused", "connection"
    if isinstance(error, exceptions.ResponseDataLossError):
        return "the reply was cut off", "cut_off"
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, SSL.Error) or type(cause).__module__.startswith("service_identity"):
            return _tls_reason(cause), "tls"
    if isinstance(causes[-1], HeadTooLargeError):
        return f"the reply's headers are larger than {MOST_HEAD_KB} KB", None
    if isinstance(causes[-1], NotHttpError):
        return "the reply is not HTTP; check the scheme and the port", "connection"
    if isinstance(causes[-1], ConnectionClosed):
        return "the server hung up before it had answered", "connection"
    said = str(causes[-1]).strip().rstrip(".") or type(causes[-1]).__name__
    return f"the connection failed: {said}"[:300], "connection"


def _tls_reason(error: BaseException) -> str:
    if not isinstance(error, SSL.Error):
        return "the TLS certificate is for another host"
    if isinstance(error, CertificateError):
        fault = error.args[0]
        return "the TLS certificate " + _CERTIFICATE_FAULTS.get(
            fault, f"is refused (OpenSSL's fault {fault})"
        )
    details = error.args[0] if error.args and isinstance(error.args[0], list) else []
    said = "; ".join(str(entry[-1]) for entry in details) or "the handshake broke off"
    return f"TLS failed: {said}"


def _causes(error: BaseException) -> Iterator[BaseException]:
    """An error and all its causes. Twisted keeps them in `reasons`, and Scrapy wraps that again."""
    yield error
    wrapped = [reason.value for reason in getattr(error, "reasons", ()) if isinstance(reason, Failure)]
    for cause in wrapped or [error.__cause__]:
        if cause is not None:
            yield from _causes(cause)
