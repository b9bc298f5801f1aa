"""Who wrote a page and when: from what it declares, and from the blocks that the classifier points at."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from lxml import etree
from lxml.etree import _Element as Element

from watcher.documents.authors import as_name, bare_name, name_after_by
from watcher.documents.dates import find_date
from watcher.documents.html import structured as markup
from watcher.documents.text import normalise
from watcher.model.content import Block

_WORKS = re.compile(r"article|posting|report|recipe|question|review|howto|webpage")
_AUTHOR_METAS = ("author", "article:author", "citation_author", "dc.creator", "parsely-author", "byl")
_DATE_METAS = (
    *("article:published_time", "citation_publication_date", "citation_date", "dc.date.issued"),
    *("dcterms.created", "parsely-pub-date", "pubdate", "publishdate", "publish_date", "dc.date", "date"),
)
_NAMES_AUTHOR = re.compile(r"author|byline|autor|username", re.IGNORECASE)
_TITLE_BREAK = re.compile(r"\s[-–—|·•»:]+\s|\s?[|｜]\s?")
_OWN = "[not(ancestor::aside or ancestor::nav or ancestor::*[contains(@id, 'comment')])]"
_MARKED_AUTHORS = etree.XPath(
    f"//*[@rel='author' or contains(@class, 'author-name') or contains(@class, 'author__name')]{_OWN}"
)
_MARKED_DATES = etree.XPath(f"//*[self::time or @itemprop='datePublished']{_OWN}")


class Byline:
    def __init__(self, root: Element, url: str, info: Sequence[tuple[Block, bool]]) -> None:
        """`info` holds the blocks that may be about the article, the likeliest first, and which are sure."""
        self._root, self._url = root, url
        self._info = [block for block, _ in info]
        self._sure_info = [block for block, is_sure in info if is_sure]
        self._metas = markup.meta_tags(root)
        walked = list(markup.walk(markup.nodes(root)))
        self._named = {
            name: node for node, _ in walked if "name" in node and (name := markup.text(node, "@id"))
        }
        works = [
            node
            for node, path in walked
            if {"@graph", "mainentity"}.issuperset(path) and any(map(_WORKS.search, markup.types(node)))
        ]
        self._works = sorted(works, key=lambda node: "webpage" in markup.types(node))
        publishers = (node for node, _ in walked if {"organization", "website"} & set(markup.types(node)))
        names = (self._metas.get("og:site_name"), *(markup.text(node, "name") for node in publishers))
        self._site_names = {_plain(name).lower() for name in names if name}

    def title(self, headline: str | None, window_title: str | None) -> str | None:
        """The headline as it is shown, less its kicker; or else a declared title, less the site's name."""
        declared = [_plain(markup.text(work, "headline") or "") for work in self._works]
        declared += [_plain(self._metas.get("og:title", "")), window_title or ""]
        titles = [self._without_site(title, window_title or "") for title in declared if title]
        parts = _TITLE_BREAK.split(window_title or "")
        if not headline or (len(parts) > 1 and headline == parts[-1]):  # which may be the site's name
            if len(parts) > 1 and parts[0].lower() not in self._site_names and self._is_heading(parts[0]):
                return parts[0]
            if not headline or headline.lower() in self._site_names:
                return next(iter(titles), None)
        headline = headline.rstrip(" ¶\u200b")
        inside = [title for title in titles[:1] if 2 * len(title) > len(headline) and title in headline]
        return inside[0] if inside else headline

    def author(self) -> str | None:
        """The first author found. A person is preferred to the site, which many pages declare as theirs."""
        site = None
        for name in filter(None, self._authors()):
            if name.lower() not in self._site_names:
                return name
            site = site or name
        return site

    def date(self) -> str | None:
        declared = self._first_date(self._declared_dates())
        shown = self._first_date(block.text[:200] for block in self._info)
        if declared and shown and abs(date.fromisoformat(declared) - date.fromisoformat(shown)).days == 1:
            return shown  # a stamp in UTC can fall on another day than the writer's
        return declared or self._first_date(self._other_dates())

    def _is_heading(self, text: str) -> bool:
        return any(_text(each).lower() == text.lower() for each in self._root.iter("h1", "h2"))

    def _without_site(self, title: str, window_title: str) -> str:
        breaks = list(_TITLE_BREAK.finditer(title))
        if not breaks:
            return title
        page, site = title[: breaks[-1].start()], title[breaks[-1].end() :]
        is_site = site.lower() in self._site_names or (title == window_title and len(site) < len(page))
        return page if page and is_site else title

    def _authors(self) -> Iterator[str | None]:
        for work in self._works:
            names = (self._declared_name(author) for author in markup.values(work, "author"))
            yield "; ".join(dict.fromkeys(filter(None, names)))
        yield from (name_after_by(block.text) for block in self._info)
        yield from (as_name(self._metas.get(name, "")) for name in _AUTHOR_METAS)
        for block in self._info:
            for element in _surroundings(block):
                marks = " ".join(element.get(name, "") for name in ("class", "rel", "itemprop", "href"))
                if _NAMES_AUTHOR.search(marks):
                    yield bare_name(_text(element), is_marked=True)
        yield from (bare_name(_text(each), is_marked=True) for each in _MARKED_AUTHORS(self._root)[:3])
        yield from (bare_name(block.text) for block in self._sure_info)

    def _declared_name(self, author: object) -> str | None:
        if isinstance(author, dict):
            author = markup.text(self._named.get(markup.text(author, "@id") or "", author), "name")
        return as_name(author) if isinstance(author, str) else None

    def _first_date(self, texts: Iterable[str]) -> str | None:
        month_first = self._root.get("lang", "").lower() in ("en", "en-us")
        return next(filter(None, (find_date(text, month_first=month_first) for text in texts)), None)

    def _declared_dates(self) -> Iterator[str]:
        yield from (markup.text(work, "datepublished", "datecreated") or "" for work in self._works)
        yield from (self._metas.get(name, "") for name in _DATE_METAS)

    def _other_dates(self) -> Iterator[str]:
        for block in self._info:
            yield from (each.get("datetime", "") for each in _surroundings(block) if each.tag == "time")
            yield block.text[:200]
        for address in (self._url, self._metas.get("og:url", "")):
            yield address.partition("://")[2].partition("?")[0]
        for element in _MARKED_DATES(self._root)[:1]:
            yield element.get("datetime") or element.get("content") or _text(element)


def _surroundings(block: Block) -> list[Element]:
    """The elements inside a block, innermost first, and then those just around it."""
    if block.element is None:
        return []
    return [*list(block.element.iter())[:30][::-1], *list(block.element.iterancestors())[:1]]


def _text(element: Element) -> str:
    return normalise(" ".join(element.itertext())[:2000])[:200]


def _plain(declared: str) -> str:
    return normalise(html.unescape(declared))
