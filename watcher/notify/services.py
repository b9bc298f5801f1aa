"""Chat, push and SMS services, through Apprise."""

from __future__ import annotations

import logging
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import certifi
from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType
from apprise.conversion import convert_between

from watcher.config.channels import scheme_of
from watcher.errors import DeliveryError, UsageError
from watcher.model.events import Event
from watcher.notify.digest import Digest, as_text, fit, one_line, subject, tally
from watcher.notify.parcel import Parcel

# By Apprise's class names. It sends text to the first group as it is, and they read it as Markdown.
_READ_MARKDOWN = {"Discord", "Fluxer", "Guilded", "Mattermost", "Revolt", "Stoat", "Zulip"}
_COUNT_BYTES = {"DingTalk", "Feishu", "IRC", "Lark", "Ntfy", "WeComBot"}
_TIGHTER_LIMITS = {"Slack": 3000, "Ntfy": 4096, "WeComBot": 2048}
_MOST = 30_000  # where a service has no limit to speak of
_JOINING = 24  # what Apprise puts around a title that it joins to the body

# Mentions, tags, entities and links with a false face all need their characters side by side.
_LIVE = re.compile(r"(?<![^\W_])@|@(?=everyone|here|room|all|channel)|<|&(?=#?\w+;)|\](?=[(\[:])|:(?=\w+:)")


_heard = threading.local()


def _overhear(record: logging.LogRecord) -> bool:
    """Keeps the HTTP status of a failure. The rest of these logs can hold tokens, and goes nowhere."""
    said = record.getMessage() if record.levelno >= logging.WARNING else ""
    if status := re.search(r"error=([1-5][0-9][0-9])\b", said):
        _heard.reason = f"it answered with HTTP {status[1]}"
    elif "connection error" in said.lower():
        _heard.reason = "cannot reach it, or its certificate is not trusted"
    return False


def _muffle_logs() -> None:
    # A filter does not reach a logger's children, and each service may bring new ones.
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("apprise", "urllib3", "oauthlib", "requests_oauthlib"):
            logging.getLogger(name).addFilter(_overhear)
    logging.getLogger("apprise").setLevel(logging.WARNING)


def load(address: str) -> Any:
    _muffle_logs()
    asset = AppriseAsset(app_id="watcher", app_desc="watcher", image_url_mask="", image_url_logo="")
    # Discord's test builds give out addresses that Apprise does not know.
    address = re.sub(r"^https://(?:ptb|canary)\.(?=discord)", "https://", address)
    if scheme_of(address) in ("tgram", "telegram"):  # in Markdown, a page's lone * would fail the message
        address = re.sub(r"(?<=[?&])format=\w+", "format=html", address)
    service = Apprise.instantiate(address, asset)
    if service is None:
        raise UsageError(
            f"Apprise cannot use this {scheme_of(address)}:// address: a part is missing or wrong, or the "
            "service needs another package (see https://appriseit.com/services/)"
        )
    _muffle_logs()
    return service


def tell(address: str, parcel: Parcel, service: Any = None) -> None:
    events, settings = parcel.events, parcel.settings
    service = service or load(address)
    service.socket_connect_timeout = service.socket_read_timeout = settings.timeout
    title, body = message(service, events, settings.web_url)
    failing = all(event.type == "page.failing" for event in events)
    _heard.reason = "the service did not take the digest"
    with _trusting(service, settings.ca_file):
        kind = NotifyType.WARNING if failing else NotifyType.INFO
        if not service.notify(body=body, title=title, notify_type=kind, body_format=NotifyFormat.TEXT):
            raise DeliveryError(_heard.reason)


def message(service: Any, events: Sequence[Event], web_url: str | None) -> tuple[str, str]:
    """A title and a body that this service will take whole. The title holds nothing from a page."""
    name = type(service).__name__.removeprefix("Notify")
    sent_as = service.resolve_format(NotifyFormat.TEXT)
    disarmed = _as_markdown if name in _READ_MARKDOWN and sent_as == NotifyFormat.TEXT else disarm
    title = tally(events) if service.body_maxlen > 500 else ""
    title = one_line(title, service.title_maxlen) if service.title_maxlen > 0 else title
    room = min(service.body_maxlen, _TIGHTER_LIMITS.get(name, _MOST)) - (
        len(title) + _JOINING if title else 0
    )

    def size(text: str) -> int:
        if 0 < service.body_max_line_count <= text.count("\n"):
            return room + 1
        converted = convert_between(NotifyFormat.TEXT, sent_as, text)  # type: ignore[no-untyped-call]
        sent = service.dialect_convert(converted, sent_as)
        return len(sent.encode()) if name in _COUNT_BYTES else len(sent.encode("utf-16-le")) // 2

    def body(digest: Digest) -> str:
        return as_text(digest, disarmed, _as_link)

    digest = fit(events, web_url, lambda tried: size(body(tried)), room)
    return title, body(digest) if digest.items else _one_liner(
        events, disarmed, lambda text: size(text) <= room
    )


def _one_liner(events: Sequence[Event], disarmed: Callable[[str], str], fits: Callable[[str], bool]) -> str:
    """For a text message, where not even one event has room."""
    rest = f" (+{len(events) - 1:,} more, left out)" if events[1:] else " (details left out)"
    tries = (disarmed(one_line(subject(events[:1]), length)) + rest for length in range(150, 1, -4))
    return next(filter(fits, tries), rest.strip())


def disarm(text: str) -> str:
    """The same to the eye, with a zero-width space wherever a chat would act on it."""
    return _LIVE.sub("\\g<0>\u200b", text)


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\*_~`|\[$]", r"\\\g<0>", disarm(text))


def _as_link(url: str) -> str:
    return re.sub(
        r"[<>\[\]()*`|\"\\]|@(?=everyone|here|room|all\b|channel)",
        lambda found: quote(found[0], safe=""),
        url,
    )


@contextmanager
def _trusting(service: Any, ca_file: Path | None) -> Iterator[None]:
    """Apprise hands this attribute to Requests, which takes the path of one file with every CA."""
    if ca_file is None or not service.verify_certificate:
        yield
        return
    with TemporaryDirectory() as folder:
        bundle = Path(folder, "trusted.pem")
        bundle.write_bytes(Path(certifi.where()).read_bytes() + b"\n" + ca_file.read_bytes())
        service.verify_certificate = str(bundle)
        yield
