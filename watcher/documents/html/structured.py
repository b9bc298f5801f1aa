"""A page's structured data (JSON-LD, microdata and RDFa) as plain nested nodes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from html import unescape
from itertools import islice
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

Node = dict[str, Any]
ELEMENT = "@element"  # where a node of microdata or RDFa stands on the page

_ANNOTATED = etree.XPath("//*[@itemscope or @itemtype or @itemprop or @typeof or @property]")
_WRAPPING = re.compile(r"^[^{\[]*")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_OFFERS = re.compile(r'"offers"\s*:\s*')
_LINE_COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)
_VALUE_ATTRIBUTES = ("content", "href", "resource", "value")


def nodes(root: Element) -> list[Node]:
    """The outermost nodes. Names are short and in lower case: schema:priceCurrency is pricecurrency."""
    return [*_json_ld(root), *_annotated(root)]


def walk(tops: list[Node]) -> Iterator[tuple[Node, tuple[str, ...]]]:
    """Every node in page order, with the last few properties that led to it."""
    stack: list[tuple[Any, tuple[str, ...]]] = [(top, ()) for top in reversed(tops)]
    while stack:
        value, path = stack.pop()
        if isinstance(value, list):
            stack += [(item, path) for item in reversed(value)]
        elif isinstance(value, dict):
            yield value, path
            stack += [(child, (*path[-5:], name)) for name, child in reversed(value.items())]


def values(node: Node, name: str) -> list[Any]:
    value = node.get(name)
    items = value if isinstance(value, list) else [value]
    return [
        inner for item in items for inner in (item if isinstance(item, list) else [item]) if inner is not None
    ]


def text(node: Node, *names: str) -> str | None:
    """The first of these properties that has a text; a node stands for its name."""
    for value in (value for name in names for value in values(node, name)):
        if isinstance(value, dict):
            value = next((each for key in ("name", "@value", "@id") for each in values(value, key)), None)
        if isinstance(value, str | Decimal) and str(value).strip():
            return str(value).strip()
    return None


def types(node: Node) -> set[str]:
    return {
        short_name(name)
        for value in values(node, "@type")
        if isinstance(value, str)
        for name in value.split()
    }


def short_name(name: str) -> str:
    return re.split("[/:#]", name.strip().rstrip("/"))[-1].lower()


def meta_tags(root: Element) -> dict[str, str]:
    """Open Graph and the like. The first of each name counts."""
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        if (name := meta.get("property") or meta.get("name")) and (content := meta.get("content")):
            tags.setdefault(name.strip().lower(), content)
    return tags


def _json_ld(root: Element) -> Iterator[Node]:
    decoder = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal, strict=False, object_hook=_shortened)
    for script in root.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            continue
        source = _WRAPPING.sub("", (script.text or "").replace("<![CDATA[", ""), count=1)
        # Templates leave comments, trailing commas and escapes that JSON does not have.
        mended = _TRAILING_COMMA.sub("", _LINE_COMMENT.sub("", source)).replace("\\'", "'")
        # Where a description's quotes have broken the rest, the offers may still be whole.
        offers = _OFFERS.split(mended)
        for attempt in (source, mended, unescape(mended), *(offers[1:] if len(offers) == 2 else ())):
            try:
                data = decoder.raw_decode(attempt)[0]
            except (ValueError, ArithmeticError, RecursionError):
                continue
            yield from (
                item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)
            )
            break


def _shortened(node: Node) -> Node:
    return {short_name(name): value for name, value in node.items() if name != ELEMENT}


def _annotated(root: Element) -> list[Node]:
    """Microdata and RDFa differ only in their attributes' names."""
    loose: Node = {"@type": "loose"}  # properties outside any scope
    tops: list[Node] = []
    scopes: dict[Element, Node] = {}
    for element in _ANNOTATED(root):
        names = element.get("itemprop") or element.get("property") or ""
        kind = element.get("itemtype") or element.get("typeof")
        parent = next((scopes[each] for each in element.iterancestors() if each in scopes), None)
        value: Node | str
        if kind is not None or element.get("itemscope") is not None:
            value = scopes[element] = {"@type": kind, ELEMENT: element}
            if not names:  # RDFa links a node by `rel`, on itself or on what holds it
                holders = (element, *islice(element.iterancestors(), 1))
                names = next(filter(None, (holder.get("rel") for holder in holders)), "")
            if not names or parent is None:
                tops.append(value)
                continue
        elif names.startswith(("og:", "product:", "fb:", "twitter:")):
            continue
        else:
            given = (element.get(attribute) for attribute in _VALUE_ATTRIBUTES)
            is_name = short_name(names) == "name" and not element.get("content")
            value = (not is_name and next(filter(None, given), None)) or _text_of(element)
        for name in names.split():
            if not name.startswith("@"):
                (loose if parent is None else parent).setdefault(short_name(name), []).append(value)
    return [*tops, loose]


def _text_of(element: Element) -> str:
    return "".join(islice((str(piece) for piece in element.itertext()), 30))[:500]
