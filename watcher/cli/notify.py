"""`watcher notify`: see the channels, and try them."""

from __future__ import annotations

import time
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json, table
from watcher.config.channels import validate
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.notify.routing import Audience, audiences, describe
from watcher.notify.sample import sample_event

app = typer.Typer()
notify = typer.Typer(help="See where digests go, and try it.", no_args_is_help=True)
app.add_typer(notify, name="notify")

_NO_CHANNEL = 'No channel is set. Put notify = ["mailtos://…"] at the top of the configuration.'


@notify.command("list")
def list_channels(as_json: AsJson = False) -> None:
    """List the channels, what each gets, and any that cannot work as written. Nothing is sent."""
    from watcher.notify.send import check

    settings, known = _audiences()
    lines = []
    for number, audience in enumerate(known, 1):
        try:
            check(audience.channel, settings, public_only=audience.public_only)
            problem = None
        except UsageError as error:
            problem = str(error)
        name = describe(audience.channel)
        lines.append({"number": number, "channel": name, "gets": audience.gets, "problem": problem})
    if as_json:
        for line in lines:
            say_json(line)
    elif lines:
        rows = ([str(value or "") for value in line.values()] for line in lines)
        table(["#", "Channel", "Gets", "Problem"], rows)
    else:
        say(_NO_CHANNEL)


@notify.command("test")
def try_channels(
    channels: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CHANNEL]...", help="A channel's address, or its number in `notify list`. Default: all."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Send a sample digest, and say whether each channel took it."""
    from watcher.notify.send import send

    settings, known = _audiences()
    chosen = [_choose(channel, known) for channel in channels] if channels else known
    if not chosen:
        raise UsageError(_NO_CHANNEL)
    failed = False
    for audience in chosen:
        now, name, problem = time.time(), describe(audience.channel), None
        try:
            send(audience.channel, [sample_event(now)], settings, now, public_only=audience.public_only)
        except DeliveryError as error:
            failed, problem = True, str(error).removeprefix(f"{name}: ")
        if as_json:
            say_json({"channel": name, "sent": problem is None, "problem": problem})
        else:
            say(f"Failed  {name}: {problem}" if problem else f"Sent    {name}")
    if failed:
        raise typer.Exit(DeliveryError.exit_code)


def _audiences() -> tuple[Settings, list[Audience]]:
    with api.open() as opened:
        watches = (row.stored.watch for row in opened.watches() if row.stored.state == "active")
        return opened.settings, audiences(watches, opened.settings)


def _choose(typed: str, known: list[Audience]) -> Audience:
    if not typed.isdecimal():
        return Audience(validate(typed), "a test")
    if not 1 <= int(typed) <= len(known):
        raise UsageError(f"There is no channel {typed}; `watcher notify list` shows their numbers.")
    return known[int(typed) - 1]
