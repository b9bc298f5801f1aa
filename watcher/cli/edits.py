"""Edits in a terminal: under their headings, with the changed words marked."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from watcher.cli.output import styled
from watcher.diff.words import mark
from watcher.model.events import Edit

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_SIGNS = {"added": "+", "removed": "-", "changed": "~", "moved": ">"}
# Without colour, the brackets of `git diff --word-diff` mark the words.
_MARKS = {"same": ("", "{}"), "removed": ("red strike", "[-{}-]"), "added": ("bold green", "{{+{}+}}")}


def print_edits(edits: Iterable[Edit], console: Console, indent: int = 0) -> None:
    margin, colour = " " * indent, console.color_system is not None and not console.no_color
    for section, group in groupby(edits, key=lambda edit: edit.section):
        if section:
            console.print(styled(margin + section, "cyan"), soft_wrap=True)
        for edit in group:
            line = styled(f"{margin}{_SIGNS[edit.op]} ") + _marked(edit, colour)
            if edit.link:
                line += styled(f"  {edit.link}", "dim")
            if edit.ignored:
                line += styled(f"  (ignored: {edit.ignored})", "yellow")
            console.print(line, soft_wrap=True)


def _marked(edit: Edit, colour: bool) -> Text:
    if edit.op != "changed":
        return styled(edit.after or edit.before, {"added": "green", "removed": "red"}.get(edit.op, ""))
    text = styled("")
    for kind, words in mark(edit.before, edit.after):
        style, brackets = _MARKS[kind]
        text += styled(words if colour else brackets.format(words), style)
    return text
