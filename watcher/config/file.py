"""The configuration file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import fields
from ipaddress import ip_network
from pathlib import Path
from shutil import which
from typing import Any

from watcher.config import channels, options, textfile, toml
from watcher.config.keys import Key, read_table, unknown_key
from watcher.config.lists import WatchList
from watcher.config.settings import LANGUAGES, Channel, LanguageModel, Settings
from watcher.config.values import (
    choice,
    doubtful_amounts,
    duration,
    flag,
    positive,
    positive_duration,
    several,
    shown,
    text,
    whole,
)
from watcher.errors import UsageError
from watcher.model.watch import Limits
from watcher.times import is_cron, validate_every, zone_named


def _contact(value: object) -> str:
    contact = text(value)
    if not contact.isascii() or re.search(r"[()\\]", contact):
        raise UsageError(f"{shown(value)} cannot stand in a User-Agent; give a plain URL or e-mail address")
    return contact


def _email(value: object) -> str:
    address = text(value).removeprefix("mailto:")
    if not re.fullmatch(r"[^\s@<>]+@[^\s@<>]+\.[^\s@<>]+", address):
        raise UsageError(f"{shown(value)} is not an e-mail address such as ops@example.com")
    return address


def _agent(value: object) -> str:
    token = text(value)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", token):
        raise UsageError(f"{shown(value)} is not a product token: use letters, digits, - and _ only")
    return token


def _network(value: object) -> str:
    try:
        return str(ip_network(text(value), strict=False))
    except ValueError:
        raise UsageError(f"{shown(value)} is not a network such as 10.1.0.0/16") from None


def _lease(value: object) -> float:
    if (seconds := positive_duration(value)) < 1:
        raise UsageError(f"{shown(value)} is too short to be renewed in time; give at least 1 second")
    return seconds


def _web_url(value: object) -> str:
    return options.address(value).rstrip("/")


def _path(value: object) -> Path:
    try:
        return Path(text(value)).expanduser()
    except RuntimeError:
        raise UsageError(f"{shown(value)} names a home folder that does not exist") from None


def _cron(value: object) -> str:
    if not is_cron(line := text(value)):
        raise UsageError(f'{shown(value)} is not a cron line; "0 8 * * 1-5" is 08:00 on weekdays')
    validate_every(line)
    return line


def _timezone(value: object) -> str:
    zone_named(name := text(value))
    return name


def _language(value: object) -> str:
    return str(choice(*LANGUAGES)(re.split("[-_]", text(value))[0]))


def _template(value: object) -> str:
    from jinja2 import TemplateSyntaxError
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    if not isinstance(value, str):
        raise UsageError(f"expected a template, as text, got {shown(value)}")
    try:
        ImmutableSandboxedEnvironment().compile(value, raw=True)
    except TemplateSyntaxError as error:
        raise UsageError(f"line {error.lineno} of the template: {error.message}") from None
    return value


def _llm(value: object) -> LanguageModel:
    if not isinstance(value, dict):
        raise UsageError('expected a table, such as {url = "http://localhost:8080/v1", model = "NAME"}')
    values = read_table(value, LLM_KEYS, "")
    if missing := [name for name in ("url", "model") if name not in values]:
        raise UsageError(f"it needs a {missing[0]}")
    return LanguageModel(**values)


LLM_KEYS = {
    "url": Key(channels.validate_web_address, "The server's address, up to /v1."),
    "model": Key(text, "The model's name there."),
    "key": Key(channels.validate_secret, "Its API key."),
    "timeout": Key(positive_duration, "The time for one answer."),
    "daily_calls": Key(whole(0), "The most calls in a day."),
}
# A [[channel]] may have its own.
_DIGEST_KEYS = {
    "digest_at": Key(_cron, "A cron line; events wait for it."),
    "heartbeat": Key(flag, "Whether a digest goes out at digest_at with no news too."),
    "timezone": Key(_timezone, "The zone of cron lines and shown times."),
    "language": Key(_language, "The language of a digest's own words."),
    "subject": Key(_template, "A template for a digest's subject."),
    "body": Key(_template, "A template for its text."),
    "html": Key(_template, "A template for a letter's HTML."),
}
SETTINGS = {
    "contact": Key(_contact, "Where a site's owner can reach you; it goes in the User-Agent."),
    "contact_email": Key(_email, "The person whom the page for site owners names."),
    "agent": Key(_agent, "The product token, in the User-Agent and for robots.txt."),
    "delay": Key(duration, "The least time from a reply to that host's next request."),
    "timeout": Key(positive_duration, "The time for a whole reply."),
    "concurrency": Key(whole(1), "How many hosts are asked at a time."),
    "lease": Key(_lease, "With Redis: the time until a silent worker's hosts are taken over."),
    "ca_file": Key(_path, "Certificates of a private CA, trusted beside the public ones."),
    "public_networks": Key(several(_network, ",; "), "Private ranges that count as public."),
    "every": Key(options.every, "How often to check a watch that does not say."),
    "min_interval": Key(positive_duration, "The shortest wait of auto."),
    "max_interval": Key(positive_duration, "The longest wait of auto."),
    "lists": Key(several(_path), "Watch lists to read at each run."),
    "model": Key(_path, "A block classifier of your own."),
    "browser": Key(_path, "The Chromium for rendered pages."),
    "keep_days": Key(whole(1), "Erase versions replaced more than this many days ago."),
    "keep_versions": Key(whole(1), "Prune all but this many versions of each page."),
    "notify": Key(several(channels.validate_form), "Channels that get every event."),
    "webhook_secret": Key(channels.validate_secret, "The key that signs webhooks."),
    "digest_every": Key(duration, "The time between the digests of run."),
    **_DIGEST_KEYS,
    "ping": Key(channels.validate_web_address, "An address that gets a GET after each healthy run."),
    "llm": Key(_llm, "A language model that sums up long changes, and judges them by about."),
    "web_url": Key(_web_url, "Where people reach the web page; digests link to it."),
    "web_allow_private": Key(flag, "Whether addresses and channels entered there may be private."),
    "max_body_mb": Key(positive, "The largest body, decompressed or unzipped."),
    "max_html_mb": Key(positive, "The largest HTML page."),
    "max_nesting": Key(whole(1), "The deepest nesting."),
    "max_elements": Key(whole(1), "The most elements of an HTML page."),
    "max_values": Key(whole(1), "The most values, cells, elements or lines of a data file."),
    "max_redirects": Key(whole(0), "The most redirects."),
    "max_pages": Key(whole(1), "The most pages of one site watch."),
    "max_regex_seconds": Key(positive_duration, "The time that a regular expression may take on one page."),
    "max_reader_mb": Key(positive, "The memory that reading one document or heavy page may take."),
    "max_reader_seconds": Key(positive_duration, "The CPU time that reading it, or comparing it, may take."),
}
CHANNEL_KEYS = {
    "url": Key(channels.validate_form, "Where its digests go."),
    "tags": Key(options.words, "It gets the events of watches with one of these tags."),
    "watches": Key(several(options.label), "And of the watches with these names or addresses."),
    **_DIGEST_KEYS,
}
_TABLES = ("watch", "channel")


def read_settings(path: Path | None) -> Settings:
    """The settings alone. Watches are read when the file changes."""
    return Settings() if path is None else _settings(toml.parse(_text(path), str(path)), path)


def read_watches(path: Path) -> WatchList:
    """The validated options of each [[watch]], and warnings. All channels' schemes are validated too."""
    document = toml.parse(_text(path), str(path))
    settings = _settings(document, path)
    written = [*settings.notify, *(channel.url for channel in settings.channels)]
    read_table({"notify": written}, options.KEYS, str(path))
    found = WatchList()
    names: dict[str, dict[str | None, int]] = {}
    for number, table in enumerate(_tables(document, "watch", path), 1):
        label = table.get("name") or table.get("url")
        where = f"{path}, watch {number}" + (f" ({shown(_without_login(label))})" if label else "")
        _refuse_misplaced_settings(table, options.KEYS, where)
        watch = options.validate(table, where)
        if "url" not in watch:
            raise UsageError(f"{where}: it needs a url")
        same_url, name = names.setdefault(watch["url"], {}), watch.get("name")
        if same_url and (name is None or None in same_url or name in same_url):
            other = same_url.get(name) or next(iter(same_url.values()))
            raise UsageError(f"{where}: watch {other} has the same url; give each a name of its own")
        same_url[name] = number
        found.watches.append(watch)
        found.problems.extend(f"{where}: {doubt}. The smaller is taken" for doubt in doubtful_amounts(table))
    return found


