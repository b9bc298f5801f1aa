"""docker-compose.yml without a Docker engine: as Compose reads it, and its services as plain processes."""

import os
import re
import shutil
import subprocess
import tomllib
from contextlib import ExitStack, closing

import httpx
import pytest
import yaml

from tests.support.command import BIN, PROJECT
from tests.support.postgres import PostgresServer, postgres_program
from tests.support.scrapyd import Scrapyd
from tests.support.servers import free_port, program, until
from tests.support.site import terms

SECRETS = {
    "REDIS_PASSWORD": "4f0c2b7e",
    "POSTGRES_PASSWORD": "p@ss/w:rd",
    "WATCHER_PASSWORD": "correct horse",
    "WATCHER_TOKEN": "a-token-of-some-length",
    "SCRAPYD_PASSWORD": "another one",
}


def compose_config(folder, secrets):
    shutil.copy(PROJECT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in secrets.items()))
    command = [program("docker-compose"), "--profile", "scrapyd", "config"]
    return subprocess.run(
        command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    done = compose_config(tmp_path_factory.mktemp("compose"), SECRETS)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.mark.parametrize("name", ["REDIS_PASSWORD", "POSTGRES_PASSWORD", "WATCHER_PASSWORD"])
def test_no_password_has_a_default(tmp_path, name):
    done = compose_config(tmp_path, SECRETS | {name: ""})
    assert (done.returncode != 0, name in done.stderr) == (True, True)


def test_ports_stay_on_loopback_and_every_service_is_checked_and_keeps_its_data(services):
    published = {name: str(service["ports"]) for name, service in services.items() if "ports" in service}
    assert published.keys() == {"web", "scrapyd"}
    assert all(re.findall(r"\d+\.\d+\.\d+\.\d+", ports) == ["127.0.0.1"] for ports in published.values())
    assert all(service["healthcheck"]["test"] and service["volumes"] for service in services.values())
    assert [name for name, service in services.items() if "profiles" in service] == ["scrapyd"]


def test_the_image_is_not_root_and_names_what_exists():
    text = (PROJECT / "Dockerfile").read_text()
    assert re.findall(r"^USER (.*)", text, re.MULTILINE) == ["10001"]
    copied = [name for line in re.findall(r"^COPY (.*)", text, re.MULTILINE) for name in line.split()[:-1]]
    let_in = re.findall(r"^!(.*)", (PROJECT / ".dockerignore").read_text(), re.MULTILINE)
    assert sorted(copied) == sorted(let_in)
    assert all((PROJECT / name).exists() for name in copied)
    extras = set(re.findall("[a-z]+", re.search(r"/src\[(.*)\]", text)[1]))
    assert (
        extras
        <= tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys()
    )


class Containers:
    """Only what a container would give is exchanged: host names, ports and folders."""

    def __init__(self, services, home, stack, postgres_port):
        self._services, self._home, self._stack = services, home, stack
        self.ports = {"5432": postgres_port} | {port: free_port() for port in ("6379", "8787", "6800")}
        (home / "data").mkdir()

    def local(self, text):
        text = re.sub(r"(?<=@)(redis|postgres)(?=:)|0\.0\.0\.0", "127.0.0.1", str(text).replace("$$", "$"))
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: str(self.ports[port[0]]), text)
        return f"{self._home}{text}" if text in ("/data", "/config") else text

    def start(self, name, command=None, **variables):
        service = self._services[name]
        path = os.pathsep.join(map(str, [BIN, postgres_program("pg_isready").parent, os.environ["PATH"]]))
        env = {key: self.local(value) for key, value in service["environment"].items()}
        process = subprocess.Popen(
            [self.local(word) for word in command or service["command"]],
            env={"PATH": path, "HOME": str(self._home)} | env | variables,
            cwd=self.local(service.get("working_dir", "/data")),
            stdout=subprocess.DEVNULL,
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def is_healthy(self, name):
        kind, *command = self._services[name]["healthcheck"]["test"]
        return self.start(name, ["sh", "-c", *command] if kind == "CMD-SHELL" else command).wait() == 0


@pytest.mark.timeout(400)
def test_the_services_work_together_as_plain_processes(services, site, tmp_path):
    site.pages["/page"] = terms()
    (tmp_path / "config").mkdir()
    (tmp_path / "config/watcher.toml").write_text(f'delay = 0\n[[watch]]\nurl = "{site.url()}"\n')
    wanted = services["postgres"]["environment"]
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(PostgresServer(password=wanted["POSTGRES_PASSWORD"])))
        postgres.execute(f"CREATE DATABASE {wanted['POSTGRES_DB']} OWNER {wanted['POSTGRES_USER']}")
        containers = Containers(services, tmp_path, stack, postgres.port)
        containers.start("redis", [*services["redis"]["command"], "--bind", "127.0.0.1", "--port", "6379"])
        until(
            lambda: containers.is_healthy("redis") and containers.is_healthy("postgres"), "the servers are up"
        )
        assert not containers.is_healthy("worker")
        assert containers.start("scrapyd", SCRAPYD_PASSWORD="").wait() != 0

        workers = [containers.start("worker"), containers.start("worker")]
        containers.start("web")
        containers.start("scrapyd")
        until(lambda: len(site.hits) == 2, "the configured page is fetched")
        for name in ("worker", "web", "scrapyd"):
            until(lambda name=name: containers.is_healthy(name), f"{name} is healthy")

        with httpx.Client(trust_env=False, timeout=60) as client:
            metrics = containers.local("http://127.0.0.1:8787/metrics")
            token = {"Authorization": f"Bearer {SECRETS['WATCHER_TOKEN']}", "Host": "web:8787"}
            until(lambda: "watcher_workers 2.0" in client.get(metrics, headers=token).text, "both are shown")
            scrapyd = Scrapyd(containers.ports["6800"], ("watcher", SECRETS["SCRAPYD_PASSWORD"]))
            assert [client.get(url).status_code for url in (metrics, scrapyd.url)] == [401, 401]
            assert scrapyd.ask("GET", "daemonstatus")["running"] == 0
        for worker in workers:
            worker.terminate()
        assert [worker.wait() for worker in workers] == [0, 0]
        assert any((tmp_path / "data").glob("appendonly*"))
