"""A resolver that asks no DNS. Each name's answers come in turn, and its last one stays."""

import json
import os
import socket

from watcher.download.addresses import PinningResolver


class ListedNames(PinningResolver):
    def __init__(self, reactor):
        super().__init__(reactor)
        self._listed = json.loads(os.environ["LISTED_NAMES"])

    async def query(self, host):
        if host.startswith("127."):
            return [host]
        if not (answers := self._listed.get(host)):
            raise socket.gaierror(socket.EAI_NONAME, "not listed")
        return [answers.pop(0) if len(answers) > 1 else answers[0]]
