"""Text from files as editors and spreadsheets save them."""

from __future__ import annotations

import logging
import stat
from pathlib import Path

from watcher.errors import UsageError

logger = logging.getLogger(__name__)

MOST_MB = 64
_CLOSE = 0.8  # of the best guess's confidence


def read_bytes(path: Path, what: str) -> bytes:
    try:
        if stat.S_ISREG((status := path.stat()).st_mode) and status.st_size <= MOST_MB << 20:
            return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read the {what} {path}: {error.strerror}") from None
    reason = f"it is larger than {MOST_MB} MB" if path.is_file() else "it is not a file"
    raise UsageError(f"cannot read the {what} {path}: {reason}")


def decode(data: bytes, name: str) -> str:
    """The text, with plain line ends. A file that was cut off or is not text is refused."""
    try:
        text = data.decode("ascii" if data.isascii() and b"\0" not in data else _encoding(data, name))
    except UnicodeError as error:
        raise UsageError(f"{name} is damaged, or only half saved: {error}") from None
    if "\0" in text:
        raise UsageError(f"{name} is not text, or is only half saved")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes, name: str) -> str:
    """The detected encoding, with a warning if it is in doubt. Excel's plain CSV does not state it."""
    import chardet

    found = chardet.detect_all(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data))
    best, *rivals = [
        each["encoding"] or "utf-8" for each in found if each["confidence"] >= _CLOSE * found[0]["confidence"]
    ]
    if any(data.decode(rival, "replace") != data.decode(best, "replace") for rival in rivals):
        logger.warning("%s was read as %s. If its letters come out wrong, save it as UTF-8.", name, best)
    return best
