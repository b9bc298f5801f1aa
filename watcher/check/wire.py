"""watcher's own values as bytes, for the pipe to a reader process. Unlike pickle, it calls no other code."""

import sys
from dataclasses import fields, is_dataclass
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import msgpack

from watcher.errors import WatcherError

_PLAIN: dict[str, Any] = {kind.__name__: kind for kind in (tuple, set, frozenset, Decimal, Path)}
_KIND = "\0kind"


def send(pipe: IO[bytes], value: object) -> None:
    data = msgpack.packb(value, default=_encode, strict_types=True, unicode_errors="surrogatepass")
    pipe.write(len(data).to_bytes(8))
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Raises EOFError where the other side has ended."""
    size = int.from_bytes(pipe.read(8))
    if not size or len(data := pipe.read(size)) < size:
        raise EOFError
    return msgpack.unpackb(data, object_hook=_decode, strict_map_key=False, unicode_errors="surrogatepass")


def _encode(value: Any) -> object:
    kind = type(value)
    name = f"{kind.__module__}:{kind.__name__}"
    if is_dataclass(value):
        return {_KIND: name, "of": [getattr(value, field.name) for field in fields(value)]}
    if isinstance(value, WatcherError):
        return {_KIND: name, "of": [str(value), *vars(value).values()]}
    if isinstance(value, tuple | set | frozenset):
        return (
            {_KIND: name, "of": list(value)}
            if hasattr(value, "_fields")
            else {_KIND: kind.__name__, "of": [list(value)]}
        )
    if isinstance(value, Decimal | Path):
        return {_KIND: "Path" if isinstance(value, Path) else "Decimal", "of": [str(value)]}
    if isinstance(value, str | float):  # an enumeration's, or NumPy's
        return str(value) if isinstance(value, str) else float(value)
    raise TypeError(f"{name} cannot be sent")


def _decode(found: dict[Any, Any]) -> object:
    if (name := found.get(_KIND)) is None:
        return found
    module, _, own_name = name.partition(":")
    kind = _PLAIN.get(name) or getattr(sys.modules[module], own_name)
    is_ours = module.startswith("watcher.") and isinstance(kind, type)
    if name in _PLAIN or (is_ours and (is_dataclass(kind) or issubclass(kind, tuple | WatcherError))):
        return kind(*found["of"])
    raise TypeError(f"{name} cannot be received")
