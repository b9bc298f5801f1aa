"""Chat, push and SMS services, through Apprise."""

from __future__ import annotations

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import certifi
from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

from watcher.config.channels import scheme_of
from watcher.errors import DeliveryError, UsageError
from watcher.notify import bots
from watcher.notify.chat import message, name_of
from watcher.notify.errors import StatusError, TooLargeError
from watcher.notify.letter import compose
from watcher.notify.native import for_apprise
from watcher.notify.payload import Payload

_last_failure = threading.local()


def _capture_failure(record: logging.LogRecord) -> bool:
    """A log filter that notes why a delivery failed and drops the record, which may hold a token."""
    logged = record.getMessage() if record.levelno >= logging.WARNING else ""
    if status := re.search(r"error=([1-5][0-9][0-9])\b", logged):
        _last_failure.error = StatusError(int(status[1]))
    elif "connection error" in logged.lower():
        _last_failure.error = DeliveryError("cannot reach it, or its certificate is not trusted")
    return False


def _filter_logs() -> None:
    # A filter does not reach a logger's children, and each service may bring new ones.
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("apprise", "urllib3", "oauthlib", "requests_oauthlib"):
            logging.getLogger(name).addFilter(_capture_failure)
    logging.getLogger("apprise").setLevel(logging.WARNING)


def load(address: str) -> Any:
    _filter_logs()
    asset = AppriseAsset(app_id="watcher", app_desc="watcher", image_url_mask="", image_url_logo="")
    service: Any = Apprise.instantiate(for_apprise(address), asset)
    if service is None and scheme_of(address) in ("http", "https"):
        raise UsageError(
            "this host is a chat service's, and the address is none of its webhooks; "
            "to post watcher's own JSON to it, write webhook+https://"
        )
    if service is None:
        raise UsageError(
            f"Apprise cannot use this {scheme_of(address)}:// address: a part is missing or wrong, or the "
            "service needs another package (see https://appriseit.com/services/)"
        )
    if name_of(service) == "Discord" and (thread := re.search(r"[?&]thread_id=(\d+)", address)):
        service.thread_id = thread[1]  # Apprise's own parameter for it would turn the message into Markdown
    if name_of(service) == "Workflows":  # Apprise stops at 1,000 characters
        service.body_maxlen = 28_000
    _filter_logs()
    return service


def post(address: str, payload: Payload, service: Any = None) -> None:
    service, settings = service or load(address), payload.settings
    service.socket_connect_timeout = service.socket_read_timeout = settings.timeout
    if name_of(service) == "Office365":  # it is e-mail, by Microsoft's own API
        title, text, html = compose(payload)
        body, form = (html, NotifyFormat.HTML) if html else (text, NotifyFormat.TEXT)
    else:
        (title, body), form = message(service, payload), NotifyFormat.TEXT
    if name_of(service) in bots.NAMES:
        return bots.post(service, f"{title}\n{body}".lstrip(), settings)
    failing = {event.type for event in payload.events} == {"page.failing"}
    _last_failure.error = DeliveryError("the service did not take the digest")
    with _trusting(service, settings.ca_file):
        kind = NotifyType.WARNING if failing else NotifyType.INFO
        if service.notify(body=body, title=title, notify_type=kind, body_format=form):
            return None
    if isinstance(_last_failure.error, StatusError) and _last_failure.error.status == 413:
        raise TooLargeError(str(_last_failure.error), len(body.encode()))
    raise _last_failure.error


@contextmanager
def _trusting(service: Any, ca_file: Path | None) -> Iterator[None]:
    """Within this, the service trusts `ca_file` too. Requests takes one file with every CA."""
    if ca_file is None or not service.verify_certificate:
        yield
        return
    with TemporaryDirectory() as folder:
        bundle = Path(folder, "trusted.pem")
        bundle.write_bytes(Path(certifi.where()).read_bytes() + b"\n" + ca_file.read_bytes())
        service.verify_certificate = str(bundle)
        yield
