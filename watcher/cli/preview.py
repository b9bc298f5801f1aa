"""`preview`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from watcher import api
from watcher.api import Watcher
from watcher.check.preview import Preview
from watcher.check.preview import preview as look
from watcher.cli import watch_flags as flag
from watcher.cli.blocks import print_items, print_version
from watcher.cli.options import AsJson
from watcher.cli.output import console, say, say_json, styled, warn
from watcher.config.options import validate
from watcher.errors import PageError, UsageError
from watcher.model.watch import Watch
from watcher.watches.manage import refuse_spider

app = typer.Typer()


@app.command()
def preview(
    target: Annotated[str, typer.Argument(metavar="URL|WATCH", help="A watch's own rules apply too.")],
    kind: flag.Kind = None,
    select: flag.Select = None,
    exclude: flag.Exclude = None,
    ignore: flag.Ignore = None,
    encoding: flag.Encoding = None,
    others: flag.Others = None,
    as_json: AsJson = False,
) -> None:
    """Show what would be watched on a page, and what not."""
    flags = flag.given(others, kind=kind, select=select, exclude=exclude, ignore=ignore, encoding=encoding)
    with api.open() as opened:
        known = _options_of(opened, target)
        restricted = {"public_only": True} if known.pop("public_only", False) else {}
        options = validate(known | flags, target) | restricted
        (fetch,) = opened.fetch(options)
        try:
            seen = look(Watch.from_options(options), fetch, opened.settings)
        except PageError as error:
            raise PageError(f"{options['url']} gives no usable page: {error}") from error
    if options.get("item") and not seen.items:
        warn("`item` names no item of this page, so it is compared line by line.")
    (_print_json if as_json else _print_text)(seen)


def _options_of(opened: Watcher, target: str) -> dict[str, Any]:
    try:
        stored, page = opened.page(target)
    except UsageError:
        return {"url": target}
    if page.role == "item":
        return {"url": page.url}
    refuse_spider(stored)
    return {**stored.options, "url": page.url if page.role == "seed" else page.request_url}


def _print_json(seen: Preview) -> None:
    for offer in seen.version.offers:
        say_json({"offer": offer.as_json()})
    for block, reason in seen.blocks:
        say_json({"text": block.text, "section": " › ".join(block.section), "kept": True, "ignored": reason})
    for text, rule in seen.left_out:
        say_json({"text": text, "section": None, "kept": False, "ignored": rule})
    for item in seen.items:
        say_json({"item": item.as_json()})
    for title, url in seen.feeds:
        say_json({"feed": url, "title": title})
    for url in seen.frames:
        say_json({"frame": url})


def _print_text(seen: Preview) -> None:
    print_version(seen.version, [reason for _, reason in seen.blocks])
    print_items(seen.items)
    if seen.left_out:
        console().print(styled("\nLeft out by your rules", "bold"))
    for text, rule in seen.left_out:
        console().print(styled(text, "dim") + styled(f"  ({rule})", "yellow"), soft_wrap=True)
    for title, url in seen.feeds:
        say(f"\nThis page advertises a feed, which may be the better thing to watch: {title} {url}")
    for url in seen.frames:
        say(f"\nThis page shows another in a frame, which needs a watch of its own: {url}")
