"""Which of a page's links lead to documents, and their addresses without signatures."""

from __future__ import annotations

import re
from urllib.parse import unquote

from lxml.etree import _Element as Element

from watcher.urls import is_visitor_id, resolve, without_session

_ENDINGS = (
    "pdf|docx?|xlsx?|xlsm|pptx?|ppsx?|od[tsp]|rtf|csv|tsv|epub|zip|rar|7z|gz|tgz|bz2|xz|zst|tar|"
    "exe|msi|dmg|pkg|deb|rpm|apk|iso"
)
_FILE = re.compile(rf"\.(?i:{_ENDINGS})(?=$|[?#&;]|/[^/]*$)")
_DOWNLOADER = re.compile(r"(?:download|attachment|get_?file|get_?doc)[\w./]{0,20}\?")  # for lower case
_NAMES_FORMAT = re.compile(r"[(\[]\s*(?:PDF|DOCX?|XLSX?|ZIP)\b|\.(?:pdf|docx?|xlsx?|zip)$", re.IGNORECASE)
_VIEWER = re.compile(
    r"//(?:(?:docs|drive)\.google\.com/(?!forms)|(?:\w+\.)?(?:issuu|scribd|calameo|yumpu)\.com/|onedrive\.live\.)"
)
_SHARES_PAGE = re.compile(r"share|login|signin|/intent/", re.IGNORECASE)
_TOKEN_NAME = re.compile(
    r"(?:x-amz-|x-goog-|_ga|__).*|.*(?:token|signature|nonce|sess(?:ion)?_?(?:id|key)?|expires?)"
    r"|sig|sid|csrf|xsrf|hmac|auth|auth_key|policy|key-pair-id|awsaccesskeyid|googleaccessid|credential"
    r"|exp|expiry|s[etpvr]|spr|sk[a-z]{1,3}|_|ts|timestamp|cb|(?:no)?cache\w*|bust\w*|rand(?:om)?|rnd"
    r"|refresh|hdnts|verify|chash",
    re.IGNORECASE,
)
_TOKEN_BESIDE_FILE = re.compile(r"v|ver|t|e|h|s|time|hash|md5|key|sfvrsn|etag|mtime", re.IGNORECASE)
_IDENTIFYING_NAME = re.compile(r".*(?:id|file|name|path|doc|document|no|nr|number)", re.IGNORECASE)
_TOKEN_VALUE = re.compile(r"\d{9,}(?:\.\d+)?|(?=.*\d)(?=.*[A-Za-z])(?:[0-9a-fA-F-]{8,}|[\w+/=~-]{16,})")


def base_of(root: Element, url: str) -> str:
    """The address that a page's links are relative to: that of its `<base>`, or else its own."""
    base = next(filter(None, (each.get("href") for each in root.iter("base"))), None)
    return (base and resolve(url, base)) or url


def leads_to_document(href: str, words: str) -> bool:
    if href[-1] == "/" and "?" not in href and ")" not in words:  # the usual link, which needs no search
        return False
    if file := _FILE.search(href):
        before = href[: file.start()]
        if "?" in before:
            return not _SHARES_PAGE.search(before.partition("?")[0])
        return "#" not in before and not ("//" in before[:8] and before.count("/") == 2)  # a host in .zip
    if "?" in href and _DOWNLOADER.search(href.lower()):
        return True
    return ("(" in words or "[" in words or "." in words[-5:]) and bool(_NAMES_FORMAT.search(words[-60:]))


def shows_document(source: str) -> bool:
    """Whether a frame with this address holds a file, or a viewer of one."""
    return leads_to_document(source, "") or bool(_VIEWER.search(source))


def without_tokens(address: str) -> str:
    """The address without signatures, sessions and cache busters, but with what tells files apart."""
    path, _, query = address.partition("#")[0].partition("?")
    path = without_session(path)
    names_file = bool(_FILE.search(f"/{path.split('/', 3)[-1]}?{query}"))
    kept = sorted(pair for pair in query.split("&") if pair and not _is_token(pair, names_file))
    return f"{path}?{'&'.join(kept)}" if kept else path


def _is_token(pair: str, names_file: bool) -> bool:
    name, equals, value = unquote(pair).partition("=")
    if _FILE.search(value or name):
        return False
    if is_visitor_id(pair) or _TOKEN_NAME.fullmatch(name):
        return True
    if not names_file:  # any other parameter may be all that says which file it is
        return name in ("t", "time", "v") and value.isdigit() and len(value) >= 9
    if not equals:
        return name.isdigit() or bool(_TOKEN_VALUE.fullmatch(name))
    if _IDENTIFYING_NAME.fullmatch(name):
        return False
    return bool(_TOKEN_BESIDE_FILE.fullmatch(name) or _TOKEN_VALUE.fullmatch(value))
