"""An incremental crawler and change monitor on Scrapy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from watcher.addon import Addon as Addon

__version__ = "1.0"

# Imported on first use, so that `compare` loads neither Scrapy nor the store.
_HOMES = {"Addon": "addon"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'watcher' has no attribute {name!r}")
    return getattr(import_module(f"watcher.{_HOMES[name]}"), name)
