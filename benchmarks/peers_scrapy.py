"""The add-on beside Scrapy's other tools for incremental crawls, on the job board of `addon.py`.

    python benchmarks/peers_scrapy.py [--venv FOLDER]… [--only NAME]…

A tool is taken from the first environment that has it, with that environment's Scrapy. scrapy-redis also
needs redis-server on PATH.

Second run: after a whole crawl, five jobs are posted, five get another salary and five are withdrawn.
Killed: a first crawl gets SIGKILL three times, each at its 100th job, and is then run to its end.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from addon import Board
from jobs import QUIET
from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry
from rig import WATCHER, Page, configure, environment, measure
from venvs import find_peer, parser_with_venvs

JOBS, KILLS, KILL_AT = 500, 3, 100
POSTED, EDITED, WITHDRAWN = range(JOBS, JOBS + 5), range(50, JOBS, 100), range(75, JOBS, 100)


@dataclass(frozen=True)
class Tool:
    distribution: str | None  # None is in this environment
    settings: dict[str, object] = field(default_factory=dict)
    spider_edit: tuple[str, str] = ("", "")


_ADDON, _ONCE = {"ADDONS": {"watcher.Addon": 0}}, "scrapy_crawl_once.CrawlOnceMiddleware"
TOOLS = {
    "scrapy": Tool(None),
    "watcher": Tool(None, _ADDON),
    "watcher-all": Tool(None, _ADDON | {"WATCHER_ALL": 1}),
    "scrapy-deltafetch": Tool(
        "scrapy-deltafetch",
        {"SPIDER_MIDDLEWARES": {"scrapy_deltafetch.DeltaFetch": 100}, "DELTAFETCH_ENABLED": 1},
    ),
    "scrapy-crawl-once": Tool(
        "scrapy-crawl-once",
        {"SPIDER_MIDDLEWARES": {_ONCE: 100}, "DOWNLOADER_MIDDLEWARES": {_ONCE: 50}},
        ("callback=self.job", 'callback=self.job, meta={"crawl_once": True}'),
    ),
    "scrapy-redis": Tool(
        "scrapy-redis",
        {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "SCHEDULER_PERSIST": 1,
        },
        ('css="a[rel=next]"', 'css="a[rel=next]", dont_filter=True'),  # or no list is read again
    ),
}


@contextmanager
def redis_server(folder: Path) -> Iterator[str]:
    socket = str(folder / "redis.sock")
    command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            Redis(unix_socket_path=socket, retry=Retry(ConstantBackoff(0.1), 100)).ping()
            yield f"unix://{socket}"
        finally:
            server.terminate()


class Project(Board):
    """A new board, and a spider that has never seen it."""

    def __init__(self, home: Path, python: str, settings: dict[str, object], edit: tuple[str, str]) -> None:
        super().__init__(JOBS)
        self.home, self.requests, self.doomed = home, Counter[str](), None
        configure(home, [], lists=[])
        (home / "jobs.py").write_text(self.spider.replace(*edit))
        settings = {"LOG_LEVEL": "ERROR"} | settings  # the older tools warn of deprecations at every request
        flags = [f"-s{key}={json.dumps(v) if isinstance(v, dict) else v}" for key, v in settings.items()]
        self.command = [python, "-m", "scrapy", "runspider", "jobs.py", "-O", "items.jsonl", *QUIET, *flags]

    def answer(self, path: str) -> Page | None:
        self.requests[path.split("/")[1]] += 1
        if self.doomed and self.requests["job"] >= KILL_AT:
            self.doomed.kill()
        return super().answer(path)

    def crawl(self) -> float:
        """Returns its CPU seconds."""
        self.requests.clear()
        return measure(self.home, *self.command).cpu

    def crawl_until_killed(self) -> None:
        self.requests.clear()
        self.doomed = subprocess.Popen(self.command, cwd=self.home, env=environment(self.home))
        if self.doomed.wait() >= 0:
            raise SystemExit("A crawl ended before it could be killed.")
        self.doomed = None

    def exported(self) -> list[int]:
        """The jobs in the whole lines that the last run wrote."""
        lines = (self.home / "items.jsonl").read_text("utf-8").split("\n")[:-1]
        return [int(json.loads(line)["id"]) for line in lines]

    def removals(self) -> int:
        events = measure(self.home, WATCHER, "history", "--json").lines()
        return sum(event["type"] == "item.removed" and int(event["key"]) in WITHDRAWN for event in events)


@contextmanager
def project_with(tool: Tool, python: str) -> Iterator[Project]:
    with ExitStack() as stack:
        home, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())), dict(tool.settings)
        if tool.distribution == "scrapy-redis":
            settings["REDIS_URL"] = stack.enter_context(redis_server(home))
        yield Project(home, python, settings, tool.spider_edit)


def second_run(project: Project, has_events: bool) -> str:
    first = project.crawl()
    if len(project.exported()) != JOBS:
        raise SystemExit(f"The first crawl exported {len(project.exported())} of {JOBS} jobs.")
    project.jobs = [*POSTED, *(job for job in project.jobs if job not in WITHDRAWN)]
    project.salaries = {job: 30_000 + job + 1000 * (job in EDITED) for job in project.jobs}
    second, exported = project.crawl(), project.exported()
    new, edited = (sum(job in jobs for job in exported) for jobs in (POSTED, EDITED))
    withdrawn = project.removals() if has_events else 0
    return (
        f"{project.requests.total()} requests; exported {new} new, {edited} edited and "
        f"{len(exported) - new - edited} unchanged; told {withdrawn} withdrawn; "
        f"CPU {second:.1f} s, after {first:.1f} s for the first"
    )


def killed(project: Project) -> str:
    exported = Counter[int]()
    for _ in range(KILLS):
        project.crawl_until_killed()
        exported.update(project.exported())
    project.crawl()
    exported.update(project.exported())
    return f"{JOBS - len(exported)} jobs never exported; {exported.total() - len(exported)} exported again"


def main() -> None:
    parser = parser_with_venvs(__doc__)
    parser.add_argument("--only", action="append", choices=TOOLS)
    args = parser.parse_args()
    for name in args.only or TOOLS:
        tool = TOOLS[name]
        peer = find_peer(tool.distribution, args.venv) if tool.distribution else None
        python = peer.python if peer else sys.executable
        scrapy = subprocess.check_output([python, "-m", "scrapy", "version"], text=True, cwd="/").strip()
        print(f"{peer or name} on {scrapy}", flush=True)
        with project_with(tool, python) as project:
            print(f"  Second run: {second_run(project, 'ADDONS' in tool.settings)}", flush=True)
        with project_with(tool, python) as project:
            print(f"  Killed: {killed(project)}", flush=True)


if __name__ == "__main__":
    main()
