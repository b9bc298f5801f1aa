"""Logging in and out."""

from __future__ import annotations

import math
import time

from fastapi import APIRouter
from starlette.responses import Response

from watcher.web.access import LOGIN_SECONDS
from watcher.web.feed import home_of
from watcher.web.guard import LOGIN_COOKIE
from watcher.web.screen import Screen, Viewing, own_path, render
from watcher.web.wording import counted

router = APIRouter()


@router.get("/login")
def show_login(screen: Viewing, next: str = "/") -> Response:
    return screen.go(next) if screen.request.state.admitted else _ask(screen, next)


@router.post("/login")
def log_in(screen: Viewing) -> Response:
    request, onward = screen.request, screen.field("next")
    client = request.client.host if request.client else ""
    if wait := screen.server.attempts.begin(client, time.monotonic()):
        said = f"Too many attempts. Try again in {counted(math.ceil(wait / 60), 'minute')}."
        response = _ask(screen, onward, said, 429)
        response.headers["Retry-After"] = str(math.ceil(wait))
        return response
    if not screen.keys.takes_password(screen.field("password")):
        return _ask(screen, onward, "That is not the password.", 403)
    screen.server.attempts.succeed(client)
    cookie = screen.keys.log_in(screen.browse)
    response = screen.go(onward)
    origin = request.headers.get("origin") or home_of(request, screen.server)
    response.set_cookie(
        LOGIN_COOKIE, cookie, LOGIN_SECONDS, secure=origin.startswith("https:"), httponly=True
    )
    return response


@router.post("/logout")
def log_out(screen: Viewing) -> Response:
    screen.keys.log_out(screen.browse, screen.request.cookies.get(LOGIN_COOKIE, ""))
    response = screen.go("/login")
    response.delete_cookie(LOGIN_COOKIE)
    return response


def _ask(screen: Screen, onward: str, problem: str | None = None, status: int = 200) -> Response:
    return render("login.html", status=status, csrf=screen.form_token, next=own_path(onward), problem=problem)
