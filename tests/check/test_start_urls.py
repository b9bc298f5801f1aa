import json
import time

import pytest
from sqlalchemy import update

from watcher.check.start_urls import take_start_urls
from watcher.store import overview, schema, watches

URL = "https://example.com/terms"


@pytest.fixture
def redis(workspace, redis_server):
    workspace.redis_settings = {"REDIS_URL": redis_server.url}
    return redis_server.client


def options(workspace):
    with workspace.database.read() as connection:
        return [stored.options for stored in watches.all_watches(connection)]


@pytest.mark.parametrize(
    "entry",
    [
        URL,
        f" {URL}\r\n",
        f"\ufeff{URL}",
        "example.com/terms",
        json.dumps(URL),
        json.dumps({"url": URL, "meta": {"a": 1}}),
    ],
)
def test_an_address_becomes_a_watch(workspace, redis, entry):
    redis.lpush("watcher:start_urls", entry)
    assert take_start_urls(workspace) == 1
    assert (options(workspace), redis.keys("*")) == ([{"url": URL}], [])


def test_json_takes_the_keys_of_a_watch_and_every_kind_of_key_is_read(workspace, redis):
    redis.sadd("watcher:start_urls", json.dumps({"url": URL, "kind": "site"}))
    redis.zadd("watch:start_urls", {"https://example.org/": 1})
    take_start_urls(workspace)
    assert options(workspace) == [{"url": URL, "kind": "site"}, {"url": "https://example.org/"}]
    assert take_start_urls(workspace) == 0


def test_a_known_address_is_checked_again(workspace, redis):
    redis.lpush("watcher:start_urls", URL, URL)
    take_start_urls(workspace)
    with workspace.database.write() as connection:
        connection.execute(update(schema.pages).values(due_at=time.time() + 9999))
    redis.lpush("watcher:start_urls", URL)
    take_start_urls(workspace)
    with workspace.database.read() as connection:
        assert (len(options(workspace)), overview.totals(connection, time.time()).due) == (1, 1)


def test_bad_entries_are_kept_with_their_reasons(workspace, redis):
    bad = {
        b"ftp://example.com/": "http",
        b"{oops": "JSON",
        b"\xff": "UTF-8",
        b"": "url",
        b"19.99": "not a web address",
        b'{"url": 5}': "not a web address",
        json.dumps({"url": URL, "method": "POST"}).encode(): "only GET",
        json.dumps({"url": URL, "selct": "a"}).encode(): "select",
    }
    redis.lpush("watcher:start_urls", *bad, URL)
    take_start_urls(workspace)
    refused = [json.loads(entry) for entry in redis.lrange("watcher:start_urls:refused", 0, -1)][::-1]
    assert [entry["entry"] for entry in refused] == [entry.decode(errors="replace") for entry in bad]
    for entry, word in zip(refused, bad.values(), strict=True):
        assert word in entry["reason"]
    assert (options(workspace), redis.exists("watcher:start_urls")) == ([{"url": URL}], 0)
