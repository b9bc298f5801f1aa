"""The routes behind the guard, and errors as screens or JSON."""

from __future__ import annotations

import gc
import json

from fastapi import FastAPI, Request
from fastapi.exception_handlers import request_validation_exception_handler
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from watcher import __version__
from watcher.errors import PageError, UsageError, WatcherError
from watcher.web import feed, service
from watcher.web.api import actions as actions_api
from watcher.web.api import channels as channels_api
from watcher.web.api import history as history_api
from watcher.web.api import items as items_api
from watcher.web.api import rules as rules_api
from watcher.web.api import watches as watches_api
from watcher.web.api.shapes import problems
from watcher.web.guard import Guard
from watcher.web.refusals import is_for_programs, refuse
from watcher.web.screens import (
    add,
    blocks,
    changes,
    channels,
    edit,
    inbox,
    login,
    prices,
    rules,
    settings,
    status,
    together,
    versions,
    watch,
    watches,
)
from watcher.web.state import Server
from watcher.web.templating import template_names, templates

_DESCRIPTION = (
    "With a password set, send the token from `watcher token` as `Authorization: Bearer`. "
    "A list has `items` and `next`: the address of its next page, or null."
)


def create_app(server: Server) -> FastAPI:
    # The stock documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="watcher",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        responses=problems(400, 403, 413, 503),  # the guard gives these on any route
    )
    app.state.server = server
    for screens in (
        inbox,
        changes,
        rules,
        together,
        versions,
        edit,
        watches,
        watch,
        add,
        blocks,
        prices,
        status,
        settings,
        channels,
        login,
    ):
        app.include_router(screens.router, include_in_schema=False)
    for part in (watches_api, actions_api, channels_api, history_api, items_api, rules_api, feed, service):
        app.include_router(part.router)
    for kind in (HTTPException, RequestValidationError, WatcherError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, server=server)
    return app


def warm_up() -> None:
    """Compile the templates and freeze the heap, so that the first screens are fast too."""
    for name in template_names():
        templates.get_template(name)
    gc.freeze()  # a full collection would walk all that is imported, in the middle of some request


def _repeatable(error: RequestValidationError, request: Request) -> RequestValidationError:
    """The error with inputs that JSON can hold, and without a channel's, which may be its password."""

    def shown(value: object) -> object:
        text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace")
        return (
            None if request.url.path.startswith("/api/v1/channels") else json.loads(text, parse_constant=str)
        )

    return RequestValidationError([fault | {"input": shown(fault.get("input"))} for fault in error.errors()])


async def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, RequestValidationError):
        if is_for_programs(request):
            return await request_validation_exception_handler(request, _repeatable(error, request))
        code, message = 404, "There is nothing at this address."
    elif isinstance(error, HTTPException):
        code, message, headers = error.status_code, error.detail, error.headers
        if message in ("Not Found", "Method Not Allowed") and not is_for_programs(request):
            message = "There is nothing at this address."
    else:
        code, message = 400 if isinstance(error, UsageError | PageError) else 503, str(error)
    return refuse(request, code, message, headers)
