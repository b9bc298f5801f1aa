"""An incremental crawler and change monitor on Scrapy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from watcher.addon import Addon as Addon
    from watcher.api import Watcher as Watcher
    from watcher.api import open as open
    from watcher.errors import WatcherError as WatcherError
    from watcher.standalone import compare as compare
    from watcher.standalone import extract as extract

__version__ = "1.1"

# Imported on first use, so that `compare` loads neither Scrapy nor the store.
_HOMES = {
    "Addon": "addon",
    "Watcher": "api",
    "open": "api",
    "WatcherError": "errors",
    "compare": "standalone",
    "extract": "standalone",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'watcher' has no attribute {name!r}")
    return getattr(import_module(f"watcher.{_HOMES[name]}"), name)
