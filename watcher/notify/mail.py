"""E-mail. Apprise parses the address and knows the providers; smtplib sends the letter."""

from __future__ import annotations

import base64
import logging
import re
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr
from typing import Any
from urllib.parse import unquote

from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.notify import services
from watcher.notify.errors import ContentError, RecipientsError, TooLargeError
from watcher.notify.letter import compose
from watcher.notify.payload import Payload
from watcher.notify.routing import channel_key
from watcher.notify.tls import trusting
from watcher.notify.wording import one_line
from watcher.times import local, zone_named

logger = logging.getLogger(__name__)

_SEMICOLON = re.compile(r";(?!\w+=)")  # as Outlook parts addresses; Apprise would end the parameter there
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_MAILBOX = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@[\w-]+(?:\.[\w-]+)*", re.ASCII)


def account(address: str) -> Any:
    """Apprise's reading of the address, with its mailboxes read again: it cuts some and drops others."""
    address = re.sub(r"^(\w+://[^:/?#@]+)@(?=[^:/?#@]+:[^/?#]*@)", r"\1%40", address)  # a user name with an @
    address = re.sub(r"[?&](?:to|cc|bcc|reply)=[^&]*", lambda found: _SEMICOLON.sub(",", found[0]), address)
    try:
        found = services.load(address)
    except UsageError:
        found = None
    if found is None or not found.smtp_host:
        raise UsageError(
            "write it as mailtos://USER:PASSWORD@SERVER?from=ADDRESS&to=ADDRESS, "
            "with any / ? # or % in the password percent-encoded"
        )
    written = type(found).parse_url(address)
    if "@" in written["from_addr"]:
        found.from_addr = _mailboxes("from", written["from_addr"])[0]
    elif not written["smtp_host"]:  # the host may be the server's name, and then no mailbox is there
        user, (name, guessed) = unquote(written["user"] or ""), found.from_addr
        own = user if "@" in user else re.sub(r"@(?:smtp[\w-]*|mail)\.(?=.+\.)", "@", guessed)
        found.from_addr = (name, _mailboxes("the user name", own)[0][1])
    found.targets = _mailboxes("to", *written["targets"]) or [("", found.from_addr[1])]
    for key, name in (("cc", "cc"), ("bcc", "bcc"), ("reply_to", "reply")):
        setattr(found, key, {mailbox for _, mailbox in _mailboxes(name, written.get(key) or "")})
    return found


def _mailboxes(key: str, *written: str) -> list[tuple[str, str]]:
    """Names and addresses, parted by commas or semicolons, or by spaces where there are no names."""
    found = []
    for entry in (entry.strip() for text in written for entry in re.findall(r'(?:"[^"]*"|[^,;])+', text)):
        named = re.fullmatch(r'"?(.*?)"?\s*(?:<([^<>]*)>|[:\s]([^\s:]+))', entry)
        has_name = named and (named[2] is not None or "@" not in named[1])
        pairs = (
            [(named[1], named[2] or named[3] or "")]
            if named and has_name
            else [("", a) for a in entry.split()]
        )
        for name, mailbox in pairs:
            user, _, domain = mailbox.rpartition("@")
            with suppress(UnicodeError):
                domain = domain.encode("idna").decode()
            if not _MAILBOX.fullmatch(f"{user}@{domain}"):
                raise UsageError(f"{key}: {one_line(mailbox, 80)!r} is not an e-mail address")
            found.append((name, f"{user}@{domain}"))
    return found


def submit(address: str, payload: Payload) -> None:
    sender, settings = account(address), payload.settings
    if sender.pgp_mode != "no":
        services.post(address, payload, sender)  # Apprise does the encrypting
        return
    everyone = dict.fromkeys([*(to for _, to in sender.targets), *sorted(sender.cc), *sorted(sender.bcc)])
    if not (recipients := [to for to in everyone if _key(to) not in payload.served]):
        return
    try:
        with closing(_connect(sender, settings)) as server:
            _sign_in(server, sender, settings)
            message, size = _message(sender, payload)
            refused = server.send_message(message, sender.from_addr[1], recipients)
            with suppress(OSError):  # the letter has been taken, however the goodbye goes
                server.quit()
    except smtplib.SMTPAuthenticationError as error:
        raise DeliveryError(_refused_login(error, sender)) from None
    except smtplib.SMTPRecipientsRefused as error:
        raise RecipientsError(_refusals(error.recipients, sender), payload.served) from None
    except smtplib.SMTPResponseException as error:
        said = f"the server said {_reply_text(error.smtp_code, error.smtp_error, sender)}"
        too_large = error.smtp_code == 552 and isinstance(
            error, smtplib.SMTPSenderRefused | smtplib.SMTPDataError
        )
        is_final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        raise (
            TooLargeError(said, size) if too_large else (ContentError if is_final else DeliveryError)(said)
        ) from None
    except smtplib.SMTPNotSupportedError as error:
        raise DeliveryError(f"{error} Check the port, and whether mode is starttls or ssl.") from None
    # 552 is a full mailbox, which RFC 5321 tells clients to take as temporary.
    later = {to for to, (code, _) in refused.items() if code < 500 or code == 552}
    if later:
        served = payload.served | {_key(to) for to in recipients if to not in later}
        raise RecipientsError(_refusals(refused, sender), served)
    if refused:  # trying again could never reach them
        logger.warning("The digest was sent, but %s", _refusals(refused, sender))


def _key(recipient: str) -> str:
    return channel_key(recipient.lower())[:12]


def _refused_login(error: smtplib.SMTPAuthenticationError, sender: Any) -> str:
    said = f"the server refused the user name or password ({error.smtp_code})"
    is_microsoft = sender.smtp_host.endswith((".office365.com", ".outlook.com"))
    return (
        f"{said}; Microsoft 365 is ending passwords for SMTP, so use an o365:// channel"
        if is_microsoft
        else said
    )


def _message(sender: Any, payload: Payload) -> tuple[EmailMessage, int]:
    """The letter, and its size as `room` measures it."""
    name, address = sender.from_addr
    title, text, html = compose(payload)
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    # A page's "=?utf-8?…?=" would be decoded, line breaks and all.
    message["Subject"] = title.replace("=?", "= ?")
    message["From"] = formataddr((name or "watcher", address))
    message["To"] = ", ".join(formataddr((name or "", to)) for name, to in sender.targets)
    for header, addresses in (("Cc", sender.cc - sender.bcc), ("Reply-To", sender.reply_to)):
        if addresses:
            message[header] = ", ".join(sorted(addresses))
    message["Date"] = local(payload.now, zone_named(payload.settings.timezone))
    message["Message-ID"] = f"<{payload.id}@{address.rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    for header, value in sender.headers.items():
        del message[header]
        message[header] = value
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html", cte="base64")
    return message, len((html or text).encode())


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
    return "the server refused " + ", ".join(
        f"{to} ({_reply_text(*why, sender)})" for to, why in refused.items()
    )


def _reply_text(code: int, reply: bytes | str, sender: Any) -> str:
    words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return one_line(f"{code} {words.replace(sender.password, '…') if sender.password else words}", 200)
