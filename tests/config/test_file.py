import codecs
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from watcher.config import file, options
from watcher.config.file import read_settings, read_watches
from watcher.config.settings import Channel, Settings
from watcher.errors import UsageError
from watcher.model.watch import Limits

DOCS = Path(__file__).parents[2] / "docs"
WATCH = '[[watch]]\nurl = "https://example.com/terms"\n'


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "watcher.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def load(path):
    return read_settings(path), read_watches(path).watches


def test_no_file_gives_the_defaults():
    assert read_settings(None) == Settings()


def test_every_field_is_a_key():
    names = {field.name for field in (*fields(Settings), *fields(Limits))}
    assert set(file.SETTINGS) == names - {"limits", "channels", "blank", "in_file"}


def test_durations_limits_and_paths(saved, tmp_path, monkeypatch):
    (tmp_path / "ca.pem").touch()
    saved(
        'delay = 0\ntimeout = "2m"\nmin_interval = 60\nmax_html_mb = 0.5\nlists = "a.csv"\nca_file = "ca.pem"'
    )
    monkeypatch.chdir(tmp_path.parent)
    assert read_settings(Path(tmp_path.name, "watcher.toml")) == Settings(
        delay=0,
        timeout=120,
        min_interval=60,
        limits=Limits(max_html_mb=0.5),
        lists=(tmp_path / "a.csv",),
        ca_file=tmp_path / "ca.pem",
    )


@pytest.mark.parametrize(("written", "warned"), [('"1.500"', True), ("1.234", False), ('"1500"', False)])
def test_a_target_with_two_readings_is_pointed_out(saved, written, warned):
    found = read_watches(saved(f'{WATCH}kind = "price"\nbelow = {written}'))
    assert ["below: '1.500' could be 1500 or 1.5" in problem for problem in found.problems] == [True] * warned


def test_watches_hold_only_the_keys_given(saved):
    path = saved(f'{WATCH}select = "main"\n[[watch]]\nurl = "example.org"')
    assert read_watches(path).watches == [
        {"url": "https://example.com/terms", "select": ["main"]},
        {"url": "https://example.org"},
    ]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_files_as_editors_save_them(saved, encode):
    settings, watches = load(saved(encode(f'delay = 2\n{WATCH}name = "Café “Größe”"\n')))
    assert (settings.delay, watches[0]["name"]) == (2, "Café “Größe”")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("dealy = 1", "unknown key 'dealy'; the nearest valid key is 'delay'"),
        (f'{WATCH}name = "Terms"\nselcet = "a"', "watch 1 ('Terms'): unknown key 'selcet'"),
        (f'{WATCH}interval = "1d"', "nearest valid key is 'every'"),
        (f"{WATCH}public_only = false", "unknown key 'public_only'"),
        (f'{WATCH}kind = "prices"', "watch 1 ('https://example.com/terms'): kind: 'prices' is not one of"),
        (f"{WATCH}delay = 5", "'delay' is a setting of the whole file"),
        (f'{WATCH}[[chanel]]\nurl = "x"', "nearest valid key is 'channel'"),
        ('[[watches]]\nurl = "x"', "nearest valid key is 'watch'"),
        ('[watch]\nurl = "example.com"', "double brackets"),
        ("[limits]\nmax_pages = 5", "its keys go at the top"),
        ('url = "example.com"', "put it below a [[watch]]"),
        ('[[watch]]\nname = "Terms"', "it needs a url"),
        ('[[channel]]\ntags = ["a"]', "channel 1: it needs a url"),
        (WATCH * 2, "watch 1 has the same url"),
        (f'{WATCH}{WATCH}name = "a"', "give each a name"),
        (f'{WATCH}name = "a"\n' * 2, "give each a name"),
        (f'{WATCH}url = "example.org"', "is a [[watch]] line missing"),
        (f"{WATCH}name = “Terms”", "(at line 3, column 8); use straight quotes"),
        (f'{WATCH}ignore = "K\\d+"', "single quotes"),
        (f'{WATCH}ignore = "\\bK"', "single quotes"),
        (f"{WATCH}every = 1d", "put text in quotes"),
        (f"{WATCH}render = True", "write true or false"),
        ("delay = -1", "delay: expected seconds"),
        ("delay = nan", "delay: expected seconds"),
        ("delay = true", "delay: expected seconds"),
        ("timeout = 0", "longer than 0"),
        ("concurrency = 1.5", "whole number"),
        ('agent = "my bot/2"', "product token"),
        ('contact = "josé@example.com"', "User-Agent"),
        ('public_networks = ["10.0.0.0/33"]', "not a network"),
        ('ca_file = "gone.pem"', "there is no file"),
        ('min_interval = "2d"\nmax_interval = "1d"', "longer than max_interval"),
        ('webhook_secret = "whsec_!!"', "base64"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[-30:],
)  # fmt: skip
def test_mistakes_are_named(saved, content, says):
    path = saved(content)
    with pytest.raises(UsageError, match=re.escape(says)) as error:
        load(path)
    assert str(path) in str(error.value)


@pytest.mark.parametrize(
    "content",
    [
        'notify = ["tgramm://hunter2/1"]',
        'notify = ["hunter2"]',
        'notify = [["https://hunter2"]]',
        'notify = ["https://a:hunter2@/x"]',
        'notify = ["https://example.com/hunter2]',
        '[[watch]]\nurl = "https://me:hunter2@example.com"',
    ],
)
def test_errors_hold_no_secret(saved, content):
    with pytest.raises(UsageError) as error:
        load(saved(content))
    assert "hunter2" not in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.toml: No such file"):
        read_settings(tmp_path / "gone.toml")


def test_one_url_twice_under_two_names(saved):
    found = read_watches(saved(f'{WATCH}name = "a"\n{WATCH}name = "b"'))
    assert [w["name"] for w in found.watches] == [
        "a",
        "b",
    ]


def test_channels_among_the_watches(saved):
    channel = '[[channel]]\nurl = "${%s}"\ntags = [\n  "a",\n]\n'
    path = saved(f"{channel % 'A'}{WATCH}{channel % 'B'}{WATCH}[watch.feed]\nkey = 1\n  {channel % 'C'}")
    assert read_settings(path).channels == tuple(Channel(f"${{{name}}}", ("a",)) for name in "ABC")


def test_a_table_inside_a_string_is_not_one(saved):
    path = saved(f"{WATCH}name = '''\n[[channel]]\nurl = \"https://example.com\"\n[[watch]]'''")
    assert read_settings(path).channels == ()


def test_reading_the_settings_asks_no_service(saved):
    path = saved(f'notify = ["tgram://1/2", "mailtos://a"]\n{WATCH}every = "1h"')
    code = (
        "import sys, pathlib; from watcher.config import file; path = pathlib.Path(sys.argv[1]);"
        "file.read_settings(path); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert not {"apprise", "openpyxl", "jinja2"} & set(loaded)


def test_every_key_is_documented():
    manual = (DOCS / "configuration.md").read_text("utf-8")
    documented = set(re.findall(r"^\| `(\w+)`", manual, re.MULTILINE))
    assert documented == {*file.SETTINGS, *file.CHANNEL_KEYS, *options.OPTIONS}


@pytest.mark.parametrize("page", ["configuration.md", "notifications.md"])
def test_the_manuals_examples_load(saved, page):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        assert load(saved(example)) != (Settings(), [])
