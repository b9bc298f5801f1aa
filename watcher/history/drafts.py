"""Files that appear whole or not at all."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from watcher.errors import UsageError, WatcherError


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """A path to write to, in a private folder of its own. It takes the target's place at the end."""
    if target.is_dir():
        raise UsageError(f"{target} is a folder. Name a file.")
    if not target.parent.is_dir():
        raise UsageError(f"The folder {target.parent} does not exist.")
    if target.exists() and not target.is_file():
        raise UsageError(f"{target} is not an ordinary file.")
    try:
        with tempfile.TemporaryDirectory(prefix=".watcher-", dir=target.resolve().parent) as folder:
            draft = Path(folder, "draft")
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target.resolve())
    except OSError as error:
        raise WatcherError(f"{target} cannot be written: {error.strerror}. It was left as it was.") from error
