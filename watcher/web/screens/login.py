"""Logging in and out, and changing the password."""

from __future__ import annotations

import math
import time

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from watcher.errors import UsageError
from watcher.web.access import LOGIN_SECONDS, Keys, set_password
from watcher.web.feed import home_of
from watcher.web.guard import LOGIN_COOKIE
from watcher.web.screen import Screen, Unchecked, Viewing, own_path, render
from watcher.web.state import Note
from watcher.words.plurals import count_of

router = APIRouter()


@router.get("/login")
def show_login(screen: Viewing, next: str = "/", unsaved: bool = False) -> Response:
    if screen.request.state.admitted:
        return screen.go(next)
    ended = "Your login has ended, so that was not done. Log in, and you are taken back to do it again."
    return _login_page(screen, next, ended if unsaved else None)


@router.post("/login")
def log_in(screen: Unchecked) -> Response:
    onward = screen.field("next")
    if not screen.is_fresh:
        if not screen.request.state.admitted:
            return _login_page(screen, onward, "This page was out of date. Give the password again.", 403)
        if screen.keys.password is None:
            raise HTTPException(403, "This page was out of date: there is no password any more.")
        return screen.go(onward)  # another tab has logged in
    try:
        _check_password(screen, screen.field("password"))
    except HTTPException as error:
        response = _login_page(screen, onward, error.detail, error.status_code)
        response.headers.update(error.headers or {})
        return response
    return _logged_in(screen, screen.keys, screen.go(onward))


@router.post("/logout")
def log_out(screen: Viewing) -> Response:
    screen.keys.log_out(screen.browse, screen.request.cookies.get(LOGIN_COOKIE, ""))
    response = screen.go("/login")
    response.delete_cookie(LOGIN_COOKIE)
    return response


@router.post("/settings/password")
def change_password(screen: Viewing) -> Response:
    new = None if screen.field("do") == "remove" else screen.field("new")
    try:
        if screen.server.access.password_is_fixed:
            raise UsageError("It is set by WATCHER_PASSWORD, in the server's environment.")
        if new is None and not may_be_open(screen):
            raise UsageError("Other machines can reach this page, so it needs one.")
        if new is not None and new != screen.field("again"):
            raise UsageError("The two new ones differ.")
        if screen.keys.password is not None:
            _check_password(screen, screen.field("current"), "That is not the present one.")
        set_password(screen.browse, new)
    except (UsageError, HTTPException) as error:
        why = error.detail if isinstance(error, HTTPException) else error
        return screen.go("/settings", Note(f"The password stays as it was. {why}", problem=True))
    if new is None:
        return screen.go("/settings", "The password is removed.")
    said = "The password is set. All other logins have ended, and the feed has a new address."
    return _logged_in(screen, screen.server.access.keys(), screen.go("/settings", said))


def may_be_open(screen: Screen) -> bool:
    """Whether nothing shows that other machines reach the page, directly or through a proxy."""
    return not (
        screen.server.exposed or screen.settings.web_url or "x-forwarded-for" in screen.request.headers
    )


def _check_password(screen: Screen, given: str, wrong: str = "That is not the password.") -> None:
    client = screen.request.client.host if screen.request.client else ""
    if wait := screen.server.attempts.begin(client, time.monotonic()):
        said = f"Too many attempts. Try again in {count_of(math.ceil(wait / 60), 'minute')}."
        raise HTTPException(429, said, {"Retry-After": str(math.ceil(wait))})
    if not screen.keys.takes_password(given):
        raise HTTPException(403, wrong)
    screen.server.attempts.succeed(client)


def _logged_in(screen: Screen, keys: Keys, response: Response) -> Response:
    cookie = keys.log_in(screen.browse)
    origin = screen.request.headers.get("origin") or home_of(screen.request, screen.server)
    response.set_cookie(
        LOGIN_COOKIE, cookie, LOGIN_SECONDS, secure=origin.startswith("https:"), httponly=True
    )
    return response


def _login_page(screen: Screen, onward: str, problem: str | None = None, status: int = 200) -> Response:
    return render("login.html", status=status, csrf=screen.form_token, next=own_path(onward), problem=problem)
