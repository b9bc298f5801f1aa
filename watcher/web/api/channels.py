"""Channels. An address goes in, and never comes out again."""

from __future__ import annotations

from typing import Literal

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict, Field

from watcher.api.channels import Destination
from watcher.config.mail import MailAccount
from watcher.errors import DeliveryError, UsageError
from watcher.web import lookup
from watcher.web.api.shapes import Limit, Listing, api_router, listing
from watcher.web.lookup import LARGEST, Number, Offset
from watcher.web.state import Shared

router = api_router()


class MailIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    server: str
    port: int | None = Field(None, description="By default 587, 465 or 25, as `tls` has it.")
    tls: Literal["starttls", "ssl", "none"] = "starttls"
    user: str = ""
    password: str = ""
    sender: str = Field("", alias="from", description="By default the user name.")
    to: str = Field(description="Several are parted by commas.")

    def address(self) -> str:
        port = "" if self.port is None else str(self.port)
        return MailAccount(**self.model_dump() | {"port": port}).address()


class ChannelIn(BaseModel):
    """Either `url` or `mail`. With neither `tags` nor `watch_id`, it gets the alerts of all watches."""

    model_config = ConfigDict(extra="forbid")

    url: str | None = Field(None, description="As in the configuration.")
    mail: MailIn | None = None
    label: str | None = Field(None, description="A name to know it by.")
    tags: list[str] = []
    watch_id: int | None = Field(None, ge=1, le=LARGEST)


class ChannelOut(BaseModel):
    id: str
    name: str = Field(description="Its address without the secrets. Two channels can have the same.")
    label: str | None
    tags: list[str]
    watches: list[str] = Field(description="The names or addresses that its `[[channel]]` lists.")
    watch_id: int | None = Field(description="The watch whose own channel it is.")
    file: str | None = Field(description="The file that owns it. It is changed there.")
    waiting: int = Field(description="Alerts that it has not taken yet.")
    error: str | None = Field(description="Why its last digest failed.")

    @classmethod
    def of(cls, row: Destination) -> ChannelOut:
        own = {name: getattr(row, name) for name in ("id", "name", "label", "file", "waiting", "error")}
        scope = {"tags": row.rule.tags, "watches": row.rule.watches, "watch_id": row.watch and row.watch.id}
        return cls.model_validate(own | scope)


class ChannelTest(BaseModel):
    sent: bool
    problem: str | None


@router.get("/channels", tags=["channels"])
def list_channels(
    request: Request, server: Shared, watch: Number = None, after: Offset = 0, limit: Limit = 100
) -> Listing[ChannelOut]:
    """With `watch`, those that get its alerts."""
    alerts = server.watcher.alerts
    if watch is None:
        rows = alerts.destinations(min(after + limit + 1, LARGEST))
    else:
        rows = alerts.destinations_of(lookup.watch(server.browse, watch))
    return listing(
        request, list(enumerate(map(ChannelOut.of, rows[after : after + limit + 1]), after + 1)), limit
    )


@router.post("/channels", tags=["channels"], status_code=201)
def add_channel(server: Shared, given: ChannelIn) -> ChannelOut:
    """Nothing is sent to it."""
    if (given.url is None) == (given.mail is None):
        raise UsageError("Give either url or mail.")
    url = given.mail.address() if given.mail else given.url or ""
    watch = lookup.watch(server.browse, given.watch_id).watch if given.watch_id else None
    server.watcher.alerts.save(new := server.watcher.alerts.draft(url, given.tags, given.label, watch))
    return ChannelOut.of(lookup.channel(server.watcher, new.id))


@router.get("/channels/{channel_id}", tags=["channels"])
def get_channel(server: Shared, channel_id: str) -> ChannelOut:
    return ChannelOut.of(lookup.channel(server.watcher, channel_id))


@router.delete("/channels/{channel_id}", tags=["channels"], status_code=204, response_class=Response)
def remove_channel(server: Shared, channel_id: str) -> None:
    """The alerts that wait for it are kept until they are dropped. One from a file is refused."""
    server.watcher.alerts.remove(lookup.channel(server.watcher, channel_id))


@router.post("/channels/{channel_id}/test", tags=["channels"])
def try_channel(server: Shared, channel_id: str) -> ChannelTest:
    """Send it a sample digest."""
    try:
        server.watcher.alerts.test(lookup.channel(server.watcher, channel_id))
    except DeliveryError as error:
        return ChannelTest(sent=False, problem=str(error))
    return ChannelTest(sent=True, problem=None)
