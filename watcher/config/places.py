"""Where the data folder and the configuration are."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_data_path

from watcher.config.file import read_settings
from watcher.config.settings import Settings
from watcher.errors import UsageError

CONFIG_NAME = "watcher.toml"
_LAST_CONFIG = "config-path"


def data_folder(named: str | Path | None = None) -> Path:
    if named := named or os.environ.get("WATCHER_DATA"):
        return Path(named).expanduser().absolute()
    return user_data_path("watcher", appauthor=False)


def config_path(folder: Path, named: str | Path | None = None) -> Path | None:
    """The file that is named, else the one last used with this folder, else one in the usual places."""
    if named := named or os.environ.get("WATCHER_CONFIG"):
        path = Path(os.path.abspath(Path(named).expanduser()))  # noqa: PTH100 (resolve() would pin a symlink)
        if not path.exists():
            raise UsageError(f"The configuration {path} does not exist. Check WATCHER_CONFIG or --config.")
        return path
    if last := _last_config(folder):
        if not last.exists():
            raise UsageError(
                f"The configuration {last}, which {folder} was last used with, does not exist. "
                f"Put it back, name another with --config, or delete {folder / _LAST_CONFIG} to do without."
            )
        return last
    return next((path for path in (Path.cwd() / CONFIG_NAME, folder / CONFIG_NAME) if path.is_file()), None)


def current_settings() -> Settings:
    """The settings alone, for commands that need no database."""
    return read_settings(config_path(data_folder()))


def remember_config(folder: Path, path: Path | None) -> None:
    """Note the configuration's path in the data folder, since cron and Scrapyd start in other folders."""
    if path and path != _last_config(folder):
        draft = folder / f"{_LAST_CONFIG}.{os.getpid()}"
        draft.write_bytes(os.fsencode(path))
        draft.replace(folder / _LAST_CONFIG)


def _last_config(folder: Path) -> Path | None:
    try:
        written = (folder / _LAST_CONFIG).read_bytes()
    except OSError:
        return None
    return Path(os.fsdecode(written)) if written else None
