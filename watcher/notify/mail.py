"""E-mail. The address is Apprise's, with its knowledge of providers; the letter and the session are ours."""

from __future__ import annotations

import base64
import logging
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr, formatdate
from typing import Any

from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.model.events import Event
from watcher.notify import services
from watcher.notify.digest import one_line, subject
from watcher.notify.letter import compose
from watcher.notify.tls import trusting
from watcher.notify.webhook import digest_id

logger = logging.getLogger(__name__)


def account(address: str) -> Any:
    """Apprise's reading of the address."""
    try:
        found = services.load(address)
    except UsageError:
        found = None
    if found is None or not found.smtp_host or not found.targets or found.invalid_targets:
        raise UsageError(
            "write it as mailtos://USER:PASSWORD@SERVER?from=ADDRESS&to=ADDRESS, "
            "with any / ? # or % in the password percent-encoded"
        )
    return found


def submit(address: str, events: Sequence[Event], settings: Settings, now: float) -> None:
    sender = account(address)
    if sender.pgp_mode != "no":
        services.tell(address, events, settings)  # Apprise does the encrypting
        return
    message = _message(sender, events, settings, now)
    recipients = list(dict.fromkeys([*(to for _, to in sender.targets), *sender.cc, *sender.bcc]))
    try:
        with closing(_connect(sender, settings)) as server:
            _sign_in(server, sender, settings)
            refused = server.send_message(message, sender.from_addr[1], recipients)
            with suppress(OSError):  # the letter has been taken, however the goodbye goes
                server.quit()
    except smtplib.SMTPAuthenticationError as error:
        raise DeliveryError(f"the server refused the user name or password ({error.smtp_code})") from None
    except smtplib.SMTPRecipientsRefused as error:
        raise DeliveryError(_refusals(error.recipients, sender)) from None
    except smtplib.SMTPResponseException as error:
        raise DeliveryError(f"the server said {_said(error.smtp_code, error.smtp_error, sender)}") from None
    except smtplib.SMTPNotSupportedError as error:
        raise DeliveryError(f"{error} Check the port, and whether mode is starttls or ssl.") from None
    if any(code < 500 for code, _ in refused.values()):
        raise DeliveryError(_refusals(refused, sender))
    if refused:
        # Trying again could never reach them, and would repeat the letter to everyone else.
        logger.warning("The digest was sent, but %s", _refusals(refused, sender))


def _message(sender: Any, events: Sequence[Event], settings: Settings, now: float) -> EmailMessage:
    name, address = sender.from_addr
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    # A page's "=?utf-8?…?=" would be decoded, line breaks and all.
    message["Subject"] = subject(events).replace("=?", "= ?")
    message["From"] = formataddr((name or "watcher", address))
    message["To"] = ", ".join(formataddr((name or "", to)) for name, to in sender.targets)
    for header, addresses in (("Cc", sender.cc - sender.bcc), ("Reply-To", sender.reply_to)):
        if addresses:
            message[header] = ", ".join(sorted(addresses))
    message["Date"] = formatdate(now, localtime=True)
    message["Message-ID"] = f"<{digest_id(events)}@{address.rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    for header, value in sender.headers.items():
        del message[header]
        message[header] = value
    text, html = compose(events, settings.web_url)
    message.set_content(text)
    message.add_alternative(html, subtype="html", cte="base64")
    return message


def _connect(sender: Any, settings: Settings) -> smtplib.SMTP:
    host, port = sender.smtp_host.strip("[]"), sender.port
    greeting = sender.from_addr[1].rpartition("@")[2]  # finding this machine's own name can take seconds
    if sender.secure_mode == "ssl" or (sender.secure_mode == "starttls" and port == 465):
        return smtplib.SMTP_SSL(
            host, port, greeting, timeout=settings.timeout, context=_tls(sender, settings)
        )
    return smtplib.SMTP(host, port, greeting, timeout=settings.timeout)


def _sign_in(server: smtplib.SMTP, sender: Any, settings: Settings) -> None:
    if sender.secure_mode == "starttls" and not isinstance(server, smtplib.SMTP_SSL):
        server.starttls(context=_tls(sender, settings))
    if not (sender.user and sender.password):
        return
    if (sender.user + sender.password).isascii():
        server.login(sender.user, sender.password)
        return
    server.ehlo_or_helo_if_needed()  # smtplib's own login takes only ASCII
    login = base64.b64encode(f"\0{sender.user}\0{sender.password}".encode()).decode()
    code, reply = server.docmd("AUTH", f"PLAIN {login}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _tls(sender: Any, settings: Settings) -> ssl.SSLContext:
    context = trusting(settings.ca_file)
    if not sender.verify_certificate:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _refusals(refused: dict[str, tuple[int, bytes]], sender: Any) -> str:
    return "the server refused " + ", ".join(f"{to} ({_said(*why, sender)})" for to, why in refused.items())


def _said(code: int, reply: bytes | str, sender: Any) -> str:
    words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return one_line(f"{code} {words.replace(sender.password, '…') if sender.password else words}", 200)
