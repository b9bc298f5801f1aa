"""CSS and XPath selectors, as users write them."""

from __future__ import annotations

import re
from functools import lru_cache

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from lxml.etree import _Element as Element

from watcher.errors import PageError, UsageError

_XPATH_STARTS = ("/", "(", "./")
_REGEX_FUNCTIONS = {"re": "http://exslt.org/regular-expressions"}
_CALL = re.compile(r"(?<![\w-])((?:re:)?[a-z][\w-]*)\s*\(")
_LITERAL = re.compile("'[^']*'|\"[^\"]*\"")


@lru_cache(maxsize=512)
def compile_selector(selector: str) -> etree.XPath:
    """XPath if it starts with a slash or a bracket, else CSS. UsageError if it is neither."""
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
    """Refuse an unknown function, which lxml would notice only on a page that reaches its predicate."""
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
