"""Text from files as editors and spreadsheets save them."""

from __future__ import annotations

import codecs
import stat
from pathlib import Path

from watcher.errors import UsageError

MOST_MB = 64
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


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
    declared = _declared_encoding(data)
    decoder = codecs.getincrementaldecoder(declared or "utf-8")()
    try:
        text = decoder.decode(data)
    except UnicodeError:
        if declared:
            raise UsageError(f"{name} is damaged: it starts as {declared.upper()}, then is not") from None
        text = _legacy_text(data)
    else:
        if decoder.getstate()[0]:
            # After plain ASCII, a lone last byte is likelier a Windows letter than half a character.
            if declared or not text.isascii():
                raise UsageError(f"{name} ends in the middle of a character; it seems only half saved")
            text = _legacy_text(data)
    if "\0" in text:
        raise UsageError(f"{name} is not text, or is only half saved")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _declared_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Addresses are ASCII, so UTF-16 without a mark shows as a zero in every other byte.
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > 4 * min(even, odd) and max(even, odd) * 5 > len(data[:400]):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _legacy_text(data: bytes) -> str:
    """Excel's plain CSV is in the system's code page. Guessers misread Western text, so it is the default."""
    import re

    from charset_normalizer import from_bytes

    foreign_words = b" ".join(re.findall(rb"[^\x00-\x40]*[\x80-\xff]{3}[^\x00-\x40]*", data[:20_000]))
    if foreign_words:
        pages = ["cp1251", "gb18030", "cp932", "cp1253", "cp1256", "cp949", "big5", "cp1255", "cp1252"]
        if best := from_bytes(foreign_words, cp_isolation=pages).best():
            return data.decode(best.encoding, "replace")
    return data.decode("cp1252", "replace")
