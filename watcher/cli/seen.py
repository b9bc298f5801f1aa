"""`seen`: the sets that keep a crawl from meeting a URL twice."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from watcher import api
from watcher.api import Watcher
from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json, table, warn
from watcher.errors import UsageError
from watcher.sites.seen import SeenSet
from watcher.sites.url_sets import UrlSet, intersection, read_url_set, union
from watcher.words.plurals import count_of

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="Inspect and change the URLs that sites and spiders have seen."
)
app.add_typer(commands, name="seen")

_SITE_HELP = "A site's or spider's name, URL or number."
Site = Annotated[str, typer.Argument(metavar="WATCH", help=_SITE_HELP)]
AnySite = Annotated[str | None, typer.Argument(metavar="[WATCH]", help=f"{_SITE_HELP} Without one, all.")]
_FILE_HELP = "A URL a line if its name ends in .txt, else a pybloom-live filter."


@commands.command()
def stats(site: AnySite = None, as_json: AsJson = False) -> None:
    """Show each set's count, memory, fill and present error rate."""
    with api.open() as opened:
        lines = [seen.stats() for seen in _each(opened, site)]
    if as_json:
        for line in lines:
            say_json(line)
    elif lines:
        table(
            ["Watch", "Kind", "URLs", "Contents", "Memory", "Fill", "Error rate", "Kept in"], map(_row, lines)
        )
    else:
        say('No watch is a spider, or has kind = "site".')


@commands.command()
def has(
    site: Site,
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Addresses, in any spelling.")],
    as_json: AsJson = False,
) -> None:
    """Say whether a watch has seen these URLs."""
    with api.open() as opened, opened.seen(site) as seen:
        for url, held in seen.has(urls).items():
            if as_json:
                say_json({"watch": seen.watch.label, "url": url, "seen": held})
            else:
                say(f"{'seen' if held else 'not seen':8}  {url}")


@commands.command()
def forget(
    site: Site,
    urls: Annotated[
        list[str] | None, typer.Argument(metavar="[URL...]", help="Addresses, in any spelling.")
    ] = None,
    imported: Annotated[bool, typer.Option("--imported", help="Forget all that was imported.")] = False,
) -> None:
    """Forget URLs, so that the next link to them is followed. Their history stays."""
    if not urls and not imported:
        raise UsageError("Give the URLs to forget, or --imported.")
    with api.open() as opened, opened.seen(site) as seen:
        for url, held in seen.forget(urls).items() if urls else ():
            say(f"Forgot {url}" if held else f"{url} was not seen.")
        if imported:
            seen.forget_imported()
            say(f"{seen.watch.label} has forgotten all that was imported.")


@commands.command()
def rebuild(site: AnySite = None) -> None:
    """Build the sets anew from the database. A crawl does so by itself when one is lost."""
    with api.open() as opened:
        for seen in _each(opened, site):
            seen.rebuild()
            say(f"{seen.watch.label}: rebuilt with {count_of(seen.stats()['count'], 'URL')}.")


@commands.command()
def export(site: Site, file: Annotated[Path, typer.Argument(help=_FILE_HELP)]) -> None:
    """Write a watch's seen URLs to a file."""
    with api.open() as opened, opened.seen(site) as seen:
        _write(file, seen.export(listed=_is_list(file)))
    say(f"Wrote {file}.")


@commands.command("import")
def import_file(
    site: Site, file: Annotated[Path, typer.Argument(help="A list of URLs, or a pybloom-live filter.")]
) -> None:
    """Mark a file's URLs as seen: they will be neither fetched nor announced."""
    with api.open() as opened:
        _import_into(opened, site, _read(file))


@commands.command()
def merge(
    sources: Annotated[
        list[str], typer.Argument(metavar="WATCH|FILE...", help="Site watches, lists and filters.")
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help=_FILE_HELP)] = None,
    into: Annotated[
        str | None, typer.Option(metavar="WATCH", help="Import the result into this watch.")
    ] = None,
    common: Annotated[
        bool, typer.Option("--intersection/--union", help="What all of them hold, or what any does.")
    ] = False,
) -> None:
    """Join the sets of watches and files."""
    if output is None and into is None:
        raise UsageError("Say where the result goes: --output FILE or --into WATCH.")
    with api.open() as opened:
        joined = (intersection if common else union)([_source(opened, source) for source in sources])
        if output:
            _write(output, joined.as_bytes(listed=_is_list(output)))
            say(f"Wrote {'about ' * (joined.bloom is not None)}{count_of(len(joined), 'URL')} to {output}.")
        if into:
            _import_into(opened, into, joined)


def _each(opened: Watcher, name: str | None) -> Iterator[SeenSet]:
    crawls = (row.stored for row in opened.watches() if row.stored.watch.kind in ("site", "spider"))
    for watch in [opened.watch(name)] if name else crawls:
        with opened.seen(watch) as seen:
            yield seen


def _source(opened: Watcher, name: str) -> UrlSet:
    if "://" not in name and Path(name).exists():
        return _read(Path(name))
    try:
        with opened.seen(name) as seen:
            return seen.contents()
    except UsageError as error:
        raise UsageError(f"{error} Nor is {name} a file.") from None


def _import_into(opened: Watcher, name: str, url_set: UrlSet) -> None:
    with opened.seen(name) as seen:
        say(f"{seen.watch.label}: {count_of(seen.import_urls(url_set), 'URL')} added as seen.")
        if url_set.bloom is not None:
            say(
                f"The chance that a new page is taken for a seen one is now {seen.stats()['error_rate']:.1g}."
            )


def _read(file: Path) -> UrlSet:
    url_set = read_url_set(file)
    for problem in url_set.problems:
        warn(problem)
    return url_set


def _is_list(file: Path) -> bool:
    return file.suffix.lower() == ".txt"


def _write(file: Path, data: bytes) -> None:
    try:
        file.write_bytes(data)
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from None


def _row(line: dict[str, Any]) -> list[str]:
    return [
        line["watch"],
        line["kind"],
        f"{line['count']:,}" + (f"\n+ {line['imported']:,} in imported filters" if line["imported"] else ""),
        f"{line['fingerprints']:,}",
        f"{line['memory'] / 1000:,.0f} kB",
        "" if line["fill"] is None else f"{line['fill']:.2%}",
        f"{line['error_rate']:.1g}",
        line["place"],
    ]
