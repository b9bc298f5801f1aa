"""The files that watches come from, and whether any has changed since it was read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from xxhash import xxh3_128_hexdigest

from watcher.config.settings import Settings

# A list is either in the configuration's `lists`, or was named in a command.
FileRole = Literal["config", "listed", "named"]


@dataclass(frozen=True, slots=True)
class WatchFile:
    path: str
    role: FileRole
    digest: str | None  # of the bytes last read; None when it could not be opened
    problems: tuple[str, ...] = ()


def files_in_use(
    config: Path | None, settings: Settings, known: Mapping[str, WatchFile], named: Sequence[Path] = ()
) -> dict[str, WatchFile]:
    """The files to read. Where two have the same watch, the earlier one's options win."""
    roles: dict[str, FileRole] = {str(config): "config"} if config else {}
    roles |= {str(path): "listed" for path in settings.lists}
    for path, file in sorted(known.items()):
        if file.role == "named" or (file.role == "listed" and not config):
            roles.setdefault(path, file.role)
    for list_path in named:
        roles.setdefault(str(list_path), "named")
    return {path: WatchFile(path, role, _digest(Path(path))) for path, role in roles.items()}


def dropped(in_use: Mapping[str, WatchFile], known: Mapping[str, WatchFile]) -> list[str]:
    # Another worker's configuration is not ours to drop.
    return [path for path, file in known.items() if path not in in_use and file.role != "config"]


def have_changed(in_use: Mapping[str, WatchFile], known: Mapping[str, WatchFile]) -> bool:
    return bool(dropped(in_use, known)) or any(
        path not in known or file != replace(known[path], problems=()) for path, file in in_use.items()
    )


def _digest(path: Path) -> str | None:
    try:
        return xxh3_128_hexdigest(path.read_bytes())
    except OSError:
        return None
