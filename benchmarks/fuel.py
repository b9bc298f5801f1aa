"""Check two snapshots of the French fuel feed with the `watcher` command, and report what each check cost.

python benchmarks/fuel.py FIRST.zip SECOND.zip
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WATCHER = Path(sys.executable).with_name("watcher")


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


def run(home: Path, *arguments: str) -> tuple[list[str], float, float]:
    """The command's lines, its CPU seconds and its peak memory in MB."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("WATCHER_")}
    env |= {"WATCHER_DATA": str(home / "data"), "NO_PROXY": "127.0.0.1"}
    with (home / "output").open("w+", encoding="utf-8") as output:
        process = subprocess.Popen([WATCHER, *arguments, "--json"], cwd=home, env=env, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"watcher {arguments[0]} failed")
        output.seek(0)
        # A child's peak starts from its parent's, so long lines of output are not kept here.
        lines = [line if arguments[0] == "check" else "" for line in output]
    return lines, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", type=Path, nargs="+")
    snapshots = parser.parse_args().snapshots
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/feed.zip"
        (home / "watcher.toml").write_text(
            f'contact = "mailto:a@example.com"\ndelay = 0\n'
            f'[[watch]]\nurl = "{url}"\npreset = "prix-carburants"\n'
        )
        stored = 0
        for hour, snapshot in enumerate(snapshots):
            (home / "feed.zip").write_bytes(snapshot.read_bytes())
            os.utime(home / "feed.zip", (0, 3600 * hour))
            (line,), seconds, megabytes = run(home, "check", "--all")
            before, stored = stored, len(run(home, "prices", "--history")[0])
            print(
                f"{snapshot.name}: {json.loads(line)['result']}, {stored - before:,} observations added, "
                f"{seconds:.2f} s CPU, {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
