"""The forms of an address: as typed, as requested, and as compared; and whether it is private."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote

import ada_url

from watcher.errors import UsageError

_NAT64 = ip_network("64:ff9b::/96")
_WEB = ("http://", "https://")
# A colon before a port number does not end a scheme.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_PARTS = re.compile(r"(https?://)(?:([^/]*)@)?(\[[^\]]*\]|[^/:]*)(:\d+)?([^?]*)(?:\?(.*))?", re.DOTALL)
_HOST = re.compile(r"\[[0-9a-f:.]+\]|(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u2060"
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?|[|^\[\]{}`]")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")

_TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium|content|vid)|hsa_\w+|_hs(?:enc|mi)|__hs(?:tc|sc|fp)"
    r"|(?:g|d|fb|ms|tw|tt|y|ys)cl(?:k?id)|gclsrc|[gw]braid|gad_(?:source|campaignid)|srsltid|_ga|_gl|igshid"
    r"|mc_[ce]id|mkt_tok|vero_(?:id|conv)|oly_(?:anon|enc)_id|li_fat_id|_openstat|wt[._]mc(?:_id)?|xtor|spm"
    r"|replytocom|ref_src|s_kwcid|at_(?:medium|campaign))=",
    re.IGNORECASE,
)
# Short names also number stories and conference sessions, so they count only with a long opaque value.
_SESSION = (
    r"(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=[^;&/]*"
    r"|(?:sid|sess|sessid|session|session[_-]?id)=(?=[a-z]*\d)[a-z0-9]{16,}(?=[;&/]|$)|s=[0-9a-f]{32}(?=[;&/]|$)"
)
_SESSION_PARAMETER = re.compile(_SESSION, re.IGNORECASE)
_SESSION_IN_PATH = re.compile(rf";(?:{_SESSION})|/\(S\([a-z0-9]{{24}}\)\)(?=/)", re.IGNORECASE)


def parse_address(typed: str) -> str:
    """An address as the user typed it, with `https://` in front if it had no scheme."""
    address = typed.strip().strip(_INVISIBLE).strip()
    if not _SCHEME.match(address):
        address = "https://" + address.removeprefix("//")
    if re.match(r"[^/]*//[^/?#]*@", address):
        # It is not echoed, since it may hold a password.
        raise UsageError(
            "An address with a user name or password cannot be watched: watcher does not log in."
        )
    if not address.lower().startswith(_WEB):
        raise UsageError(f"{typed!r} is not a web address: it must start with http:// or https://.")
    try:
        usable = address.split("//", 1)[1][:1] not in "/\\" and _HOST.fullmatch(_split(address)[1])
    except UsageError:
        usable = False
    # A parser takes 5 for 0.0.0.5, and 19.99 for 19.0.0.99.
    is_number = re.fullmatch(r"\d+(\.\d+){0,2}", typed.strip())
    if not usable or is_number or re.search(r"[\x00-\x1f\x7f]", address):
        raise UsageError(f"{typed!r} is not a web address. Write one like https://example.com/page.")
    return address


def request_url(url: str) -> str:
    """The form that goes on the wire: an ASCII host, escapes where they are needed, no fragment."""
    scheme, host, port, path, query = _split(url)
    return f"{scheme}{host}{port}{path}" + ("" if query is None else f"?{query}")


@lru_cache(maxsize=8192)  # a site's menus repeat on each of its pages
def canonical(url: str) -> str:
    """One spelling for all the addresses of a page. It is for comparing: servers get `request_url`."""
    scheme, host, port, path, query = _split(url)
    path = _ESCAPE.sub(_one_escape, path)
    if _SESSION_IN_PATH.search(path):
        # What is left may be a dot segment, so it is parsed again.
        return canonical(f"{scheme}{host}{port}{without_session(path)}?{query or ''}")
    pairs = _ESCAPE.sub(_one_escape, query or "").replace("+", "%20").split("&")
    kept = [pair for pair in pairs if pair and not is_visitor_id(pair)]
    kept.sort(key=lambda pair: pair.partition("=")[0])  # the values of one name keep their order
    return f"{scheme}{_without_root(host)}{port}{path}" + ("?" + "&".join(kept) if kept else "")


def is_web(url: str) -> bool:
    return url.startswith(_WEB)


def host_of(url: str) -> str:
    """The host's name in lower-case ASCII, without the port or the brackets of an IPv6 address."""
    return _without_root(_split(url)[1]).strip("[]")


def origin_of(url: str) -> str:
    scheme, host, port, _, _ = _split(url)
    return f"{scheme}{host}{port}"


def resolve(base: str, href: str) -> str | None:
    """Where a link leads, as a browser reads it. None for `javascript:`, `mailto:` and the like.

    Without a base, as in a page that was read from a file, a relative link stays as it is.
    """
    try:
        url = ada_url.join_url(base, href) if base else ada_url.normalize_url(href)
    except ValueError:
        return None if base or _SCHEME.match(href) else "".join(filter(str.isprintable, href.strip()))
    return url if url.startswith((*_WEB, "ftp://")) else None


def join(base: str, href: str) -> str | None:
    """What to request for a link: its wire form. None unless it is on the web."""
    url = (resolve(base, href) or "").partition("#")[0]
    if not url.startswith(_WEB):
        return None
    return request_url(url) if "@" in url else url


def with_query_in(codec: str, href: str) -> str:
    """A browser writes a link's query in the encoding of its page, and the rest in UTF-8."""
    if codec == "utf-8" or href.isascii():
        return href
    path, mark, query = href.partition("#")[0].partition("?")
    characters = (
        each if each.isascii() else quote(each.encode(codec, "xmlcharrefreplace"), safe="") for each in query
    )
    return path + mark + "".join(characters)


def is_visitor_id(pair: str) -> bool:
    """Whether a query's `name=value` is a session or tracking id, which says nothing of the page."""
    return bool(_TRACKING.match(pair) or _SESSION_PARAMETER.match(pair))


def without_session(path: str) -> str:
    return _SESSION_IN_PATH.sub("", path)


@lru_cache(maxsize=1024)
def _split(url: str) -> tuple[str, str, str, str, str | None]:
    """Scheme, host, port, path and query, as the WHATWG URL Standard reads them."""
    try:
        parts = _PARTS.fullmatch(ada_url.normalize_url(url).partition("#")[0])
    except ValueError:
        parts = None
    if parts is None:
        raise UsageError(f"{url!r} is not a web address.")
    return parts[1], parts[3], parts[4] or "", parts[5], parts[6]


def _without_root(host: str) -> str:
    return host[:-1] if host.endswith(".") and host[-2:-1] not in ("", ".") else host


def _one_escape(match: re.Match[str]) -> str:
    character = chr(int(match[1], 16)) if match[1] else match[0]
    return character if character in _UNRESERVED else f"%{ord(character):02X}"


def is_private(address: str, public_networks: Sequence[str] = ()) -> bool:
    """Whether an IP address is anything but one host of the public internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # an IPv4 address inside it is where the packets end up
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    if any(ip in ip_network(network) for network in public_networks):
        return False
    return not ip.is_global or ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False)


def canonical_url(url: str) -> str:
    """As `canonical`, but file:, s3: and the like stay as they are."""
    try:
        return canonical(url)
    except UsageError:
        return url
