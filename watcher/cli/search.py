"""`search`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson, Tag
from watcher.cli.output import console, local_time, say, say_json, styled, warn
from watcher.history import search as finding
from watcher.history.search import Hit
from watcher.words.plurals import count_of

app = typer.Typer()
_SILENT_SECONDS = 2.0


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Case and accents do not matter.")],
    watch: Annotated[
        str | None, typer.Option("--watch", metavar="WATCH", help="Only this watch, or this page of a site.")
    ] = None,
    tag: Tag = None,
    any_order: Annotated[
        bool, typer.Option("--any-order", help="All these words in one passage, not this phrase.")
    ] = False,
    each: Annotated[bool, typer.Option("--each", help="List every passage that held the text.")] = False,
    whole: Annotated[
        bool, typer.Option("--whole", help="Also the text that select, exclude and ignore leave out.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="The most results to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Find text in every version, and say when it appeared and when it went."""
    query = " ".join(words)
    finding.needles_of(query, any_order=any_order)
    with api.open() as opened:
        if left := opened.index(watch, tag, _SILENT_SECONDS):
            if sys.stderr.isatty():
                warn(f"Indexing the new versions of {count_of(left, 'page')}; the next search starts there.")
            opened.index(watch, tag)
        find = partial(opened.search, query, watch=watch, tag=tag, each=each, limit=limit + 1, index=False)
        hits = find(any_order=any_order, whole=whole)
        if not hits and not as_json:
            hits = find(any_order=any_order, whole=True)
        is_phrase = 1 < len(query.split()) <= finding.MOST_WORDS
        if not hits and not as_json and is_phrase and (hits := find(any_order=True, whole=True)):
            say("No version has that phrase. These passages have all its words.\n")
    if as_json:
        for hit in hits[:limit]:
            say_json(hit.as_json())
    elif hits:
        _print(hits[:limit])
    else:
        say("No stored version has that text.")
    if len(hits) > limit:
        shown = count_of(limit, "result")
        warn(f"There are more than {shown}; raise --limit, or narrow with --watch or --tag.")


def _print(hits: Sequence[Hit]) -> None:
    out = console()
    for _, of_page in groupby(hits, key=lambda hit: hit.page_id):
        first, *rest = of_page
        address = "" if first.url == first.watch else f"  {first.url}"
        name = first.watch if first.key is None else f"{first.watch} › {first.last_held.title}"
        out.print(styled(name, "bold") + styled(address, "dim"), soft_wrap=True)
        for hit in (first, *rest):
            out.print(styled(f"  {_when(hit)}", "cyan" if hit.went else "green"), soft_wrap=True)
            line = styled("    ")
            for text, is_match in hit.excerpt:
                line += styled(text, "bold yellow" if is_match else "")
            others = f"  (and {count_of(hit.passages - 1, 'other passage')})" if hit.passages > 1 else ""
            out.print(line + styled(others, "dim"), soft_wrap=True)


def _when(hit: Hit) -> str:
    start = "In the oldest version," if hit.from_the_start else "Appeared"
    end = f"went {local_time(hit.went.time)} (version {hit.went.number})" if hit.went else "still there"
    unwatched = "; left out by the watch's rules" if hit.left_out else ""
    return f"{start} {local_time(hit.appeared.time)} (version {hit.appeared.number}); {end}{unwatched}"
