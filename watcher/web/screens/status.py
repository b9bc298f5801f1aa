"""Workers, hosts and channels."""

from __future__ import annotations

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.alerts import ChannelRow
from watcher.api.browse import Choice
from watcher.check.status import status
from watcher.errors import DeliveryError
from watcher.notify.send import send_sample
from watcher.web import lookup
from watcher.web.feed import home_of
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Note
from watcher.web.wording import link
from watcher.words.plurals import count_of

router = APIRouter()
_MOST_LISTED = 100


@router.get("/status")
def show_status(screen: Viewing) -> Response:
    _, failing = screen.browse.count_chosen(Choice(standing="failing"))
    channels = _channels(screen, _MOST_LISTED)
    feed = home_of(screen.request, screen.server) + link("/feed.atom", token=screen.feed_token)
    state, broken = status(screen.server.workspace), screen.browse.broken_sites(51)
    named = screen.watcher.alerts.destinations(_MOST_LISTED + 1)
    return screen.show(
        "status.html",
        state=state,
        failing=failing,
        broken=broken,
        channels=channels,
        titles={row.rule.url: row.title for row in reversed(named)},
        cut_at=_MOST_LISTED if len(named) > _MOST_LISTED else None,
        feed=feed,
        settings=screen.settings,
    )


@router.post("/status/channels/{key}/test")
def try_channel(screen: Viewing, key: str) -> Response:
    row = lookup.found(_channels(screen).get(key), "such channel")
    subscription = lookup.found(row.subscription, "such channel")
    try:
        send_sample(subscription.channel, screen.settings, public_only=subscription.public_only)
    except DeliveryError as error:
        return screen.go("/status", Note(f"The test did not arrive. {error}", problem=True))
    return screen.go("/status", f"A test was sent: {row.name}")


@router.post("/status/channels/{key}/drop")
def drop_waiting(screen: Viewing, key: str) -> Response:
    dropped = screen.watcher.alerts.drop([lookup.found(_channels(screen).get(key), "such channel")])
    return screen.go(
        "/status", f"Dropped {count_of(dropped, 'waiting alert')}. The changes stay in the inbox."
    )


def _channels(screen: Screen, limit: int | None = None) -> dict[str, ChannelRow]:
    rows = screen.watcher.alerts.channels(limit)
    return {screen.keys.alias(row.subscription.channel if row.subscription else row.key): row for row in rows}
