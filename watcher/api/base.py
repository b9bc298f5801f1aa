"""What the parts of the API share: the workspace, and the way to make a method of a query."""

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
    @wraps(query)
    def method(self: Part, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._read() as connection:
            return query(connection, *args, **kwargs)

    return method


def writes(change: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Part, P], T]:
    @wraps(change)
    def method(self: Part, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._write() as connection:
            return change(connection, *args, **kwargs)

    return method
