"""`serve`, `password`, `token` and `bot-page`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.output import say, warn
from watcher.errors import UsageError

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs a password.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8787,
    no_check: Annotated[bool, typer.Option("--no-check", help="Leave checking to cron or workers.")] = False,
) -> None:
    """Serve the web page and the API, and check pages as they fall due."""
    from watcher.web import server

    with api.open() as opened:
        server.serve(
            opened, host, port, check=not no_check, on_ready=lambda url: say(f"Serving {url} (Ctrl-C stops)")
        )


@app.command()
def password(
    remove: Annotated[bool, typer.Option("--remove", help="Ask for no password on loopback.")] = False,
) -> None:
    """Set the web page's password, from the keyboard or standard input."""
    from watcher.web.access import set_password

    if remove:
        chosen = None
    elif sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        chosen = sys.stdin.readline().rstrip("\r\n")
    with api.open() as opened:
        set_password(opened.browse, chosen)
    say("The password is removed." if remove else "The password is set, and earlier logins have ended.")
    _mention_variable("WATCHER_PASSWORD")


@app.command()
def token(revoke: Annotated[bool, typer.Option("--revoke", help="Make no new one.")] = False) -> None:
    """Print a new API token, which replaces the last one."""
    from watcher.web.access import new_token, revoke_token

    with api.open() as opened:
        if revoke:
            revoke_token(opened.browse)
        said = "The token is revoked." if revoke else new_token(opened.browse)
    say(said)
    _mention_variable("WATCHER_TOKEN")


@app.command("bot-page")
def bot_page(
    file: Annotated[Path | None, typer.Argument(help="Where to write it. Default: standard output.")] = None,
) -> None:
    """Write the page that tells site owners about this crawler."""
    from watcher.web import bot

    with api.open() as opened:
        settings = opened.settings
        html = bot.page(settings, opened.browse.sends_credentials())
    if bot.email_of(settings) is None:
        warn("The page names no e-mail address. Set contact_email in the configuration.")
    if file is None:
        say(html)
        return
    try:
        file.write_text(html, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from error
    say(f"Wrote {file}. Publish it, and set contact to its address.")


def _mention_variable(name: str) -> None:
    if os.environ.get(name):
        warn(f"{name} is set, and a server that is started with it uses that instead.")
