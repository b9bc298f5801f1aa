"""Arguments that many commands share."""

from __future__ import annotations

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WatchName = Annotated[
    str, typer.Argument(metavar="WATCH", help="A watch's name, URL or number, a site's page, or SPIDER#KEY.")
]
WatchNames = Annotated[
    list[str] | None, typer.Argument(metavar="WATCH...", help="Watches, or pages of sites. Default: all.")
]
Tag = Annotated[str | None, typer.Option("--tag", help="Only the watches with this tag.")]
