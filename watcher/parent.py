"""Ending a child process whose parent was killed."""

import os
import signal
import threading
import time
from contextlib import suppress

import psutil

GRACE_SECONDS = 20.0
_POLL_SECONDS = 0.25


def end_with(parent_id: int, grace: float = GRACE_SECONDS) -> None:
    """End this process when its parent has gone: by SIGTERM, and after `grace` seconds by force.

    It polls: on Windows, a thread that blocks on stdin hangs the import of NumPy.
    """

    def watch() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(grace)
        os._exit(1)  # every check commits whole or not at all, so nothing is lost

    threading.Thread(target=watch, daemon=True).start()
