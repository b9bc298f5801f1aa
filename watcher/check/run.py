"""A run of checks: the parts that the spider `watch` and its components work with."""

import time
from collections.abc import Callable

from watcher.check.awaiting import Awaited
from watcher.check.health import Health
from watcher.check.queue import CheckQueue
from watcher.check.steps import Steps
from watcher.frontier.protocol import Frontier
from watcher.model.pages import CheckResult
from watcher.workspace import Workspace

OnResult = Callable[[CheckResult], None]


class Run:
    def __init__(
        self,
        workspace: Workspace,
        frontier: Frontier,
        *,
        notify: bool = True,
        forever: bool = False,
        awaited: Awaited | None = None,
        on_result: OnResult | None = None,
    ) -> None:
        self.workspace, self.frontier, self.notify, self.forever = workspace, frontier, notify, forever
        self.awaited = awaited  # what a single run ends with, where other processes may check its pages
        self.on_result: OnResult = on_result or (lambda result: None)
        self.handed_over: list[CheckResult] = []  # results that other processes got, not yet exported
        self.health = Health(forever=forever)
        self.queue = CheckQueue(workspace, frontier, self.health, forever=forever)
        self.steps = Steps(workspace, None if forever else time.time())

    @property
    def has_work(self) -> bool:
        left = not self.awaited.is_over if self.awaited else len(self.frontier) > 0
        return self.forever or (self.health.fault is None and left)

    def collect(self) -> None:
        """Take the results that other processes have got for this run."""
        for result in self.awaited.collect() if self.awaited else ():
            self.handed_over.append(result)
            self.on_result(result)

    def close(self) -> None:
        self.steps.save_filters()
