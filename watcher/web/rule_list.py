"""A watch's rules, as its screen lists them."""

from watcher.model.pages import Page
from watcher.model.watch import StoredWatch
from watcher.web.screen import Screen


def listed_rules(screen: Screen, stored: StoredWatch, seed: Page) -> list[tuple[str, str]]:
    keys = ("select", "exclude", "ignore", "matters", "trigger")
    return [(key, value) for key in keys for value in getattr(stored.watch, key)]
