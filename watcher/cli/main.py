"""The entry point: global flags, the list of commands, and errors as exit codes."""

from __future__ import annotations

import importlib
import io
import logging
import os
import sys
from functools import cache
from typing import Annotated

import typer

from watcher import __version__, tuning
from watcher.cli.output import say, warn
from watcher.errors import WatcherError

# Each module has an `app` with its commands.
_MODULES = (
    *("demo", "check", "watches", "listing", "history", "preview", "search", "prices", "report", "status"),
    *("serve", "notify", "hosts", "importing", "export", "mirror", "upkeep", "db", "seen"),
    *("extract", "model"),
)
_VARIABLES = {
    "--data": "WATCHER_DATA",
    "--config": "WATCHER_CONFIG",
    "--redis-url": "WATCHER_REDIS_URL",
    "--database-url": "WATCHER_DATABASE_URL",
}


@cache
def build_app(command: str | None = None) -> typer.Typer:
    """With all commands, or with only the module that has `command`, which loads sooner."""
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_global_flags)
    modules = map(_commands_in, sorted(_MODULES, key=lambda name: name != command))
    own = next((each for each in modules if command in _names_in(each)), None)
    for commands in [own] if own else map(_commands_in, _MODULES):
        app.add_typer(commands)
    return app


def _commands_in(module: str) -> typer.Typer:
    commands: typer.Typer = importlib.import_module(f"watcher.cli.{module}").app
    return commands


def _names_in(commands: typer.Typer) -> set[object]:
    names = {each.name or getattr(each.callback, "__name__", "") for each in commands.registered_commands}
    return {*names, *(each.name for each in commands.registered_groups)} - {None}


def _command_of(arguments: list[str]) -> str | None:
    """The first argument after the global flags."""
    remaining = iter(arguments)
    for argument in remaining:
        if argument in _VARIABLES:
            next(remaining, None)
        elif argument.partition("=")[0] not in _VARIABLES:
            return argument
    return None


def _show_version(asked: bool) -> None:
    if asked:
        say(f"watcher {__version__}")
        raise typer.Exit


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


def main() -> None:
    tuning.for_starting()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Cron has no locale, and JSON is UTF-8 everywhere.
        sys.stdout.reconfigure(
            encoding=sys.stdout.encoding if sys.stdout.isatty() else "utf-8", errors="replace"
        )
    logging.root.addHandler(_Warnings(logging.WARNING))
    try:
        build_app(_command_of(sys.argv[1:]))(global_flags_first(sys.argv[1:]), prog_name="watcher")
    except WatcherError as error:
        warn(str(error))
        sys.exit(error.exit_code)
