"""A folder of labelled pages: `truth.json`, and `ID.html` or `ID.html.gz` for each of its keys."""

from __future__ import annotations

import gzip
import json
import tarfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from watcher.documents.classifier.features import Measures, measure
from watcher.documents.classifier.layout import Array
from watcher.documents.html.read import read_html
from watcher.errors import PageError, UsageError
from watcher.model.content import Snapshot, Version
from watcher.model.watch import Limits, Watch
from watcher.training.labels import Truth, label_blocks

FOLDS = 4
_TEXT_KEYS = ("url", "type", "title", "author", "date", "text")
_SECOND_LEVELS = frozenset({"co", "com", "org", "net", "gov", "ac", "edu", "or", "ne", "go"})


@dataclass(frozen=True, slots=True)
class Example:
    path: Path
    site: str
    truth: Truth
    page: Measures
    labels: Array


def read_corpus(folders: Iterable[Path], report: Callable[[str], None]) -> list[Example]:
    """Every usable page. The others are reported and passed over."""
    examples = []
    for folder in folders:
        for key, entry in sorted(read_truth(folder / "truth.json").items()):
            try:
                examples.append(_example(folder, key, _truth(entry)))
            except (PageError, OSError, EOFError, ValueError, zlib.error) as error:
                report(f"{folder / key} is left out: {error}")
    if not examples:
        raise UsageError("There is no usable labelled page. docs/extraction.md describes the folder.")
    return examples


def labelled_pages(folder: Path) -> list[tuple[Path, Truth]]:
    return [
        (page_path(folder, key), _truth(entry))
        for key, entry in sorted(read_truth(folder / "truth.json").items())
    ]


def pair_folders(folder: Path) -> list[Path]:
    """A folder for each document, with its labels in `pairs.json` and its snapshots in `pages.tar.xz`."""
    if found := sorted(path.parent for path in folder.glob("*/pairs.json")):
        return found
    raise UsageError(f"{folder} holds no folder with a pairs.json. docs/noise.md describes the layout.")


def read_snapshots(folder: Path) -> dict[str, Version | None]:
    url = json.loads((folder / "pairs.json").read_bytes())["url"]
    with tarfile.open(folder / "pages.tar.xz") as archive:
        members = ((Path(each.name).name, archive.extractfile(each)) for each in archive)
        return {name: read_saved(file.read(), url) for name, file in members if file}


def read_saved(body: bytes, url: str) -> Version | None:
    """Read an archived page, as UTF-8 if it is valid as that, whatever its meta tag says."""
    charset = "; charset=utf-8" * (body.decode(errors="ignore").encode() == body)
    try:
        return read_html(Snapshot(url, body, f"text/html{charset}"), Watch(url), Limits())
    except PageError:
        return None


def split_by_site(examples: Sequence[Example], folds: int) -> list[int]:
    """Each example's fold. A site's pages share one, since they share a template."""
    sites = sorted({example.site for example in examples}, key=lambda site: (zlib.crc32(site.encode()), site))
    places = {site: place for place, site in enumerate(sites)}
    return [places[example.site] % folds for example in examples]


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


def read_truth(path: Path) -> dict[str, Any]:
    try:
        entries = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"{path} is not JSON: {error}") from error
    if not isinstance(entries, dict):
        raise UsageError(f"{path} must be an object with a key for each page.")
    return entries


def _truth(entry: object) -> Truth:
    if not isinstance(entry, dict):
        raise ValueError("its entry in truth.json is not an object")
    texts = {key: entry[key] for key in _TEXT_KEYS if entry.get(key) is not None}
    wanted, unwanted = entry.get("with") or [], entry.get("without") or []
    if not isinstance(wanted, list) or not isinstance(unwanted, list):
        raise ValueError("`with` and `without` must be lists")
    if not all(isinstance(each, str) for each in (*texts.values(), *wanted, *unwanted)):
        raise ValueError("its labels must be strings")
    if "text" not in texts and not wanted:
        raise ValueError("it has neither `text` nor `with`")
    return Truth(**texts, wanted=tuple(wanted), unwanted=tuple(unwanted))


def _example(folder: Path, key: str, truth: Truth) -> Example:
    path = page_path(folder, key)
    version = read_page(path, truth.url)
    if not version.blocks:
        raise PageError("it has no text")
    return Example(
        path, site_of(truth.url) or key, truth, measure(version), label_blocks(version.blocks, truth)
    )


def page_path(folder: Path, key: str) -> Path:
    packed = folder / f"{key}.html.gz"
    return packed if packed.exists() else folder / f"{key}.html"


def read_page(path: Path, url: str) -> Version:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return read_html(Snapshot(url, body), Watch(url), Limits())


def site_of(url: str) -> str:
    parts = (urlsplit(url).hostname or "").split(".")
    return ".".join(parts[-3:] if len(parts) > 2 and parts[-2] in _SECOND_LEVELS else parts[-2:])
