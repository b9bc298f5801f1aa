"""A mail channel by its parts, as a form asks for them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from watcher.errors import UsageError

PORTS = {"starttls": "587", "ssl": "465", "none": "25"}


@dataclass(frozen=True, slots=True)
class MailAccount:
    server: str = ""
    port: str = ""  # blank for the usual one of `tls`
    tls: str = "starttls"
    user: str = ""
    password: str = field(default="", repr=False)
    sender: str = ""  # blank for the user name
    to: str = ""

    def address(self) -> str:
        """The channel. Raises UsageError, which names the part and never repeats the password."""
        user, to = self.user.strip(), " ".join(self.to.split())
        sender = self.sender.strip() or user
        for name, part in {"user": user, "password": self.password, "from": sender, "to": to}.items():
            if not part.isprintable():
                raise UsageError(f"{name}: it holds a control character")
        host, port = self._host_and_port()
        if bool(user) != bool(self.password):
            missing = "password" if user else "user"
            raise UsageError(f"{missing}: a login needs both a user name and a password")
        if "@" not in sender:
            raise UsageError("from: give the address that the letters come from")
        if not to:
            raise UsageError("to: give the address that the letters go to")
        login = f"{quote(user, safe='')}:{quote(self.password, safe='')}@" if user else ""
        # With `smtp`, Apprise does not put a provider's own server and port in place of these.
        query = {"smtp": host, "from": sender, "to": to} | ({} if self.tls == "none" else {"mode": self.tls})
        scheme = "mailto" if self.tls == "none" else "mailtos"
        return f"{scheme}://{login}{host}:{port}?{urlencode(query, quote_via=quote)}"

    @classmethod
    def of(cls, address: str) -> MailAccount | None:
        """The parts of a channel, or None if they would not give it back whole."""
        try:
            url = urlsplit(address)
            query = dict(parse_qsl(url.query))
            login = unquote(url.username or ""), unquote(url.password or "")
            place = query["smtp"], str(url.port), query.get("mode", "none")
            account = cls(*place, *login, query["from"], query["to"])
            return account if account.address() == address else None
        except (KeyError, ValueError, UsageError):
            return None

    def signs_in_as(self, other: MailAccount) -> bool:
        """Whether the other's password would go to the same server, as safely and for the same user."""
        ours, theirs = ((one._host_and_port(), one.tls, one.user.strip()) for one in (self, other))
        return ours == theirs

    def _host_and_port(self) -> tuple[str, int]:
        if self.tls not in PORTS:
            raise UsageError(f"tls: choose one of {', '.join(PORTS)}")
        found = re.fullmatch(
            r"([\w-]+(?:\.[\w-]+)*|\[[0-9a-f:.]+\])\.?(?::(\d+))?", self.server.strip().lower()
        )
        if not found:
            raise UsageError("server: give its name alone, such as smtp.example.com")
        port = self.port.strip() or found[2] or PORTS[self.tls]
        if not (re.fullmatch(r"\d{1,5}", port) and 0 < int(port) < 65536):
            raise UsageError("port: give a number such as 587 or 465")
        if found[2] not in (None, port):
            raise UsageError(f"port: the server's name ends in another one, {found[2]}")
        try:
            return found[1].encode("idna").decode(), int(port)
        except UnicodeError:
            raise UsageError("server: that is not a host name") from None
