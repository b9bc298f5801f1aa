"""The dead man's switch."""

from __future__ import annotations

import logging

from watcher.config.channels import expand
from watcher.errors import DeliveryError
from watcher.store import outbox
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)


def ping(workspace: Workspace) -> None:
    """GET the `ping` address, unless a channel is failing. A failure is only logged."""
    settings = workspace.settings
    if not (address := settings.ping):
        return
    with workspace.database.read() as connection:
        if outbox.failing(connection):
            return
    from watcher.notify.attempt import attempt
    from watcher.notify.http import request

    try:
        attempt(lambda: request(expand(address), None, settings), settings.timeout)
    except DeliveryError as error:
        logger.warning("The ping did not arrive: %s.", error)
