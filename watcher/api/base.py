"""The base class of the API's parts, and decorators that turn a query into a method."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.watches.sync import sync
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


class Part:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._read, self._write = workspace.database.read, workspace.database.write

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @classmethod
    def synced(cls, workspace: Workspace) -> Self:
        """Bring the watches up to date from their files first. If that fails, the workspace is closed."""
        with ExitStack() as on_error:
            on_error.callback(workspace.close)
            for problem in sync(workspace):
                logger.warning("%s", problem)
            on_error.pop_all()
        return cls(workspace)

    def close(self) -> None:
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def reads(query: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Part, P], T]:
    """Make a method that runs `query` in a read transaction."""

    @wraps(query)
    def method(self: Part, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._read() as connection:
            return query(connection, *args, **kwargs)

    return method


def writes(change: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Part, P], T]:
    """Make a method that runs `change` in a write transaction."""

    @wraps(change)
    def method(self: Part, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._write() as connection:
            return change(connection, *args, **kwargs)

    return method
