"""watcher as a user runs it, with a data folder and a configuration of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
PROJECT = Path(__file__).parents[2]


class Watcher:
    def __init__(self, home):
        self.home, self.data, self.config = home, home / "data", home / "watcher.toml"
        self.variables = {"WATCHER_DATA": str(self.data), "WATCHER_CONFIG": str(self.config)}
        self.variables["WATCHER_LOOK"] = "0"  # `add` would fetch the addresses that tests make up
        self.settings = {"contact": "mailto:ops@example.com", "delay": 0}
        self._started = []
        self.configure()

    @property
    def env(self):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("WATCHER_") and not name.lower().endswith("_proxy")
        }
        return inherited | {"COLUMNS": "200"} | self.variables

    def configure(self, *watches, **settings):
        """Write the configuration. A watch is a URL or a table; settings stay for later calls."""

        def table(values):
            return "".join(f"{key} = {written(value)}\n" for key, value in values.items())

        def written(value):
            if isinstance(value, dict):
                return "{" + ", ".join(f"{json.dumps(key)} = {written(v)}" for key, v in value.items()) + "}"
            return json.dumps(value, ensure_ascii=False)

        self.settings |= settings
        tables = (table({"url": watch} if isinstance(watch, str) else watch) for watch in watches)
        self.config.write_text(table(self.settings) + "".join(f"\n[[watch]]\n{t}" for t in tables), "utf-8")

    def run(self, *args, code=0, program="watcher", cwd=None):
        done = subprocess.run(
            [BIN / program, *map(str, args)],
            env=self.env,
            cwd=cwd or self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def scrapy(self, *args, code=0):
        return self.run("crawl", "watch", *args, code=code, program="scrapy", cwd=PROJECT)

    def lines(self, *args, code=0):
        output = self.run(*args, "--json", code=code).stdout
        return [json.loads(line) for line in output.split("\n") if line]

    def check(self, *args, code=0):
        """Each page's result line by its URL; every page unless arguments say otherwise."""
        return {line["url"]: line for line in self.lines("check", *(args or ["--all"]), code=code)}

    def start(self, *args, program="watcher", log=None):
        """Run in the background. What it says goes to `process.log`."""
        log = log or self.home / f"process-{len(self._started)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [BIN / program, *map(str, args)],
                env=self.env,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        process.log = log
        self._started.append(process)
        return process

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()
