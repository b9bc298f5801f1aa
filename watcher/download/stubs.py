"""Pages that only stand before another: a refresh, a redirect by script, or a frame with the content."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml.etree import _Element as Element
from scrapy.http import Response

from watcher.documents.frames import content_frames, is_fallback, source_of
from watcher.documents.html.addresses import base_of, shows_document
from watcher.documents.html.parse import parse
from watcher.documents.regions import in_boilerplate
from watcher.download.decompression import compressions, decompressed
from watcher.download.hop import Refusal
from watcher.download.replies import header
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.pages import Check, is_site
from watcher.model.watch import Limits, Watch
from watcher.reading import same_bytes
from watcher.urls import join

_SMALL, _LARGEST = 65_536, 524_288  # bytes. A larger page is searched only for a refresh, which is quick.
# Characters outside the menus and headings: a notice that the page has moved, and a line above a frame
_NOTICE, _LINE = 400, 80
_AT_ONCE, _SLOWEST = 5, 120  # seconds; a later refresh is a session's timeout
_REFRESH_TAG = re.compile(rb"""(?i)http-equiv\s*=\s*["']?refresh""")
_MOVE = re.compile(rb"location(?:\.href|\.replace|\.assign)? *[=(]")  # for lower case, which is quicker
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*[\s;,]+(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_COMMENT = re.compile(r"(?<![:\"'`])//.*|/\*(?s:.*?)\*/")
_CONDITION = re.compile(r"\b(?:if|switch|catch|while)\b|click|submit|change|&&|\|\||\s\?|function\s+\w")
_LEAVES = re.compile(
    r"""\blocation(?:(?:\.href)? *= *|\.(?:replace|assign)\( *)(?:\\?["'`]([^"'`]+?)\\?["'`]|(\w+))"""
)
_MAIN_FRAME = re.compile("main|content|body", re.IGNORECASE)
_NO_PROSE = frozenset({"script", "style", "title", "noframes", "iframe", "h1", "h2", "h3", "h4"})


def stub_target(response: Response, check: Check, *, has_cookies: bool) -> str | None:
    """The address at which a visitor ends up, if it is another, or the same with a cookie that it sets."""
    if response.status != 200 or (root := _tree_if_suspect(response, check)) is None:
        return None
    prose = _own_prose(root)
    delay, target = _redirect_of(root, prose, header(response, "Refresh"), check.watch)
    if not target or not (url := join(base_of(root, response.url), target.strip())):
        return None
    # A status board reloads itself, often with a time stamp in its query.
    here, there = (re.split("[?#]" if delay else "#", address)[0] for address in (response.url, url))
    tries_cookie = "Set-Cookie" in response.headers and not has_cookies and len(prose) <= _LINE
    return url if here != there or tries_cookie else None


def _tree_if_suspect(response: Response, check: Check) -> Element | None:
    """The tree of a reply that may be a stub. This runs for every reply."""
    kind, has_header = header(response, "Content-Type"), "Refresh" in response.headers
    is_html = not kind or "html" in kind.lower() or (has_header and kind.startswith("text/"))
    largest = _SMALL if compressions(response) and not has_header else _LARGEST
    if not is_html or len(response.body) > largest:
        return None
    with suppress(Refusal, PageError):
        body = decompressed(response, _LARGEST if has_header else 4 * _SMALL).body
        # Bytes that were stored led nowhere, unless a header now makes them do so.
        headers_matter = has_header or ("Set-Cookie" in response.headers and len(body) <= _SMALL)
        if not headers_matter and same_bytes(check.watch, check.page, Snapshot(response.url, body, kind)):
            return None
        if has_header or _has_refresh(body) or (len(body) <= _SMALL and _may_redirect(body.lower())):
            return parse(Snapshot(response.url, body.strip() or b"<p>", kind), check.watch, Limits())
    return None


def _may_redirect(markup: bytes) -> bool:
    return b"<iframe" in markup or b"<frame" in markup or _MOVE.search(markup) is not None


def _has_refresh(body: bytes) -> bool:
    for word in (b"efresh", b"EFRESH"):
        place = 0
        while (place := body.find(word, place + 1)) >= 0:
            if _REFRESH_TAG.search(body, max(0, place - 30), place + 6):
                return True
    return False


def _redirect_of(root: Element, prose: str, refresh: str | None, watch: Watch) -> tuple[int, str | None]:
    """After how many seconds it is taken, and where it leads."""
    metas = (each for each in root.iter("meta") if each.get("http-equiv", "").lower() == "refresh")
    refreshes = [(refresh or "", False), *((each.get("content", ""), is_fallback(each)) for each in metas)]
    # A figure, such as an hour or a price, is something to watch.
    is_notice, is_bare = len(prose) <= _NOTICE, len(prose) <= _LINE and not any(map(str.isdigit, prose))
    for content, in_noscript in refreshes:
        if found := _REFRESH.match(content):
            is_soon = int(found[1]) <= (_SLOWEST if is_notice else _AT_ONCE)
            if is_soon and not (in_noscript and (watch.render or not is_bare)):
                return int(found[1]), found[2]
    if not is_notice or watch.render:  # a browser runs the scripts
        return 0, None
    if target := next(_script_targets(root), None):
        return 0, target
    # A selector is for the page that was named, and a site's host is that of its seed.
    return 0, _content_frame(root) if is_bare and not (watch.select or is_site(watch)) else None


def _script_targets(root: Element) -> Iterator[str]:
    """Where the scripts lead that leave the page under no condition."""
    handlers = (each.get("onload", "") for each in root.iter("body"))
    for script in (*(each.text or "" for each in root.iter("script")), *handlers):
        code = _COMMENT.sub("", script[:2000])
        if (found := _LEAVES.search(code)) and not _CONDITION.search(code):
            named = found[2] and re.search(rf"""\b{found[2]} *= *["'`]([^"'`]+)""", code)
            if target := named[1] if named else found[1]:
                yield target.replace("\\/", "/")


def _content_frame(root: Element) -> str | None:
    # A document is named by its frame's page, where its replacement is an edit.
    frames = [each for each in content_frames(root) if not shows_document(source_of(each))]
    if len(frames) > 1:
        frames = [each for each in frames if _MAIN_FRAME.search(f"{each.get('name')} {each.get('id')}")]
    return source_of(frames[0]) if len(frames) == 1 else None


def _own_prose(root: Element) -> str:
    """The text outside menus and headings, read only until it is longer than a notice."""
    prose = ""
    for element in root.iter("*"):
        texts = [text.strip() for text in (element.text, *(child.tail for child in element)) if text]
        if any(texts) and element.tag not in _NO_PROSE and not in_boilerplate(element):
            prose += "".join(texts)
        if len(prose) > _NOTICE:
            break
    return prose
