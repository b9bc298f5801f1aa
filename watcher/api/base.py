"""The base class of the API's parts, and decorators that turn a query into a method."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")


class Part:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._read, self._write = workspace.database.read, workspace.database.write

    @property
    def settings(self) -> Settings:
        return self.workspace.settings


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
