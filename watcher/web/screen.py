"""One request for a screen: its form, and the ways to answer it."""

from __future__ import annotations

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse, Response

from watcher.api import Watcher
from watcher.api.browse import Browse
from watcher.config.settings import Settings
from watcher.web.access import Keys, same
from watcher.web.guard import LOGIN_COOKIE, MOST_UPLOAD_MB
from watcher.web.refusals import own_path as own_path
from watcher.web.state import Note, Server, Shared
from watcher.web.templating import templates

T = TypeVar("T")
PER_SCREEN = 50
INBOX_ONLY = "inbox only"  # the fact that someone has declined to set up a channel
_NOTE_COOKIE = "watcher_note"
_MOST_UNREAD_COUNTED = 1000


@dataclass(frozen=True, slots=True)
class Screen:
    request: Request
    server: Server
    form: FormData

    @property
    def watcher(self) -> Watcher:
        return self.server.watcher

    @property
    def browse(self) -> Browse:
        return self.server.browse

    @property
    def settings(self) -> Settings:
        return self.server.settings

    @property
    def keys(self) -> Keys:
        keys: Keys = self.request.state.keys
        return keys

    @property
    def form_token(self) -> str:
        return self.keys.form_token(self.request.cookies.get(LOGIN_COOKIE, ""))

    @property
    def feed_token(self) -> str | None:
        return self.keys.feed_token if self.keys.password else None

    @property
    def is_fresh(self) -> bool:
        """Whether the form was one of ours, shown under the present login and password."""
        return same(self.form_token, self.field("csrf"))

    def field(self, name: str) -> str:
        return next(reversed(self.fields(name)), "")

    def fields(self, name: str) -> list[str]:
        return [value.replace("\0", "") for value in self.form.getlist(name) if isinstance(value, str)]

    def show(self, template: str, *, status: int = 200, **values: Any) -> Response:
        unread = self.browse.count_unread(_MOST_UNREAD_COUNTED)
        note_key, url = self.request.cookies.get(_NOTE_COOKIE), self.request.url
        frame = {
            "unread": f"{unread - 1}+" if unread == _MOST_UNREAD_COUNTED else unread,
            "note": self.server.notes.take(note_key) if note_key else None,
            "csrf": self.form_token,
            "locked": self.keys.password is not None,
            "feed_token": self.feed_token,
            "failing_channels": self.watcher.alerts.failing(),
            "needs_channel": not (self.browse.fact(INBOX_ONLY) or self.watcher.alerts.has_channels()),
            "here": f"{url.path}?{url.query}" if url.query else url.path,
        }
        response = render(template, status=status, **frame | values)
        if note_key:
            response.delete_cookie(_NOTE_COOKIE)
        return response

    def back(self, otherwise: str, note: Note | str | None = None) -> Response:
        """Redirect to the screen that held the form."""
        return self.go(own_path(self.field("back"), otherwise), note)

    def go(self, path: str, note: Note | str | None = None) -> Response:
        """Redirect to a screen of ours, with a note on what was done."""
        response = RedirectResponse(own_path(path), 303)
        if note:
            key = self.server.notes.put(Note(note) if isinstance(note, str) else note)
            response.set_cookie(_NOTE_COOKIE, key, max_age=60, httponly=True)
        return response


def render(template: str, *, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(templates.get_template(template).render(values).encode(errors="replace"), status)


def screenful(rows: list[T]) -> tuple[list[T], bool]:
    """The rows to show, and whether more follow. `rows` has PER_SCREEN + 1 at most."""
    return rows[:PER_SCREEN], len(rows) > PER_SCREEN


async def _unchecked(request: Request, server: Shared) -> AsyncIterator[Screen]:
    if request.method == "GET":
        yield Screen(request, server, FormData())
        return
    async with request.form(max_files=1, max_fields=5000, max_part_size=MOST_UPLOAD_MB << 20) as form:
        yield Screen(request, server, form)


Unchecked = Annotated[Screen, Depends(_unchecked)]  # its route must ask `is_fresh` itself


async def _checked(screen: Unchecked) -> Screen:
    if screen.request.method != "GET" and not screen.is_fresh:
        raise HTTPException(403, "This form is out of date, so nothing was done. Go back and send it again.")
    return screen


Viewing = Annotated[Screen, Depends(_checked)]