def _without_login(label: object) -> object:
    return re.sub(r"//[^/]*@", "//", label) if isinstance(label, str) and "@" in label else label


def _text(path: Path) -> str:
    return textfile.decode(textfile.read_bytes(path, "configuration"), str(path))


def _settings(document: Mapping[str, Any], path: Path) -> Settings:
    _refuse_unknown(document, path)
    values = read_table({k: v for k, v in document.items() if k not in _TABLES}, SETTINGS, str(path))
    folder = path.absolute().parent
    for name in ("ca_file", "model", "browser"):
        if name in values:
            values[name] = _located(name, values[name], folder, path)
    values["lists"] = [(folder / listed).resolve() for listed in values.get("lists", ())]
    limits = Limits(
        **{field.name: values.pop(field.name) for field in fields(Limits) if field.name in values}
    )
    origin: dict[str, Any] = {"in_file": frozenset(values), "blank": not document}
    settings = Settings(limits=limits, channels=_channels(document, path), **origin, **_frozen(values))
    timed = [dict(channel.own).get("digest_at") or settings.digest_at for channel in settings.channels]
    if settings.heartbeat and not (settings.digest_at or any(timed)):
        raise UsageError(f"{path}: heartbeat needs digest_at, which says when it goes out")
    for number, (channel, hour) in enumerate(zip(settings.channels, timed, strict=True), 1):
        if dict(channel.own).get("heartbeat") and not hour:
            raise UsageError(
                f"{path}, channel {number}: heartbeat needs digest_at, which says when it goes out"
            )
    if settings.min_interval > settings.max_interval:
        raise UsageError(f"{path}: min_interval is longer than max_interval")
    return settings


