"""Pages that only stand before another: a refresh, a redirect by script, or a frame with the content."""

import re

from lxml.etree import _Element as Element
from scrapy.http import Response

from watcher.documents.frames import content_frames, is_fallback
from watcher.documents.html.addresses import shows_document
from watcher.documents.html.parse import parse
from watcher.documents.links import in_chrome
from watcher.download.decompression import decompressed
from watcher.download.hop import Refusal
from watcher.download.replies import header
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.pages import is_site
from watcher.model.watch import Limits, Watch
from watcher.urls import join

_LARGEST = 65_536  # bytes; every smaller page is searched, on the event loop
_MOST_TEXT = 200  # characters outside the menus; a page with more has something of its own to say
_AT_ONCE, _SLOWEST = 5, 30  # seconds; a later refresh is a session's timeout
_CUE = re.compile(rb"(?i)http-equiv=.?refresh|location(?:\.href|\.replace|\.assign)? *[=(]|<i?frame")
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
# One statement, at most in a timer or a load handler, and under no condition
_SCRIPT = re.compile(
    r"(?:(?:window\.)?(?:setTimeout\(|onload *= *)(?:function *\(\)|\(\) *=>)\s*\{?\s*)?"
    r"(?:(?:window|document|top|self)\.)*location(?:(?:\.href)? *= *|\.(?:replace|assign)\( *)"
    r"""["']([^"']+)["'][\s\d,;)}]*"""
)
_MAIN_FRAME = re.compile("main|content|body", re.IGNORECASE)


def stub_target(response: Response, watch: Watch) -> str | None:
    """The address at which a visitor ends up, if it is another."""
    kind = header(response, "Content-Type")
    if response.status != 200 or len(response.body) > _LARGEST or "html" not in (kind or "html").lower():
        return None
    try:
        body, refresh = decompressed(response, _LARGEST).body, header(response, "Refresh")
        if not (refresh or _CUE.search(body)):
            return None
        root = parse(Snapshot(response.url, body.strip() or b"<p>", kind), watch, Limits())
    except (Refusal, PageError):
        return None
    base = (
        next((join(response.url, each.get("href", "")) for each in root.iter("base")), None) or response.url
    )
    delay, target = _way_on(root, refresh, watch)
    if not target or not (url := join(base, target.strip())):
        return None
    # A status board reloads itself, often with a time stamp in its query.
    here, there = (re.split("[?#]" if delay else "#", address)[0] for address in (response.url, url))
    return None if here == there else url


def _way_on(root: Element, refresh: str | None, watch: Watch) -> tuple[int, str | None]:
    """After how many seconds it is taken, and where it leads."""
    metas = (each for each in root.iter("meta") if each.get("http-equiv", "").lower() == "refresh")
    refreshes = [(refresh or "", False), *((each.get("content", ""), is_fallback(each)) for each in metas)]
    is_bare = _own_text(root) <= _MOST_TEXT
    for content, in_noscript in refreshes:
        if found := _REFRESH.match(content):
            delay = int(found[1])
            if (
                (is_bare and not watch.render)
                if in_noscript
                else delay <= (_SLOWEST if is_bare else _AT_ONCE)
            ):
                return delay, found[2]
    if not is_bare or watch.render:  # a browser runs the scripts
        return 0, None
    scripts = (_SCRIPT.fullmatch((each.text or "").strip()) for each in root.iter("script"))
    if found := next(filter(None, scripts), None):
        return 1, found[1].replace("\\/", "/")
    # A selector is for the page that was named, and a site's host is that of its seed.
    return 0, None if watch.select or is_site(watch) else _content_frame(root)


def _content_frame(root: Element) -> str | None:
    # A document is named by its frame's page, where its replacement is an edit.
    frames = [each for each in content_frames(root) if not shows_document(each.get("src", ""))]
    if len(frames) > 1:
        frames = [each for each in frames if _MAIN_FRAME.search(f"{each.get('name')} {each.get('id')}")]
    return frames[0].get("src") if len(frames) == 1 else None


def _own_text(root: Element) -> int:
    size = 0
    for element in root.iter("*"):
        texts = [element.text, *(child.tail for child in element)]
        if element.tag not in ("script", "style", "title", "noframes", "iframe"):
            size += sum(
                len(text.strip()) for text in texts if text and text.strip() and not in_chrome(element)
            )
        if size > _MOST_TEXT:
            break
    return size
