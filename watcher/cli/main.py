"""The entry point: global flags, the list of commands, and errors as exit codes."""

from __future__ import annotations

import copy
import importlib
import io
import logging
import os
import sys
from typing import Annotated

import typer

from watcher import __version__, tuning
from watcher.cli.output import say, warn
from watcher.errors import WatcherError

# Each module has an `app` with its commands.
_MODULES = (
    *("demo", "check", "watches", "listing", "history", "preview", "search", "prices", "report", "status"),
    *("serve", "notify", "hosts", "importing", "export", "upkeep", "db", "seen", "extract", "model"),
)
_VARIABLES = {
    "--data": "WATCHER_DATA",
    "--config": "WATCHER_CONFIG",
    "--redis-url": "WATCHER_REDIS_URL",
    "--database-url": "WATCHER_DATABASE_URL",
}

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for _name in _MODULES:
    app.add_typer(importlib.import_module(f"watcher.cli.{_name}").app)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"watcher {__version__}")
        raise typer.Exit


@app.callback()
def _global_flags(
    data: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="The data folder [WATCHER_DATA].")
    ] = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="The configuration [WATCHER_CONFIG].")
    ] = None,
    redis_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Use Redis [WATCHER_REDIS_URL].")
    ] = None,
    database_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Use PostgreSQL [WATCHER_DATABASE_URL].")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Watches pages, sites and feeds, and tells you what changed."""
    for variable, value in zip(_VARIABLES.values(), (data, config, redis_url, database_url), strict=True):
        if value is not None:
            os.environ[variable] = value


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # What Scrapy warns of is in the page's result, in plainer words.
        if record.name.startswith("watcher") or record.levelno >= logging.ERROR:
            warn(self.format(record))


def global_flags_first(arguments: list[str]) -> list[str]:
    """They may stand after the command too."""
    first, rest, remaining = [], [], iter(arguments)
    for argument in remaining:
        if argument == "--":
            rest += [argument, *remaining]
        elif argument.partition("=")[0] in _VARIABLES:
            first += [argument] if "=" in argument else [argument, *filter(None, [next(remaining, None)])]
        else:
            rest.append(argument)
    return first + rest


def narrowed_to(command: str) -> typer.Typer:
    """The app with only this command's module, if one has it. Building all the others slows a quick one."""

    def has_it(module: typer.Typer | None) -> bool:
        commands = module.registered_commands if module else []
        return any(command == (each.name or getattr(each.callback, "__name__", None)) for each in commands)

    narrow = copy.copy(app)
    narrow.registered_groups = [group for group in app.registered_groups if has_it(group.typer_instance)]
    return narrow if narrow.registered_groups else app


def main() -> None:
    tuning.for_starting()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Cron has no locale, and JSON is UTF-8 everywhere.
        sys.stdout.reconfigure(
            encoding=sys.stdout.encoding if sys.stdout.isatty() else "utf-8", errors="replace"
        )
    logging.root.addHandler(_Warnings(logging.WARNING))
    try:
        narrowed_to("".join(sys.argv[1:2]))(global_flags_first(sys.argv[1:]), prog_name="watcher")
    except WatcherError as error:
        warn(str(error))
        sys.exit(error.exit_code)
