"""The searches that a watch asks for through a GET form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import urlencode

from lxml.etree import _Element as Element

from watcher.documents.decode import codec_name
from watcher.documents.html.selectors import find_elements
from watcher.errors import PageError

_NOT_SENT = ("submit", "button", "image", "reset", "file")


def form_queries(
    root: Element, selector: str, values: Sequence[str], codec: str
) -> tuple[str, Iterator[str]]:
    """The form's action, and a query for each combination of the values, as a browser would write it."""
    form = _find_form(root, selector)
    fields = _fields(root, form)
    if any(field.get("type", "").lower() == "password" for field in fields):
        raise PageError(f"the form '{selector}' asks for a password, and watcher does not log in")
    tried: dict[str, list[str]] = {}
    for pair in values:
        name, _, value = pair.partition("=")
        tried.setdefault(name.strip(), []).append(value.strip())
    names = list(dict.fromkeys(field.get("name", "") for field in fields))
    if unknown := [name for name in tried if name not in names]:
        raise PageError(f"the form '{selector}' has no field '{unknown[0]}'; it has: {', '.join(names)}")

    defaults = {name: [v for f in fields if f.get("name") == name for v in _default(f)] for name in names}
    codec = codec_name(form.get("accept-charset", "").replace(",", " ").strip().partition(" ")[0]) or codec
    codec = "utf-8" if codec.startswith("utf") else codec

    def query(chosen: tuple[str, ...]) -> str:
        sent = defaults | {name: [value] for name, value in zip(tried, chosen, strict=True)}
        return urlencode(sent, doseq=True, encoding=codec, errors="xmlcharrefreplace")

    return form.get("action", "").strip(), map(query, product(*tried.values()))


def _find_form(root: Element, selector: str) -> Element:
    for found in find_elements(root, selector):
        for form in (*found.iter("form"), *found.iterancestors("form")):
            method = form.get("method", "").strip().upper() or "GET"
            if method != "GET":
                raise PageError(f"the form '{selector}' is sent by {method}, and watcher only sends GET")
            return form
    raise PageError(f"the selector of `form` matches no form: {selector}")


def _fields(root: Element, form: Element) -> list[Element]:
    def belongs(field: Element) -> bool:
        owner = field.get("form")
        return owner == form.get("id") if owner else next(field.iterancestors("form"), None) is form

    return [
        field for field in root.iter("input", "select", "textarea") if field.get("name") and belongs(field)
    ]


def _default(field: Element) -> list[str]:
    kind = field.get("type", "").lower()
    if field.get("disabled") is not None or kind in _NOT_SENT:
        return []
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        chosen = chosen if field.get("multiple") is not None else chosen[-1:] or options[:1]
        return [option.get("value", (option.text or "").strip()) for option in chosen]
    if kind in ("checkbox", "radio"):
        return [field.get("value", "on")] if field.get("checked") is not None else []
    return [field.text or ""] if field.tag == "textarea" else [field.get("value", "")]
