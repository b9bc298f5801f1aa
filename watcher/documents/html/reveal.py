"""Writes what a visitor sees into a tree's text: masked e-mail addresses, and marks for struck-out text."""

import re
from contextlib import suppress

from lxml import etree
from lxml.etree import _Element as Element

STRUCK = "~~"
_STYLED_STRUCK = etree.XPath("descendant-or-self::*/@style[contains(., 'line-through')]/..")
_CLASSES = etree.XPath("descendant-or-self::*/@class", smart_strings=False)
_STRIKING_RULE = re.compile(r"^\s*\w*\.([\w-]+)\s*\{[^{]*line-through")  # of one class, under no condition


def unmask_addresses(root: Element) -> None:
    """Decode the e-mail addresses that Cloudflare sends in hex, each byte XORed with the first."""
    for element in root.iterfind(".//*[@data-cfemail]"):
        with suppress(ValueError):
            key, *masked = bytes.fromhex(element.get("data-cfemail", ""))
            element.text = bytes(byte ^ key for byte in masked).decode()


def mark_struck(root: Element, body: bytes) -> None:
    """Put Markdown's marks around struck-out text. Styles are searched only if `body` mentions one."""
    struck = set(root.iter("del", "s", "strike"))
    if b"line-through" in body:
        sheets = " ".join(
            each.text for each in root.iter("style") if each.text and "line-through" in each.text
        )
        rules = (rule for rule in sheets.split("}") if "line-through" in rule)
        names = {
            "line-through",
            *(found[1] for found in map(_STRIKING_RULE.search, rules) if found),
        }
        struck.update(_STYLED_STRUCK(root))
        if not names.isdisjoint(" ".join(set(_CLASSES(root))).split()):  # most rules are for other pages
            struck.update(each for each in root.iter() if not names.isdisjoint(each.get("class", "").split()))
    for outer in (each for each in struck if struck.isdisjoint(each.iterancestors())):
        for element in outer.iter():
            element.text = _marked(element.text)
            if element is not outer:
                element.tail = _marked(element.tail)


def _marked(text: str | None) -> str | None:
    if not text or not (words := text.strip()):
        return text
    # lxml takes no control characters, which its parser lets through.
    marked = text.replace(words, f"{STRUCK}{words}{STRUCK}", 1)
    return "".join(character if character.isprintable() else " " for character in marked)


def join_struck(text: str) -> str:
    """One pair of marks for a run that had several elements."""
    return text.replace(STRUCK * 2, "").replace(f"{STRUCK} {STRUCK}", " ")
