"""Who wrote a page and when: from what it declares, and from the blocks that the classifier points at."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from lxml.etree import _Element as Element

from watcher.documents.dates import find_date
from watcher.documents.offers import markup
from watcher.documents.text import normalise
from watcher.model.content import Block

_WORKS = re.compile(r"article|posting|report|recipe|question|review|howto|webpage")
_AUTHOR_METAS = ("author", "article:author", "citation_author", "dc.creator", "parsely-author", "byl")
_DATE_METAS = (
    *("article:published_time", "citation_publication_date", "citation_date", "dc.date.issued"),
    *("dcterms.created", "parsely-pub-date", "pubdate", "publishdate", "publish_date", "dc.date", "date"),
)
_BY = re.compile(
    r"(?:^|\s)(?i:(?:(?:written|posted|by|von|par|por|door|di|av|af)\s+)+|"
    r"(?:author|autor(?:in)?|auteur|yazar|text|автор|作者|记者|نویسنده)\s*[:：]\s*)(?=\w)"
)
_AFTER_NAME = re.compile(r"\s*(?:[|·•/(\d]|\s[-–—]\s|\s(?i:on|am|le|el|in|updated|published|last)\b).*")
_NOT_A_NAME = re.compile(r"https?:|www\.|@|^\W*$|^#")
_NAMES_AUTHOR = re.compile(r"author|byline|autor|username", re.IGNORECASE)


class Byline:
    def __init__(self, root: Element, url: str, info: Sequence[Block]) -> None:
        """`info` holds the blocks that may be about the article, the likeliest first."""
        self._root, self._url, self._info = root, url, info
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

    def title(self) -> str | None:
        titles = (*(markup.text(work, "headline") for work in self._works), self._metas.get("og:title"))
        return next((normalise(html.unescape(title)) for title in titles if title), None)

    def author(self) -> str | None:
        return next(filter(None, self._authors()), None)

    def date(self) -> str | None:
        month_first = self._root.get("lang", "").lower() in ("en", "en-us")
        return next(filter(None, (find_date(text, month_first=month_first) for text in self._dates())), None)

    def _authors(self) -> Iterator[str | None]:
        for work in self._works:
            names = (self._declared_name(author) for author in markup.values(work, "author"))
            yield "; ".join(dict.fromkeys(filter(None, names)))
        for block in self._info:
            if (by := _BY.search(block.text)) and not block.text[by.end()].islower():
                yield _name(_without_date(block.text[by.end() :]))
        yield from (_name(self._metas.get(name, "")) for name in _AUTHOR_METAS)
        for block in self._info:
            for element in _surroundings(block):
                marks = " ".join(element.get(name, "") for name in ("class", "rel", "itemprop", "href"))
                text = normalise("".join(element.itertext()))
                if _NAMES_AUTHOR.search(marks) and (name := _name(_without_date(text))):
                    yield name

    def _declared_name(self, author: object) -> str | None:
        if isinstance(author, dict):
            author = markup.text(self._named.get(markup.text(author, "@id") or "", author), "name")
        return _name(author) if isinstance(author, str) else None

    def _dates(self) -> Iterator[str]:
        yield from (markup.text(work, "datepublished", "datecreated") or "" for work in self._works)
        yield from (self._metas.get(name, "") for name in _DATE_METAS)
        for block in self._info:
            yield from (each.get("datetime", "") for each in _surroundings(block) if each.tag == "time")
            yield block.text[:200]
        yield self._url.partition("://")[2].partition("?")[0]


def _surroundings(block: Block) -> list[Element]:
    """The elements inside a block, innermost first, and then those just around it."""
    if block.element is None:
        return []
    return [*list(block.element.iter())[:30][::-1], *list(block.element.iterancestors())[:1]]


def _without_date(text: str) -> str:
    name = _AFTER_NAME.sub("", text)
    if find_date(text) and not find_date(text[len(name) :]):  # the cut fell after the month's name
        name = name.rpartition(" ")[0]
    return name


def _name(text: str) -> str | None:
    name = normalise(html.unescape(text))
    if by := _BY.match(name):
        name = name[by.end() :]
    name = name.strip(" ,:;-–—")
    return name if len(name) <= 80 and len(name.split()) <= 8 and not _NOT_A_NAME.search(name) else None
