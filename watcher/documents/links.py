"""The links of an HTML page that a crawler may follow, as they are written."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from lxml.etree import _Element as Element

_ADDRESS = {"a": "href", "area": "href", "link": "href", "frame": "src", "iframe": "src"}
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_LINK_RELATIONS = frozenset({"next", "prev", "previous"})
_REFRESH = re.compile(r"\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
# These directives take a value after a colon, where the others' colon follows a crawler's name.
_WITH_VALUE = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


class Hyperlink(NamedTuple):
    href: str  # without its fragment
    element: Element

    @property
    def words(self) -> str:
        """What the link says to a reader, or to a screen reader."""
        element = self.element
        text = "".join(element.itertext()) if len(element) else element.text or ""
        if not text or text.isspace():
            pictures = (picture.get("alt") for picture in element.iter("img"))
            text = element.get("aria-label") or element.get("title") or next(pictures, None) or ""
        return " ".join(text.split())


@dataclass(frozen=True, slots=True)
class Links:
    base: str | None = None  # what the page's links are relative to, if not its own address
    links: tuple[Hyperlink, ...] = ()
    feeds: tuple[str, ...] = ()
    language: str | None = None  # as the page declares it
    nofollow: bool = False  # the whole page asks that its links be left alone
    canonical: str | None = None  # the address that the page gives as its own


def read_links(root: Element, robots_tag: str | None = None, agent: str = "watcher") -> Links:
    base, canonical, links, feeds = None, None, [], []
    language = root.get("lang") or root.get("xml:lang")
    nofollow = says_nofollow(robots_tag, agent)
    for element in root.iter("base", "meta", *_ADDRESS):
        tag = str(element.tag)
        if tag == "base":
            base = base or element.get("href")
        elif tag == "meta":
            name = (element.get("name") or element.get("http-equiv") or "").strip().lower()
            content = element.get("content", "")
            if name in ("robots", "x-robots-tag", agent.lower()):
                nofollow = nofollow or says_nofollow(content, agent)
            elif name == "content-language" and "," not in content:
                language = language or content
            elif name == "refresh" and (target := _REFRESH.match(content)):
                links.append(Hyperlink(target[1].partition("#")[0].strip(), element))
        elif href := element.get(_ADDRESS[tag], "").partition("#")[0].strip():
            related = relations(element)
            if "nofollow" in related:
                continue
            if tag != "link" or _LINK_RELATIONS.intersection(related):
                links.append(Hyperlink(href, element))
            elif "alternate" in related and element.get("type", "").strip().lower().startswith(_FEED_TYPES):
                feeds.append(href)
            elif "canonical" in related:
                canonical = canonical or href
    if nofollow:
        links, feeds = [], []
    language = language.strip().lower().replace("_", "-") if language else None
    return Links(base, tuple(links), tuple(feeds), language or None, nofollow, canonical)


def relations(element: Element) -> list[str]:
    rel = element.get("rel")
    return rel.lower().replace(",", " ").split() if rel else []


def says_nofollow(directives: str | None, agent: str) -> bool:
    """Read a robots meta tag, or X-Robots-Tag headers a line each. `otherbot: nofollow` is not for us."""
    for line in (directives or "").lower().split("\n"):
        for_us = True
        for part in re.split("[,;]", line):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and (name in _WITH_VALUE or " " in name):
                continue
            if colon:
                for_us = name in (agent.lower(), "*", "robots")
            if for_us and {"nofollow", "none"}.intersection((rest if colon else name).split()):
                return True
    return False
