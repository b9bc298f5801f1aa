"""The Python API: what the commands and the web page do, as methods of an open data folder."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from watcher.api.whole import Watcher as Watcher
    from watcher.api.whole import open as open


def __getattr__(name: str) -> Any:
    """Import the whole on first use. `check` and `status` need one part, and start a tenth sooner so."""
    if name not in ("Watcher", "open"):
        raise AttributeError(f"module 'watcher.api' has no attribute {name!r}")
    return getattr(import_module("watcher.api.whole"), name)
