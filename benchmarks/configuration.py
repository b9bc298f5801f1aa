"""CPU time to read a configuration and a list, imports included, each in a fresh process."""

import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
# Every command has these loaded before it reads a file.
TIMED = """
import dataclasses, pathlib, re, sys, time, typing
start = time.process_time()
from watcher.config.{module} import {function}
{function}(pathlib.Path(sys.argv[1]))
print(time.process_time() - start)
"""


def milliseconds(module: str, function: str, path: Path) -> float:
    command = [sys.executable, "-c", TIMED.format(module=module, function=function), str(path)]
    return 1000 * min(float(subprocess.check_output(command)) for _ in range(RUNS))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        config, listing = Path(folder, "watcher.toml"), Path(folder, "list.txt")
        for count in (1, 500, 100_000):
            urls = [f"https://host{n % 1000}.example.com/page/{n}" for n in range(count)]
            tables = "".join(f'\n[[watch]]\nurl = "{url}"\n' for url in urls)
            config.write_text(f'notify = ["https://example.com/hook"]\ndelay = 0\n{tables}')
            listing.write_text("\n".join(urls))
            print(
                f"{count:>7,} watches:",
                f"settings {milliseconds('file', 'read_settings', config):.0f} ms,",
                f"watches {milliseconds('file', 'read_watches', config):.0f} ms,",
                f"list {milliseconds('lists', 'read_list', listing):.0f} ms",
            )


if __name__ == "__main__":
    main()
