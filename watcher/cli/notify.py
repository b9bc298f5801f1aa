"""`watcher notify`: see the channels, try them, and send or drop what waits."""

from __future__ import annotations

from typing import Annotated

import typer

from watcher import api
from watcher.api.alerts import ChannelRow
from watcher.cli.options import AsJson
from watcher.cli.output import local_time, say, say_json, table
from watcher.config.channels import validate
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.model.events import iso_time
from watcher.notify.routing import Subscription, channel_key, describe
from watcher.words.plurals import count_of

app = typer.Typer()
notify = typer.Typer(help="See where digests go, try it, and send or drop what waits.", no_args_is_help=True)
app.add_typer(notify, name="notify")

_NO_CHANNEL = (
    'No channel is set. Put notify = ["mailtos://…"] at the top of the configuration, '
    "or add one under Settings in `watcher serve`."
)
Channels = Annotated[
    list[str] | None,
    typer.Argument(metavar="[CHANNEL]...", help="A channel's address, or its number in `notify list`."),
]


@notify.command("list")
def list_channels(as_json: AsJson = False) -> None:
    """List the channels, what each gets, what waits for it, and any that cannot work. Nothing is sent."""
    with api.open() as opened:
        settings, rows = opened.settings, opened.alerts.channels()
    lines = [
        {"number": number, "channel": row.name, "gets": row.gets, "waiting": row.waiting}
        | {"next_digest": row.next_digest and iso_time(row.next_digest), "problem": _problem(row, settings)}
        for number, row in enumerate(rows, 1)
    ]
    if as_json:
        for line in lines:
            say_json(line)
    elif lines:
        shown = (
            line | {"next_digest": local_time(row.next_digest)} for line, row in zip(lines, rows, strict=True)
        )
        cells = ([str(value or "") for value in line.values()] for line in shown)
        table(["#", "Channel", "Gets", "Waiting", "Next digest", "Problem"], cells)
    else:
        say(_NO_CHANNEL)


@notify.command("test")
def try_channels(channels: Channels = None, as_json: AsJson = False) -> None:
    """Send a sample digest to these channels or to all, and say whether each took it."""
    from watcher.notify.send import send_sample

    with api.open() as opened:
        settings, rows = opened.settings, opened.alerts.channels()
    if channels:
        chosen = [_subscription(typed, rows) for typed in channels]
    elif not (chosen := [row.subscription for row in rows if row.subscription]):
        raise UsageError(_NO_CHANNEL)
    failed = False
    for subscription in chosen:
        name, problem = describe(subscription.channel), None
        try:
            send_sample(subscription.channel, settings, public_only=subscription.public_only)
        except DeliveryError as error:
            failed, problem = True, str(error).removeprefix(f"{name}: ")
        if as_json:
            say_json({"channel": name, "sent": problem is None, "problem": problem})
        else:
            say(f"Failed  {name}: {problem}" if problem else f"Sent    {name}")
    if failed:
        raise typer.Exit(DeliveryError.exit_code)


@notify.command("flush")
def flush(as_json: AsJson = False) -> None:
    """Send the waiting alerts now, whatever digest_at says."""
    with api.open() as opened:
        (sent, problems), rows = opened.alerts.flush(), opened.alerts.channels()
    for row in rows:
        if as_json:
            line = {"channel": row.name, "sent": sent.get(row.key, 0), "waiting": row.waiting}
            say_json(line | {"problem": row.error})
        elif sent.get(row.key):
            say(f"Sent {count_of(sent[row.key], 'alert')} to {row.name}")
    if problems:
        raise DeliveryError(f"Not delivered to {'; '.join(problems)}. The alerts are kept.")
    if not as_json and not any(sent.values()):
        say("Nothing waits for a channel in use.")


@notify.command("waiting")
def list_waiting(channels: Channels = None, as_json: AsJson = False) -> None:
    """List the alerts that wait for these channels, or for any."""
    with api.open() as opened:
        rows = opened.alerts.channels()
        chosen = [_choose(typed, rows) for typed in channels] if channels else rows
        found = [(row.name, event) for row in chosen if row.waiting for event in opened.alerts.waiting(row)]
    if as_json:
        for name, event in found:
            say_json({"channel": name} | event.as_json())
    elif found:
        cells = ([name, local_time(event.time), event.url, event.summary] for name, event in found)
        table(["Channel", "Time", "Page", "Summary"], cells)
    else:
        say("Nothing waits.")


@notify.command("drop")
def drop(
    channels: Channels = None,
    taken_out: Annotated[bool, typer.Option("--taken-out", help="All channels that were taken out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give up the alerts that wait for these channels. The changes stay in the history."""
    if not channels and not taken_out:
        raise UsageError("Name a channel by its number in `watcher notify list`, or give --taken-out.")
    with api.open() as opened:
        rows = opened.alerts.channels()
        dropped = opened.alerts.drop([_choose(typed, rows) for typed in channels or ()], taken_out=taken_out)
    if as_json:
        say_json({"dropped": dropped})
    else:
        say(f"Dropped {count_of(dropped, 'waiting alert')}.")


def _problem(row: ChannelRow, settings: Settings) -> str | None:
    from watcher.notify.send import check

    try:
        if row.subscription:
            check(row.subscription.channel, settings, public_only=row.subscription.public_only)
    except UsageError as error:
        return str(error)
    return row.error and row.error.removeprefix(f"{row.name}: ")


def _subscription(typed: str, rows: list[ChannelRow]) -> Subscription:
    if not typed.isdecimal():
        return Subscription(validate(typed), "a test")
    if not (subscription := _choose(typed, rows).subscription):
        raise UsageError(f"Channel {typed} was taken out, and its address is not kept.")
    return subscription


def _choose(typed: str, rows: list[ChannelRow]) -> ChannelRow:
    for number, row in enumerate(rows, 1):
        if typed == str(number) or channel_key(typed.strip()) == row.key:
            return row
    name = typed if typed.isdecimal() else describe(typed)
    raise UsageError(f"There is no channel {name}; `watcher notify list` shows their numbers.")
