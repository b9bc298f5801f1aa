"""XML: attributes count, entities are never expanded, and nothing is fetched."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import cssselect
from lxml import etree
from lxml.etree import _Element as Element

from watcher.documents.formats.records import ID_NAMES, Text, data_blocks, key_value
from watcher.documents.formats.sizes import check_count, too_deep
from watcher.documents.text import make_version
from watcher.errors import PageError
from watcher.model.content import Twins, Version
from watcher.model.watch import Limits, Watch

PARSER_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",  # the text is decoded already, whatever it declares
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,  # or else the parser's own nesting limit, 256, comes before ours
    "remove_comments": True,
    "remove_pis": True,
}


@dataclass(frozen=True, slots=True)
class _Grouping:
    key: Sequence[str]
    lists: Collection[str]  # the "parent/child" names that are lists even of one
    repeated: Counter[str] = field(default_factory=Counter)  # those found to repeat


def read_xml(url: str, text: str, watch: Watch, limits: Limits, lists: Collection[str] = ()) -> Version:
    root = parse_xml(text, limits)
    exclude(root, watch.exclude)
    grouping = _Grouping(watch.key, lists)
    if watch.select:
        parts = _selected(root, watch, grouping)
    else:
        parts = [("", _grouped([root], grouping)), *_entities(root)]
    blocks = (block for name, value in parts for block in data_blocks(value, watch.key, name))
    twins = Twins(frozenset(grouping.repeated.items()), partial(read_xml, url, text, watch, limits))
    without = partial(_without, url, text, watch, limits, lists)
    return replace(make_version(url, "xml", blocks, watch, limits), twins=twins, without=without)


def _without(
    url: str, text: str, watch: Watch, limits: Limits, lists: Collection[str], selectors: Sequence[str]
) -> Version:
    return read_xml(url, text, replace(watch, exclude=(*watch.exclude, *selectors)), limits, lists)


def parse_xml(text: str, limits: Limits) -> Element:
    """The tree, with namespaces taken off its names so that selectors need no prefixes."""
    attributes = sum(text.count(f"={following}") for following in "\"' \t\r\n")
    check_count(text.count("<") - text.count("</") + attributes, "elements and attributes", limits)
    try:
        root: Element = etree.fromstring(text.lstrip().encode(), etree.XMLParser(**PARSER_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise syntax_error(error, limits) from None
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.max_nesting:
            raise too_deep(limits.max_nesting)
    return root


def syntax_error(error: etree.XMLSyntaxError, limits: Limits) -> PageError:
    message = " ".join(str(error.msg).split())[:200]
    if "depth" in message and "ntity" not in message:
        return too_deep(limits.max_nesting)
    return PageError(f"the XML is truncated or malformed: {message}")


def drop_namespaces(root: Element) -> None:
    for element in root.iter(etree.Element):
        if str(element.tag).startswith("{"):
            element.tag = local_name(element.tag)


def local_name(name: object) -> str:
    return str(name).rpartition("}")[2]


def exclude(root: Element, selectors: Sequence[str]) -> None:
    for match in [match for selector in selectors for match in _find(root, selector)]:
        parent = match.getparent() if hasattr(match, "getparent") else None
        if parent is None:
            continue
        if isinstance(match, Element):
            match.tag = "watcher-excluded"
        elif match.is_attribute:
            parent.attrib.pop(match.attrname, None)
        elif match.is_text:
            parent.text = None
    etree.strip_elements(root, "watcher-excluded", with_tail=False)


def _find(root: Element, selector: str) -> list[Any]:
    """Match with the document's own prefixes; failing that, as if it had no namespaces."""
    if selector.startswith("$"):
        raise PageError(f"the reply is XML, so {selector!r} must be XPath or CSS, not JSONPath")
    prefixes = {name: uri for e in root.iter(etree.Element) for name, uri in e.nsmap.items() if name}
    try:
        is_xpath = selector.startswith(("/", "("))
        xpath = selector if is_xpath else cssselect.GenericTranslator().css_to_xpath(selector)
        found = root.xpath(xpath, namespaces=prefixes)
        if found == []:
            found = _without_namespaces(root, xpath, prefixes)
    except (cssselect.SelectorError, etree.XPathError) as error:
        raise PageError(f"the selector {selector} cannot be applied: {error}") from None
    return found if isinstance(found, list) else [str(found)]


