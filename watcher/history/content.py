"""The main content of a stored version, as blocks or as Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from lxml.etree import _Element as Element

from watcher.config.settings import Settings
from watcher.documents.article import read_article
from watcher.documents.classifier.model import load_model
from watcher.documents.decode import decode
from watcher.documents.markdown import as_markdown, fenced
from watcher.documents.regions import AROUND, regions_of
from watcher.documents.sniff import sniff
from watcher.model.content import Block, Snapshot, Version
from watcher.model.watch import Watch
from watcher.reading import sees_whole_page

_BOILERPLATE = AROUND | {"dialog", "control", "form"}
_ALSO_IN_MAIN = {"banner", "header", "aside"}  # there they hold the headline, warnings and footnotes
_NAMED_BY_TOPIC = {"dt", "h1", "h2", "h3", "h4", "h5", "h6"}  # their ids are made of their words


def main_markdown(
    version: Version, snapshot: Snapshot | None, watch: Watch, settings: Settings
) -> tuple[str | None, str]:
    """A version's title, and its main content as Markdown."""
    is_source = version.format in ("text", "json", "xml") and sees_whole_page(watch)
    if is_source and snapshot and sniff(snapshot.body, snapshot.content_type) not in ("gzip", "zip"):
        lines = decode(snapshot.body, snapshot.content_type, watch.encoding).splitlines()
        return version.title, fenced("\n".join(lines), version.format)
    title, blocks = main_content(version, watch, settings)
    return title, as_markdown(version, blocks, title)


def main_content(version: Version, watch: Watch, settings: Settings) -> tuple[str | None, Sequence[Block]]:
    """A version's title and main blocks. With `select`, all its blocks are content."""
    if version.tree is None or watch.select:
        return version.title, version.blocks
    article = read_article(version, load_model(settings.model))
    return article.title, _widened(version.blocks, article.blocks)


def _widened(blocks: Sequence[Block], chosen: Sequence[Block]) -> list[Block]:
    """The chosen blocks, those between them, and the rest of their `main`, without boilerplate.

    The classifier picks prose, and skips lists of links, short lines and parts of listings. In a copy
    that is searched, missing those is worse than a stray line.
    """
    ids = set(map(id, chosen))
    places = [place for place, block in enumerate(blocks) if id(block) in ids]
    holders: set[Element] = set()  # whatever their names say, they hold content
    for element in (block.element for block in chosen):
        while element is not None and element not in holders:
            holders.add(element)
            element = element.getparent()

    @cache
    def regions(element: Element | None) -> frozenset[str]:
        if element is None:
            return frozenset()
        own = regions_of(element)
        if element in holders or element.tag in _NAMED_BY_TOPIC:
            own -= _BOILERPLATE
        return regions(element.getparent()) | own

    def is_content(place: int, block: Block) -> bool:
        named = regions(block.element)
        if "main" in named:
            return named.isdisjoint(_BOILERPLATE - _ALSO_IN_MAIN)
        return (not places or places[0] < place < places[-1]) and named.isdisjoint(_BOILERPLATE)

    return [block for place, block in enumerate(blocks) if id(block) in ids or is_content(place, block)]
