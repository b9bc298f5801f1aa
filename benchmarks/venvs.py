"""Finding a peer. Each may need an environment of its own, since their dependencies conflict."""

import argparse
import json
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_VERSION = "import sys, importlib.metadata as m; print(m.version(sys.argv[1]))"


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    python: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def call(self, *arguments: str | Path) -> list[Any]:
        """The lines that `peer_calls.py` prints for these arguments."""
        script = Path(__file__).with_name("peer_calls.py")
        return list(map(json.loads, subprocess.check_output([self.python, script, *arguments]).splitlines()))


def parser_with_venvs(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    where = "a virtual environment with peers in it; without any, the python on PATH"
    parser.add_argument("--venv", type=Path, action="append", default=[], help=where)
    return parser


def find_peer(distribution: str, venvs: Sequence[Path]) -> Peer:
    """In the first environment that has it."""
    pythons = [str(venv.absolute() / "bin/python") for venv in venvs] or [shutil.which("python") or "python"]
    for python in pythons:
        asked = subprocess.run([python, "-c", _VERSION, distribution], capture_output=True, text=True)
        if not asked.returncode:
            return Peer(distribution, asked.stdout.strip(), python)
    raise SystemExit(f"{distribution} is not installed for {' or '.join(pythons)}.")
