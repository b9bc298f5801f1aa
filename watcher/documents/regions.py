"""Which part of a page an element's tag, role, id and classes name. Names mislead: this is only evidence."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

from lxml.etree import _Element as Element

_NAMES: dict[str, str] = tomllib.loads((files(__package__) / "regions.toml").read_text("utf-8"))
_REGION_OF = {name: region for region, names in _NAMES.items() for name in names.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# `has-sidebar` describes a layout, `tag-cookies` a topic, and a name with a hash or a colon a style.
_DESCRIBES = re.compile(
    r"(?:tag|category|cat|topic|text|bg|[pm][tblrxy]?|[hwz])-|.*(?:[:\[]|\d[a-zA-Z]+\d|\b(?:has|no|with)[-_])"
)
# The parts that stand around a page's own content
AROUND = frozenset(
    {
        "nav",
        "menu",
        "banner",
        "header",
        "contentinfo",
        "footer",
        "aside",
        "sidebar",
        "cookies",
        "filter",
        "widget",
        "advert",
        "teaser",
        "sharing",
    }
)


def regions_of(element: Element) -> frozenset[str]:
    if element.tag in ("html", "body"):  # their names describe the whole page
        return frozenset()
    get = element.get
    names = f"{get('id', '')} {get('class', '')} {get('data-testid', '')} {get('aria-label', '')[:30]}"
    is_paid = get("data-ad-slot") is not None or "sponsored" in get("rel", "")
    return _regions(str(element.tag), get("role", ""), names[:600] + " adslot" * is_paid)


def in_boilerplate(element: Element) -> bool:
    """Whether tags and roles put an element among the menus, sidebars and footers. Names do not count."""
    in_header = False
    for node in (element, *element.iterancestors()):
        stated = _regions(str(node.tag), node.get("role", ""), "")
        if not stated.isdisjoint(("article", "main")):
            return False
        if not stated.isdisjoint(("nav", "aside", "contentinfo")):
            return node.tag != "footer" or next(node.iterancestors("article", "li"), None) is None
        in_header = in_header or "banner" in stated
    return in_header


@lru_cache(maxsize=2048)
def _regions(tag: str, role: str, names: str) -> frozenset[str]:
    found = [f"<{tag}>", f"[{role}]"]
    for name in (*names.split(), tag * ("-" in tag)):
        if not _DESCRIBES.match(name):
            words = [word.lower() for word in _WORD.findall(name)]
            found += [*words, *map("_".join, pairwise(words))]
    return frozenset(_REGION_OF[word] for word in found if word in _REGION_OF)
