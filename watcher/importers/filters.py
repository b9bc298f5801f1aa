"""A chain of urlwatch's or webchanges's filters, as selectors, ignore rules and triggers."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from watcher.config.values import shown
from watcher.importers.job import Job, as_list, as_table, literal, whole_lines

_TO_TEXT = ("html2text", "pdf2text", "pypdf", "bs4", "csv2text", "ical2text")
# They only lay the text out, which watcher does by itself.
_LAYOUT = (
    "strip striplines strip_each_line beautify format-json format-xml pretty-xml jsontoyaml absolute_links "
    "sha1sum sha256sum hexdump ascii85 base64 reverse"
)
_ATTRIBUTES = {"element-by-id": "id", "element-by-class": "class", "element-by-style": "style"}


def apply_filters(job: Job, chain: object) -> None:
    is_text, selectors = False, []
    for name, argument in _steps(chain):
        if name in _TO_TEXT:
            is_text = True
        elif name in ("css", "xpath", "jq", "element-by-tag", *_ATTRIBUTES):
            selectors.append(_selector(job, name, argument))
        elif name in ("grepi", "delete_lines_containing"):
            job.add("ignore", map(whole_lines, _line_patterns(name, argument)))
        elif name in ("grep", "keep_lines_containing") and is_text and "trigger" not in job.options:
            job.set("trigger", _line_patterns(name, argument))
            job.lost.append(f"the filter {name} became a trigger, which is matched by sentence, not by line")
        elif name == "re.sub" and not as_table(argument).get("repl"):
            job.add("ignore", [_main(argument, "pattern")])
        elif name in ("shellpipe", "execute"):
            job.lost.append(f"the filter {name}: it runs a command, and watcher executes nothing")
        elif name not in _LAYOUT.split():
            job.lost.append(f"the filter {shown(name)}: watcher has none like it")
    _narrow(job, [selector for selector in selectors if selector])


def _steps(chain: object) -> Iterator[tuple[str, Any]]:
    if isinstance(chain, str):  # the old "name:argument,name"
        for step in chain.split(","):
            name, _, argument = step.partition(":")
            yield name.strip(), argument
        return
    for step in as_list(chain):
        yield from ((str(name), value) for name, value in (as_table(step) or {str(step): None}).items())


def _main(argument: object, key: str) -> str:
    """A filter's argument, given alone or under its key."""
    value = argument.get(key) if isinstance(argument, Mapping) else argument
    return "" if value is None else str(value)


def _line_patterns(name: str, argument: object) -> list[str]:
    is_pattern = name.startswith("grep") or "re" in as_table(argument)
    pattern = _main(argument, "re") if is_pattern else literal(_main(argument, "text"))
    return [pattern] if pattern else []


def _selector(job: Job, name: str, argument: object) -> str | None:
    if name == "jq":
        return job.json_path(_main(argument, "query"))
    if name == "element-by-tag":
        return _main(argument, "tag")
    if attribute := _ATTRIBUTES.get(name):
        value = _main(argument, attribute)
        if attribute != "style" and re.fullmatch(r"[A-Za-z_][\w-]*", value):
            return ("#" if attribute == "id" else ".") + value
        return f"[{attribute}={json.dumps(value, ensure_ascii=False)}]"
    details = as_table(argument)
    if details.get("namespaces"):
        job.lost.append(f"the filter {name}: it declares namespaces, so the whole document is watched")
        return None
    job.add("exclude", [str(rule).strip() for rule in as_list(details.get("exclude"))])
    job.lost += [
        f"{key} of {name}: every match is watched" for key in ("skip", "maxitems") if details.get(key)
    ]
    return _main(argument, "selector" if name == "css" else "path").strip()


def _narrow(job: Job, selectors: list[str]) -> None:
    """Join a chain of selectors, each of which worked on what the one before had left."""
    if not selectors:
        return
    joined, *inner = selectors
    for selector in inner:
        if re.search(r"^[/$(]|^\./|,", joined) or re.search(r"^[/$(]|^\./|,", selector):
            job.lost.append(
                f"the selector {shown(selector)} within another: all of {shown(joined)} is watched"
            )
            break
        joined = f"{joined} {selector}"
    job.set("select", [joined])
