"""CSS and XPath selectors: reading the user's, and writing one for a place on the page."""

from __future__ import annotations

import re
from functools import lru_cache

from lxml import etree
from lxml.etree import _Element as Element

from watcher.errors import PageError, UsageError

_XPATH_STARTS = ("/", "(", "./")
_REGEX_FUNCTIONS = {"re": "http://exslt.org/regular-expressions"}
# Names with long numbers or build hashes in them do not outlive a deployment.
_STEADY_NAME = re.compile(r"(?!css-|sc-|jsx-)[A-Za-z][A-Za-z_-]*\d{0,2}")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_CALL = re.compile(r"(?<![\w-])((?:re:)?[a-z][\w-]*)\s*\(")
_LITERAL = re.compile("'[^']*'|\"[^\"]*\"")
_LONGEST_PATH = 12


@lru_cache(maxsize=512)
def compile_selector(selector: str) -> etree.XPath:
    """XPath if it starts with a slash or a bracket, else CSS. UsageError if it is neither."""
    from cssselect import HTMLTranslator, SelectorError

    is_xpath = selector.lstrip().startswith(_XPATH_STARTS)
    try:
        path = selector if is_xpath else HTMLTranslator().css_to_xpath(selector)
        compiled = etree.XPath(path, namespaces=_REGEX_FUNCTIONS)
        compiled(etree.Element("html"))  # unknown prefixes show only when it runs
        if is_xpath:
            _check_functions(path)
    except (SelectorError, etree.XPathError, ValueError, RecursionError, re.error) as error:
        language = "XPath" if is_xpath else "CSS"
        raise UsageError(f"'{selector}' is not a valid {language} selector: {error}") from error
    return compiled


def _check_functions(path: str) -> None:
    """A function in a predicate is looked up only on a page that reaches it, so each is tried alone."""
    for name in _CALL.findall(_LITERAL.sub("", path)):
        try:
            etree.XPath(f"{name}()", namespaces=_REGEX_FUNCTIONS)(etree.Element("html"))
        except (etree.XPathError, TypeError) as error:
            if "Unregistered" in str(error) and name not in ("and", "or", "div", "mod"):
                raise ValueError(f"XPath 1.0 has no function {name}()") from None


def validate_selector(selector: str) -> None:
    compile_selector(selector)


def find(root: Element, selector: str) -> list[Element | str]:
    """The elements that a selector matches; XPath can also give attributes and text."""
    try:
        found = compile_selector(selector)(root)
    except UsageError as error:
        raise PageError(str(error)) from error
    except (etree.XPathError, re.error) as error:
        raise PageError(f"the selector '{selector}' cannot be applied: {error}") from error
    if isinstance(found, list):
        return [each for each in found if isinstance(each, Element | str)]
    return [f"{found:.15g}" if isinstance(found, float) else str(found)] if found != "" else []


def find_elements(root: Element, selector: str) -> list[Element]:
    return [each for each in find(root, selector) if isinstance(each, Element)]


def css_path(element: Element) -> str:
    """A short selector for this place, from names that are likely to last.

    It may match the element's look-alike siblings too: the items of one list are one place.
    """
    root = element.getroottree().getroot()
    steps: list[str] = []
    for node in (element, *element.iterancestors())[:_LONGEST_PATH]:
        step, named = _step(node)
        steps.insert(0, step)
        path = " > ".join(steps)
        if named and len({_ancestor(each, len(steps)) for each in find_elements(root, path)}) == 1:
            return path
    return " > ".join(steps)


def _step(element: Element) -> tuple[str, bool]:
    """One element's selector, and whether it says enough to begin a path."""
    tag = str(element.tag) if _PLAIN_TAG.fullmatch(str(element.tag)) else "*"
    if _STEADY_NAME.fullmatch(name := element.get("id", "")):
        return f"#{name}", True
    classes = [name for name in element.get("class", "").split() if _STEADY_NAME.fullmatch(name)]
    if classes:
        return ".".join([tag, *classes[:2]]), True
    if tag in ("body", "main", "header", "footer", "nav", "aside"):
        return tag, True
    if tag not in ("li", "tr", "option", "*"):
        place = 1 + sum(1 for _ in element.itersiblings(tag, preceding=True))
        if place > 1 or next(element.itersiblings(tag), None) is not None:
            return f"{tag}:nth-of-type({place})", False
    return tag, False


def _ancestor(element: Element, levels: int) -> Element:
    return (element, *element.iterancestors())[: levels + 1][-1]
