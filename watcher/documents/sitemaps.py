"""Documents that list a site's pages: sitemaps and their indexes, lists in plain text, RSS and Atom."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from lxml import etree

from watcher.documents import compression
from watcher.documents.decode import decode
from watcher.documents.formats.archives import gunzip
from watcher.documents.formats.feeds import read_feed
from watcher.documents.formats.sizes import check_count
from watcher.documents.formats.xmls import PARSER_OPTIONS, local_name, syntax_error
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

_ROOT = re.compile(r"<(?:[\w.-]+:)?(?:urlset|sitemapindex)[\s>/]")
# Many sitemaps leave the & of a query bare. Escaping it also turns every declared entity into plain text.
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_TEXT_LINE = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE | re.IGNORECASE)
_BEFORE_XML = "\xef\xbb\xbf \t\r\n"
_HEAD = 4096
_CHUNK = 65536
_LAST_TIME_ZONE = 36 * 3600.0  # from the start of a day in UTC until it has ended everywhere


class Listed(NamedTuple):
    address: str
    modified_at: float | None = None  # for a bare date, the latest that it can mean
    is_sitemap: bool = False
    title: str = ""


def is_sitemap(body: bytes) -> bool:
    head = body[:_HEAD]
    if sniff(head, None) == "gzip":
        try:
            head = compression.gunzip(body, _HEAD)
        except compression.DAMAGE:
            return False
    text = head.decode("latin-1")
    return text.lstrip(_BEFORE_XML).startswith("<") and bool(_ROOT.search(text))


def read_sitemap(snapshot: Snapshot, limits: Limits) -> list[Listed]:
    body = snapshot.body
    if sniff(body, None) == "gzip":
        body = gunzip(body, limits)
    # Servers call these files anything, and the protocol fixes their encoding.
    format, text = sniff(body, None), decode(body, None)
    if format == "feed":
        _, entries = read_feed(text, snapshot.url, Watch(snapshot.url), limits)
        return [Listed(entry.link, title=entry.text) for entry in entries if entry.link]
    if format == "xml" and _ROOT.search(text, 0, _HEAD):
        check_count(text.count("<") - text.count("</"), "elements", limits)
        return list(_xml_entries(text, limits))
    if format in ("text", "csv"):
        check_count(text.count("\n"), "lines", limits)
        if addresses := _TEXT_LINE.findall(text):
            return [Listed(address) for address in addresses]
    raise PageError("it is neither a sitemap nor a feed")


def _xml_entries(text: str, limits: Limits) -> Iterator[Listed]:
    data = _AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text.lstrip()).encode()
    parser = etree.XMLPullParser(["end"], tag=["{*}url", "{*}sitemap"], **PARSER_OPTIONS)
    try:
        for start in range(0, len(data), _CHUNK):
            parser.feed(data[start : start + _CHUNK])
            for _, entry in parser.read_events():
                # Only its children: the `loc` of a picture or a video lies deeper.
                values = {local_name(child.tag): (child.text or "").strip() for child in entry}
                if address := values.get("loc"):
                    yield Listed(
                        address, _time(values.get("lastmod", "")), local_name(entry.tag) == "sitemap"
                    )
                entry.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise syntax_error(error, limits) from None


def _time(lastmod: str) -> float | None:
    try:
        moment = datetime.fromisoformat(lastmod)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if ":" in lastmod else seconds + _LAST_TIME_ZONE
