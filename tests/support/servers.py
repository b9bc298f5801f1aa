"""Real servers that the tests start on loopback and stop again."""

import email
import email.policy
import errno
import os
import random
import shutil
import socket
import subprocess
import time
from collections import deque

import pytest
from aiosmtpd.controller import Controller

_reserved = deque()
_chance = random.SystemRandom()  # Hypothesis seeds the usual one alike in every process


def free_port():
    """It stays free while its server starts or is away.

    The system hands out no port this low, and other test processes find its UDP twin taken.
    """
    while True:
        address = "127.0.0.1", _chance.randrange(10_000, 32_000)
        twin = socket.socket(type=socket.SOCK_DGRAM)
        try:
            twin.bind(address)
            with socket.socket() as probe:
                probe.bind(address)
        except OSError as error:
            twin.close()
            if error.errno != errno.EADDRINUSE:
                raise
            continue
        _reserved.append(twin)
        if len(_reserved) > 50:
            _reserved.popleft().close()
        return address[1]


def until(condition, what, seconds=90):
    """Wait for a condition and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def missing(what):
    """Skip the test, except under CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


def program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, folders)])
    return shutil.which(name, path=path) or missing(name)


class Process:
    """A server process that listens on `port`."""

    def __init__(self, command, port, **options):
        self.command, self.port, self._options = command, port, options
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self._options)
        until(lambda: self.process.poll() is not None or listens(self.port), f"{self.command[0]} listens")
        assert self.process.poll() is None, f"{self.command[0]} did not start"

    def stop(self):
        self.process.terminate()
        self.process.wait()


class RedisServer(Process):
    def __init__(self, folder):
        import redis

        port = free_port()
        options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
        super().__init__([program("redis-server"), *options], port)
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)


def start_smtp(handler, **options):
    """Without a name of its own, the server would ask DNS for one at each connection."""
    address = {"hostname": "127.0.0.1", "port": free_port(), "server_hostname": "localhost"}
    controller = Controller(handler, ready_timeout=60, **address, **options)
    controller.start()
    return controller


class SmtpServer:
    spam = None  # it refuses the letters with this in their subject

    def __init__(self, **options):
        self.messages, self._controller = [], start_smtp(self, **options)
        self.port = self._controller.port
        self.url = f"mailto://127.0.0.1:{self.port}?from=watcher@example.com&to=office@example.com"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if self.spam and self.spam in message["Subject"]:
            return "554 5.7.1 Refused as spam"
        self.messages.append(message)
        return "250 OK"

    def stop(self):
        self._controller.stop()
