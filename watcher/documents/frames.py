"""The frames of a page that may hold content, as against adverts, videos and trackers."""

import re

from lxml.etree import _Element as Element

from watcher.documents.html.hidden import hides
from watcher.documents.regions import in_boilerplate
from watcher.model.content import Version
from watcher.urls import join

_NO_CONTENT = re.compile(
    r"youtu|vimeo|video|player|\bmaps?\b|captcha|challenge|doubleclick|tagmanager|about:", re.IGNORECASE
)


def frames_of(version: Version) -> tuple[str, ...]:
    frames = [] if version.tree is None else content_frames(version.tree)
    return tuple(dict.fromkeys(filter(None, (join(version.url, source_of(each)) for each in frames))))


def content_frames(root: Element) -> list[Element]:
    return [each for each in root.iter("frame", "iframe") if _may_hold_content(each)]


def source_of(frame: Element) -> str:
    """A frame's address. One that loads lazily has it in `data-src`."""
    return (frame.get("data-src") or frame.get("src") or frame.get("data") or "").strip()


def is_fallback(element: Element) -> bool:
    """Whether an element is inside `<noscript>`."""
    return next(element.iterancestors("noscript"), None) is not None


def _may_hold_content(frame: Element) -> bool:
    is_tiny = {frame.get("width"), frame.get("height")} & {"0", "1"}
    is_unseen = is_tiny or "hidden" in frame.attrib or hides(frame.get("style", ""))
    is_other = _NO_CONTENT.search(source_of(frame) or "about:")
    return not (is_unseen or is_other or is_fallback(frame) or in_boilerplate(frame))
