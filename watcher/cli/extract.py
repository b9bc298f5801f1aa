"""`watcher extract`: the title, author, date and main content of files and pages."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from mimetypes import guess_type
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from watcher import api
from watcher.cli.blocks import print_items
from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json, warn
from watcher.config.places import current_settings
from watcher.documents.decode import codec_name
from watcher.documents.markdown import escaped
from watcher.errors import PageError, UsageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import read
from watcher.urls import parse_address

if TYPE_CHECKING:
    from watcher.standalone import Extracted

app = typer.Typer()
_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".gz", ".pdf", ".txt", ".json", ".xml", ".csv")


@app.command()
def extract(
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE|URL...", help="Files or addresses; - is standard input.")
    ],
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    items: Annotated[
        bool, typer.Option("--items", help="Print a list's items in place of the text.")
    ] = False,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Read the bytes as this.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model from `watcher model train`.")
    ] = None,
) -> None:
    """Print the title, author, date and main content of pages. Stores nothing."""
    from watcher.standalone import Extracted, extract_from  # NumPy would slow every other command

    if as_json and markdown:
        raise UsageError("Give --json or --markdown, not both.")
    if encoding and not codec_name(encoding):
        raise UsageError(f"--encoding names no known encoding: {encoding}")
    settings = current_settings()
    failures = 0
    for source, snapshot in zip(sources, _snapshots(sources, settings.limits), strict=True):
        try:
            if isinstance(snapshot, PageError):
                raise snapshot
            version = read(snapshot, Watch(source, encoding=encoding), settings.limits)
            found = extract_from(version, source, model or settings.model, prices=as_json)
        except PageError as error:
            failures += 1
            warn(f"{source}: {error}")
            if as_json:
                say_json({"source": source, **Extracted().as_json(), "error": str(error)})
            continue
        if as_json:
            say_json({"source": source, **found.as_json()})
        elif items:
            print_items(found.items) if found.items else warn(f"{source}: no items were found")
        else:
            _print_text(source if len(sources) > 1 else None, found, markdown)
    if failures == len(sources):
        raise typer.Exit(1)


def _snapshots(sources: Sequence[str], limits: Limits) -> Iterator[Snapshot | PageError]:
    fetched = _fetch(list(dict.fromkeys(filter(_is_address, sources))))
    for source in sources:
        yield fetched[source] if source in fetched else _read_file(source, limits)


def _is_address(source: str) -> bool:
    """Whether it is a URL. A name that could be either is a file if there is one, or if it ends as one."""
    if "://" in source:
        return True
    host = source.partition("/")[0]
    return "." in host.strip(".") and not host.lower().endswith(_FILE_ENDINGS) and not os.path.lexists(host)


def _fetch(sources: list[str]) -> dict[str, Snapshot | PageError]:
    results: dict[str, Snapshot | PageError] = {}
    urls = {}
    for source in sources:
        try:
            urls[source] = parse_address(source)
        except UsageError as error:
            results[source] = PageError(str(error))
    if urls:
        with api.open() as opened:
            for source, fetch in zip(urls, opened.fetch(*urls.values()), strict=True):
                results[source] = fetch.snapshot or PageError(fetch.reason or "there was no reply")
    return results


def _read_file(source: str, limits: Limits) -> Snapshot | PageError:
    most = limits.body_bytes + 1  # one byte too many, so that reading names the limit
    try:
        if source == "-":
            return Snapshot("", sys.stdin.buffer.read(most))
        with Path(source).open("rb") as file:
            return Snapshot("", file.read(most), guess_type(source)[0])
    except OSError as error:
        return PageError(error.strerror or str(error))


def _print_text(source: str | None, article: Extracted, markdown: bool) -> None:
    title, byline = article.title or "", ", ".join(filter(None, (article.author, article.date)))
    if markdown:
        parts = [
            title and f"# {escaped(title)}",
            byline and f"*{escaped(byline)}*",
            source and f"Source: {escaped(source)}",
            article.markdown,
        ]
    else:
        parts = [source and f"==> {source} <==", f"{title}\n{byline}".strip(), article.text]
    say("\n\n".join(filter(None, parts)) + ("\n" if source else ""))
