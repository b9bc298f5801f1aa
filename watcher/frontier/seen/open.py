"""Choosing a watch's seen set."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from watcher.frontier.seen.files import FileBloom, FileSet
from watcher.frontier.seen.protocol import Seen
from watcher.frontier.seen.shared import Keys, RedisBloom, RedisSet
from watcher.model.watch import Watch

if TYPE_CHECKING:
    from redis import Redis


def open_seen(watch: Watch, data_folder: Path, redis: Redis | None) -> Seen:
    if redis is not None:
        return (RedisSet if watch.seen == "set" else RedisBloom)(redis, watch.id)
    return (FileSet if watch.seen == "set" else FileBloom)(_path(data_folder, watch.id, watch.seen))


def erase_seen(watch_id: int, data_folder: Path, redis: Redis | None) -> None:
    """Remove every trace of a watch's URLs, whichever kinds of set it has had."""
    for path in (data_folder / "seen").glob(f"{watch_id}.*"):
        path.unlink(missing_ok=True)
    if redis is not None:
        redis.delete(*Keys(watch_id).all())


def _path(data_folder: Path, watch_id: int, kind: str) -> Path:
    return data_folder / "seen" / f"{watch_id}.{kind}"
