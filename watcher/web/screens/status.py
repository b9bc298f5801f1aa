"""Workers, hosts and channels."""

from __future__ import annotations

import time

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Choice
from watcher.check.status import status
from watcher.errors import DeliveryError
from watcher.notify.deliver import channel_key
from watcher.notify.routing import Audience, audiences, describe
from watcher.notify.sample import sample_event
from watcher.notify.send import send
from watcher.web import lookup
from watcher.web.feed import home_of
from watcher.web.screen import Screen, Viewing
from watcher.web.state import Note
from watcher.web.wording import link

router = APIRouter()


@router.get("/status")
def show_status(screen: Viewing) -> Response:
    failing = screen.browse.failing_channels()
    _, troubled = screen.browse.count_chosen(Choice(standing="failing"))
    channels = [
        (key, describe(audience.channel), audience.gets, failing.get(channel_key(audience.channel)))
        for key, audience in _audiences(screen).items()
    ]
    feed = home_of(screen.request, screen.server) + link("/feed.atom", token=screen.feed_token)
    state = status(screen.server.workspace)
    return screen.show(
        "status.html", state=state, troubled=troubled, channels=channels, feed=feed, settings=screen.settings
    )


@router.post("/status/channels/{key}/test")
def try_channel(screen: Viewing, key: str) -> Response:
    audience, now = lookup.found(_audiences(screen).get(key), "such channel"), time.time()
    try:
        send(audience.channel, [sample_event(now)], screen.settings, now, public_only=audience.public_only)
    except DeliveryError as error:
        return screen.go("/status", Note(f"The test did not arrive. {error}", problem=True))
    return screen.go("/status", f"A test was sent: {describe(audience.channel)}")


def _audiences(screen: Screen) -> dict[str, Audience]:
    found = audiences(screen.browse.watches_with_channels(), screen.settings)
    return {screen.keys.alias(audience.channel): audience for audience in found}
