"""What docs/redis.md says of the seen sets is so."""

import re
import shlex
import subprocess

from tests.sites.markup import article, index
from tests.sites.rig import Rig
from tests.support.command import PROJECT
from tests.support.servers import program

TEXT = (PROJECT / "docs/redis.md").read_text("utf-8").partition("## Seen sets")[2].partition("\n## ")[0]
HOME = "https://example.com"


def test_every_key_is_listed_and_every_example_runs(workspace, redis_server):
    workspace.scrapy_settings = {"REDIS_URL": redis_server.url}
    rig = Rig(workspace)
    rig.pages[f"{HOME}/"], rig.answer = index("/about", "/news"), article
    for kind in ("set", "bloom"):
        rig.first(f"{HOME}/", name=kind, seen=kind)

    redis = redis_server.client
    keys = {key.decode(): redis.type(key).decode() for key in redis.scan_iter("watcher:seen:*")}
    shapes = {re.sub(r":\d+$", ":N", re.sub(r":\d+:", ":ID:", key)): kind for key, kind in keys.items()}
    assert shapes == dict(re.findall(r"^\| `(watcher:\S+)` \| (\w+) \|", TEXT, re.MULTILINE))

    examples = re.findall(r"^\$ redis-cli (.+)\n((?:[^$`\n].*\n)*)", TEXT, re.MULTILINE)
    assert len(examples) == TEXT.count("$ redis-cli") > 0
    for arguments, shown in examples:
        command = [program("redis-cli"), "-u", redis_server.url, *shlex.split(arguments)]
        assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == shown, arguments
    rig.check_all()
    assert {key.decode() for key in redis.scan_iter("watcher:seen:*")} == keys.keys()