def _without_namespaces(root: Element, xpath: str, prefixes: dict[str, str]) -> Any:
    tags = [(element, element.tag) for element in root.iter(etree.Element) if element.prefix is None]
    for element, tag in tags:
        if str(tag).startswith("{"):
            element.tag = local_name(tag)
    return root.xpath(xpath, namespaces=prefixes)


def _selected(root: Element, watch: Watch, grouping: _Grouping) -> list[tuple[str, Any]]:
    parts: list[tuple[str, Any]] = []
    for selector in watch.select:
        matches = _find(root, selector)
        name = selector if len(watch.select) > 1 else ""
        if elements := [match for match in matches if isinstance(match, Element)]:
            parts.append((name, _grouped(elements, grouping)))
        if texts := [Text(match) for match in matches if isinstance(match, str)]:
            parts.append((selector, texts[0] if len(texts) == 1 else texts))
    if not parts:
        raise PageError(f"the selector {', '.join(watch.select)} matches nothing", "no_match")
    return parts


def _grouped(elements: Sequence[Element], grouping: _Grouping) -> dict[str, Any]:
    """Elements as nested data. Children are converted before their parents, without recursion."""
    values: dict[Element, Any] = {}
    for top in elements:
        if top not in values:
            for element in reversed(list(top.iter(etree.Element))):
                values[element] = _value(element, values, grouping)
    return _by_name("", elements, values, grouping)


def _value(element: Element, values: dict[Element, Any], grouping: _Grouping) -> Any:
    fields: dict[str, Any] = {}
    for name, value in element.attrib.items():
        short = f"@{local_name(name)}"
        fields[f"@{name!s}" if short in fields else short] = Text(value)
    children = list(element.iterchildren(etree.Element))
    fields |= _by_name(_name(element), children, values, grouping)
    # In mixed content a child keeps its place by name, since its text is a field of its own.
    pieces = [element.text or ""]
    for child in element:
        pieces += [f"<{_name(child)}>" if child in values else child.text or "", child.tail or ""]
    only_children = len(children) == len(element) and not "".join(pieces[::2]).strip()
    text = Text("" if only_children else "".join(pieces))
    if not fields:
        return text
    return fields | {"#text": text} if text else fields


def _by_name(
    parent: str, elements: Sequence[Element], values: dict[Element, Any], grouping: _Grouping
) -> dict[str, Any]:
    groups: defaultdict[str, list[Any]] = defaultdict(list)
    for element in elements:
        groups[_name(element)].append(values[element])
    fields = {}
    for name, group in groups.items():
        # A lone record stays in a list, so that it reads the same when a second one joins it.
        is_record = _is_record(group[0], grouping.key)
        if len(group) > 1 and not is_record:
            grouping.repeated[f"{parent}/{name}"] += 1
        is_list = len(group) > 1 or is_record or f"{parent}/{name}" in grouping.lists
        fields[name] = group if is_list else group[0]
    return fields


def _is_record(value: Any, key: Sequence[str]) -> bool:
    return isinstance(value, dict) and any(key_value(value, name) for name in (*key, *ID_NAMES, "@name"))


def _name(element: Element) -> str:
    return local_name(element.tag)


def _entities(root: Element) -> Iterator[tuple[str, Any]]:
    """The declared entities. References are not expanded, so a change in one shows only here."""
    if (dtd := root.getroottree().docinfo.internalDTD) is not None:
        for entity in dtd.iterentities():
            yield f"&{entity.name};", Text(entity.content or entity.system_url or "")
