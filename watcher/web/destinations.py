"""Where a watch's alerts go."""

from watcher.model.watch import StoredWatch
from watcher.notify.routing import describe
from watcher.web.screen import Screen


def destinations(screen: Screen, stored: StoredWatch) -> list[str]:
    return [describe(channel) for channel in stored.watch.notify]
