"""Make small edits in the labelled content of real pages, and count those that would not alert.

    python benchmarks/injections.py FOLDER [--every N] [--show]

FOLDER holds NAME.html.gz files and `truth.json`, which gives each NAME its `url` and one of: `text` (the
main content), `with` (strings from it), `price` (the right prices). Each edit is made and judged alone.
Where `without` lists strings that are not content, these are edited too, to see how many stay silent.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from watcher.errors import PageError
from watcher.model.content import Block, Snapshot, Version
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.noise.error_pages.detect import error_page
from watcher.reading import read

NEWS = "From 1 March, orders ship within 14 days and returns cost 4.50."
Edited = tuple[str, int, list[Block]]  # the kind of edit, a block's index, and what takes its place


def retyped(block: Block, text: str) -> Block:
    return replace(block, text=text, linked=len(text) * block.linked // len(block.text))


def next_digit(text: str, start: int = 0) -> str:
    return text[:start] + re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), text[start:], count=1)


def labelled(version: Version, truth: dict[str, Any]) -> list[int]:
    """A text that the page shows twice cannot be placed, and nor can a word or two by themselves."""
    seen = Counter(block.text for block in version.blocks)
    lines = {" ".join(line.split()).lstrip("-*• ") for line in (truth.get("text") or "").splitlines()}
    phrases = [] if truth.get("text") else truth.get("with", [])
    found = {
        index
        for index, block in enumerate(version.blocks)
        if block.text in lines or any(len(phrase) > 12 and phrase in block.text for phrase in phrases)
    }
    return [
        index
        for index in sorted(found)
        if seen[text := version.blocks[index].text] == 1
        and (len(text) > 20 or {index - 1, index + 1} & found)
    ]


def edits(version: Version, truth: dict[str, Any], pick: random.Random) -> Iterator[Edited]:
    blocks, content = version.blocks, labelled(version, truth)
    if numbered := [index for index in content if re.search(r"\d", blocks[index].text)]:
        index = pick.choice(numbered)
        yield "a number", index, [retyped(blocks[index], next_digit(blocks[index].text))]
    if worded := [index for index in content if blocks[index].text.count(" ") > 3]:
        index = pick.choice(worded)
        yield "a not", index, [retyped(blocks[index], blocks[index].text.replace(" ", " not ", 1))]
        index = pick.choice(worded)
        yield "a new sentence", index, [retyped(blocks[index], f"{blocks[index].text} {NEWS}")]
    if items := [index for index in content if blocks[index].kind == "item"]:
        index = pick.choice(items)
        yield "a new list item", index, [blocks[index], retyped(blocks[index], "Gift wrapping on request")]
    for phrase in truth.get("without") or []:
        for index in [index for index, block in enumerate(blocks) if phrase in block.text][:1]:
            yield "not content", index, [retyped(blocks[index], f"{blocks[index].text} extra")]


def repriced(body: bytes, price: str) -> bytes:
    """The page with this price changed wherever it is written."""
    whole, _, cents = price.partition(".")
    digits = r"[.,\s]?".join(whole)
    ending = rf"[.,]{cents.ljust(2, '0')}" if cents.strip("0") else r"(?:[.,]00)?"
    pattern = rf"(?<![\w.,#-]){digits}(?=(?:<[^>]*>|\s)*{ending.replace(']', '](?:<[^>]*>)*', 1)}(?!\d))"
    return re.sub(pattern.encode(), lambda found: next_digit(found[0].decode()).encode(), body)


def trials(body: bytes, truth: dict[str, Any], watch: Watch, old: Version) -> Iterator[tuple[str, Version]]:
    def version(html: bytes) -> Version:
        return read(Snapshot(watch.url, html, "text/html"), watch, Limits())

    for kind, index, blocks in edits(old, truth, random.Random(watch.url)):
        yield kind, replace(old, blocks=(*old.blocks[:index], *blocks, *old.blocks[index + 1 :]))
    if b"</h1>" in body:
        yield "a paragraph after the h1", version(body.replace(b"</h1>", f"</h1><p>{NEWS}</p>".encode(), 1))
    for price in truth.get("price", [])[:1]:
        yield "the price", version(repriced(body, price))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--show", action="store_true", help="print each edit that was missed")
    args = parser.parse_args()
    made: Counter[str] = Counter()
    silent: Counter[str] = Counter()
    for name, truth in list(json.loads((args.folder / "truth.json").read_text("utf-8")).items())[
        :: args.every
    ]:
        body, watch = gzip.decompress((args.folder / f"{name}.html.gz").read_bytes()), Watch(truth["url"])
        made["pages taken for an error page"] += 1
        try:
            old = read(Snapshot(watch.url, body, "text/html"), watch, Limits())
            if found := error_page(old, None, watch):
                raise found
        except PageError as error:
            silent["pages taken for an error page"] += 1
            print(f"{name}: {error}")
            continue
        for kind, new in trials(body, truth, watch, old):
            if new.text != old.text:
                found = compare(old, new, watch)
                made[kind] += 1
                silent[kind] += (missed := all(edit.ignored for edit in found))
                if missed and args.show and kind != "not content":
                    for edit in found[:1]:
                        text = edit.before or edit.after
                        print(f"{name:.12} {kind}: {edit.ignored}: {text!r:.70} at {edit.selector!s:.90}")
    for kind, count in made.items():
        print(f"{kind}: {silent[kind]}/{count} silent")


if __name__ == "__main__":
    main()
