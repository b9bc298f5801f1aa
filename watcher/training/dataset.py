"""The blocks of a corpus as a table of features, for Weka and other tools."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from typing import TextIO

from watcher.documents.classifier.model import CLASSES, as_rows
from watcher.training.corpus import Example
from watcher.training.labels import UNKNOWN

# What could start a formula in a spreadsheet, or end a value in ARFF.
_UNSAFE = re.compile(r"^\W|[^\w.-]")


def write_csv(examples: Sequence[Example], file: TextIO) -> int:
    """Returns the number of blocks written."""
    csv.writer(file, lineterminator="\n").writerow(["site", "page", *examples[0].page.columns, "class"])
    return _write_rows(examples, file)


def write_arff(examples: Sequence[Example], file: TextIO) -> int:
    file.write("@relation blocks\n\n")
    for name, values in zip(("site", "page"), zip(*map(_names, examples), strict=True), strict=True):
        file.write(f"@attribute {name} {{{','.join(sorted(set(values)))}}}\n")
    file.writelines(f"@attribute {name} numeric\n" for name in examples[0].page.columns)
    file.write(f"@attribute class {{{','.join(CLASSES)}}}\n\n@data\n")
    return _write_rows(examples, file)


def _write_rows(examples: Sequence[Example], file: TextIO) -> int:
    return sum(bool(file.write(line)) for example in examples for line in _lines(example))


def _lines(example: Example) -> Iterator[str]:
    site, page = _names(example)
    numbers = ",".join(["%.5g"] * len(example.page.columns))
    for row, label in zip(as_rows(example.page.columns).tolist(), example.labels, strict=True):
        if label != UNKNOWN:
            yield f"{site},{page},{numbers % tuple(row)},{CLASSES[label]}\n"


def _names(example: Example) -> tuple[str, str]:
    return _UNSAFE.sub("_", example.site), _UNSAFE.sub("_", example.path.name.rpartition(".html")[0])
