"""How a channel is written: its variables, its route, and a name for it that holds no secret."""

from __future__ import annotations

import binascii
import os
import re
from typing import Literal

from watcher.config.values import nearest
from watcher.errors import UsageError

Route = Literal["webhook", "mail", "apprise"]

VARIABLE = r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}"
FORCED = re.compile(r"^webhook\+(?=https?://)", re.IGNORECASE)  # a plain webhook, whatever its host
# Their own webhook addresses look like plain ones, but they do not take our JSON.
_CHAT_HOSTS = """
    alert.victorops.com anypush.app api.46elks.com api.ciscospark.com api.flock.com api.incident.io
    api.lfg.gm api.nextmsg.app api.spike.sh api.wpush.cn callmebot.com
    chat.googleapis.com cliq.zoho.com cliq.zoho.eu cliq.zoho.in developer.lametric.com discord.com
    discordapp.com fluxer.app guilded.gg hooks.slack-gov.com hooks.slack.com inbots.zoom.us kookapp.cn
    maker.ifttt.com n.tkte.ch notica.us ntfy.sh open.larksuite.com opu.sh
    push.getnotifyapp.com push.spug.dev pushplus.plus qmsg.zendee.cn qyapi.weixin.qq.com ryver.com
    signals.firehydrant.com squadcast.com stackfield.com webexapis.com webhooks.t2bot.io xmatters.com
    youlmk.com open.feishu.cn oapi.dingtalk.com cloud.mattermost.com webhook.office.com webhook.office365.us
"""
# Logic Apps and Power Automate, in each of Microsoft's clouds. Teams' workflows have this trigger's name.
_TEAMS = re.compile(
    r"https?://[\w.-]+\.(logic\.azure\.(com|us|cn)|"
    r"powerplatform\.(com|microsoft\.us|partner\.microsoftonline\.cn)|appsplatform\.us)"
    r"(:\d+)?/[^?]*/triggers/manual/paths/invoke/?\?",
    re.IGNORECASE,
)


def validate(value: object) -> str:
    """As `validate_form`, and some service must have the scheme. Loading Apprise takes half a second."""
    channel = validate_form(value)
    if (scheme := scheme_of(channel)) and scheme not in ("http", "https", "mailto", "mailtos"):
        from apprise.manager_plugins import NotificationManager

        known = NotificationManager().schemas()  # type: ignore[no-untyped-call]
        if scheme not in known:
            meant = "mailtos" if scheme.startswith("smtp") else nearest(scheme, [*known, "http", "https"])
            raise UsageError(f"no service has the scheme {scheme}://; the nearest is {meant}://")
    return channel


def validate_form(value: object) -> str:
    """The channel as written. No message repeats it, since it may hold a secret."""
    if not isinstance(value, str):
        raise UsageError("expected a channel's address, as text")
    channel = value.strip()
    if not channel.isprintable():
        raise UsageError("a channel holds a control character")
    refuse_broken_variables(channel)
    scheme = scheme_of(channel)
    if scheme is None:
        if re.match(r"[\w+.:/-]*\$\{", channel):
            return channel
        if re.fullmatch(r"(mailto:)?[^\s:/@]+@[\w.-]+", channel):
            raise UsageError(
                "e-mail needs a server: mailtos://USER:PASSWORD@smtp.example.com?from=ADDRESS&to=ADDRESS"
            )
        raise UsageError("a channel starts with its scheme, such as https://, mailtos:// or tgram://")
    if scheme in ("http", "https") and "${" not in channel and not host_of(channel):
        raise UsageError(f"an {scheme}:// channel has no valid host and port")
    return channel


def validate_web_address(value: object) -> str:
    if scheme_of(address := validate_form(value)) not in ("http", "https", None):
        raise UsageError("expected an http:// or https:// address")
    return address


def validate_secret(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError("expected text in quotes")
    refuse_broken_variables(value)
    if "${" not in value:
        signing_key(value)
    return value.strip()


def signing_key(secret: str) -> bytes:
    """The key in a secret: the base64 after whsec_, as in Standard Webhooks, or else the text itself."""
    secret = secret.strip()
    if not secret.startswith("whsec_"):
        return secret.encode()
    encoded = secret.removeprefix("whsec_").rstrip("=")
    try:
        key = binascii.a2b_base64(encoded + "=" * (-len(encoded) % 4), strict_mode=True)
    except ValueError:
        key = b""
    if not key:
        raise UsageError("what follows whsec_ must be base64")
    return key


def refuse_broken_variables(written: str) -> None:
    if "${" in written and "${" in re.sub(VARIABLE, "", written):
        raise UsageError("write a variable as ${NAME}, with letters, digits and _ between the braces")


def expand(written: str) -> str:
    """Read ${NAME} from the environment."""

    def value(match: re.Match[str]) -> str:
        if not (found := os.environ.get(match[1], "").strip()):
            raise UsageError(f"the environment variable {match[1]} is not set")
        return found

    return re.sub(VARIABLE, value, written)


def scheme_of(channel: str) -> str | None:
    scheme, mark, _ = FORCED.sub("", channel).partition("://")
    return scheme.lower() if mark and scheme.isalnum() and len(scheme) <= 20 else None


def host_of(channel: str) -> str | None:
    """The host and port, where they can be told from a password beyond doubt."""
    authority = re.split(r"[/?#]", channel.partition("://")[2], maxsplit=1)[0]
    found = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(?::([0-9]{1,5}))?", authority.rpartition("@")[2])
    return found[0].lower() if found and int(found[2] or 0) < 65536 else None


def route_of(channel: str) -> Route:
    """Which sender takes this channel, once its variables are read."""
    scheme = scheme_of(channel)
    if scheme in ("mailto", "mailtos"):
        return "mail"
    if scheme not in ("http", "https"):
        return "apprise"
    if FORCED.match(channel) or re.match(r"https?://maker\.ifttt\.com/trigger/[^/]+/json/", channel):
        return "webhook"
    if _TEAMS.match(channel):
        return "apprise"
    host = "." + (host_of(channel) or "").partition(":")[0]
    return "apprise" if any(host.endswith(f".{chat}") for chat in _CHAT_HOSTS.split()) else "webhook"