def _located(name: str, named: Path, folder: Path, path: Path) -> Path:
    found = folder / named
    if name == "browser":
        # A missing browser fails only the watches that need it.
        return found if found.exists() else Path(which(named) or found)
    if not found.exists():
        raise UsageError(f"{path}: {name}: there is no file {found}")
    return found


def _channels(document: Mapping[str, Any], path: Path) -> tuple[Channel, ...]:
    found = []
    for number, table in enumerate(_tables(document, "channel", path), 1):
        where = f"{path}, channel {number}"
        _refuse_misplaced_settings(table, CHANNEL_KEYS, where)
        values = read_table(table, CHANNEL_KEYS, where)
        if "url" not in values:
            raise UsageError(f"{where}: it needs a url")
        own = tuple((name, values.pop(name)) for name in _DIGEST_KEYS if name in values)
        found.append(Channel(own=own, **_frozen(values)))
    return tuple(found)


def _frozen(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


def _tables(document: Mapping[str, Any], name: str, path: Path) -> list[dict[str, Any]]:
    tables = document.get(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"{path}: start each {name} with [[{name}]], in double brackets, and give it a url")
    return tables


def _refuse_unknown(document: Mapping[str, Any], path: Path) -> None:
    for name, value in document.items():
        if name in SETTINGS or name in _TABLES:
            continue
        if name in options.KEYS:
            raise UsageError(f"{path}: '{name}' is a key of a watch; put it below a [[watch]] line")
        if isinstance(value, dict) and value and value.keys() <= SETTINGS.keys():
            raise UsageError(f"{path}: there is no table {shown(name)}; its keys go at the top of the file")
        raise UsageError(f"{path}: {unknown_key(name, [*SETTINGS, *_TABLES])}")


def _refuse_misplaced_settings(table: Mapping[str, Any], keys: Mapping[str, Key], where: str) -> None:
    for name in table:
        if name not in keys and name in SETTINGS:
            raise UsageError(
                f"{where}: '{name}' is a setting of the whole file, but TOML gives a key to the table "
                "above it; move it to the top, before the first [[watch]] or [[channel]]"
            )
