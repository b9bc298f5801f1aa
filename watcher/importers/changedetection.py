"""Backups and data folders of changedetection.io, in the old layout and the new."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from watcher.errors import UsageError
from watcher.importers.backup import Backup
from watcher.importers.job import NO_POST, DatedText, Job, Source, as_list, as_table, literal, whole_lines

SETTINGS_FILES = ("changedetection.json", "url-watches.json")  # an upgrade leaves the old one behind
_UNITS = {"weeks": "w", "days": "d", "hours": "h", "minutes": "m", "seconds": "s"}
_CHANNELS = "notification_urls: put your channels in notify, in the configuration"
_REASONS = {
    "text_should_not_be_present": "watcher has no such rule, but knows maintenance and error pages by itself",
    "check_unique_lines": "watcher also tells of lines that it has seen before",
    "extract_text": "watcher keeps the whole text; narrow it with select",
    "extract_lines_containing": "watcher keeps the whole text; narrow it with select or trigger",
    "conditions": "watcher has trigger, min_change and below instead",
    "webdriver_js_execute_code": "nothing in a file is executed",
    "proxy": "watcher takes one proxy from the environment",
    "ignore_status_codes": "an error status is always a failure",
    "llm_intent": "write it in `about`, and set `llm`",
    "notification_body": "a digest has one layout",
}

_NOT_IN_NAMES = re.compile(r"[\W_]")

Entry = Mapping[str, Any]


def read_backup(backup: Backup) -> Source:
    found = [name for last in SETTINGS_FILES for name in sorted(backup.names) if name.split("/")[-1] == last]
    if not found:
        raise UsageError(
            f"{backup.path} is not a backup of changedetection.io: it has no {SETTINGS_FILES[0]}."
        )
    root = found[0][: found[0].rfind("/") + 1]
    try:
        top = backup.table(found[0])
    except UsageError as error:
        raise UsageError(f"{backup.path}: {error}.") from None
    settings, lost = as_table(top.get("settings")), list[str]()
    application = as_table(settings.get("application"))
    tags = as_table(application.get("tags")) | _own_files(backup, root, "tag.json", lost)
    jobs = []
    for uuid, found_entry in (
        as_table(top.get("watching")) | _own_files(backup, root, "watch.json", lost)
    ).items():
        entry, folder = as_table(found_entry), f"{root}{uuid}/"
        by_address = (tag for tag in tags if _matches(as_table(tags[tag]), str(entry.get("url"))))
        named = dict.fromkeys([*map(str, as_list(entry.get("tags"))), *by_address])
        groups = [as_table(tags.get(tag)) for tag in named]
        jobs.append(job := _job(entry, groups, settings))
        if not job.refusal:
            files = [f"{root}headers.txt", f"{folder}headers.txt"]
            files += [
                f"{root}headers-{_NOT_IN_NAMES.sub('', str(each.get('title'))).lower()}.txt"
                for each in groups
            ]
            job.set_headers(
                as_table(settings.get("headers"))
                | as_table(entry.get("headers"))
                | _header_files(backup, files)
            )
        if job.options.get("kind") == "price":
            _price_alerts(job, entry, groups, _restock_file(backup, folder))
        job.history = partial(_history, backup, folder, entry, job.lost)
    if application.get("notification_urls"):
        lost.append(_CHANNELS)
    return Source(str(backup.path), jobs, lost)


def _matches(tag: Entry, url: str) -> bool:
    """Whether the tag's pattern fits the address: with wildcards, or as a part of it."""
    pattern = str(tag.get("url_match_pattern") or "").strip().lower()
    has_wildcards = any(mark in pattern for mark in "*?[")
    return fnmatchcase(url.lower(), pattern) if has_wildcards else bool(pattern) and pattern in url.lower()


def _header_files(backup: Backup, names: Sequence[str]) -> dict[str, str]:
    lines = (
        line
        for name in names
        if name in backup.names
        for line in backup.read(name).decode(errors="replace").splitlines()
    )
    pairs = (line.partition(":") for line in lines if ":" in line and not line.startswith("#"))
    return {name.strip(): value.strip() for name, _, value in pairs}


def _own_files(backup: Backup, root: str, kind: str, lost: list[str]) -> dict[str, Any]:
    entries = {}
    for name in sorted(backup.names):
        uuid, _, rest = name.removeprefix(root).partition("/")
        if name.startswith(root) and rest == kind:
            try:
                entries[uuid] = backup.table(name)
            except UsageError as error:
                lost.append(str(error))
    return entries


def _job(entry: Entry, groups: Sequence[Entry], settings: Entry) -> Job:
    url, application = str(entry.get("url") or ""), as_table(settings.get("application"))
    job = Job.at(url.removeprefix("source:"), entry.get("title") or entry.get("page_title"))
    if "{{" in url or "{%" in url:
        job.refusal = "its address is a template, and nothing in a file is executed"
    elif entry.get("body") or str(entry.get("method") or "GET").upper() != "GET":
        job.refusal = NO_POST
    if job.refusal:
        return job
    job.paused = bool(entry.get("paused"))
    job.muted = any(owner.get("notification_muted") for owner in (entry, *groups))
    job.add("tags", [*(group.get("title") for group in groups), *str(entry.get("tag") or "").split(",")])
    job.set("every", _interval(entry, as_table(settings.get("requests"))))
    backend = entry.get("fetch_backend")
    backend = application.get("fetch_backend") if backend in (None, "system") else backend
    if backend and backend != "html_requests":
        job.set("render", True)
    if entry.get("processor") == "restock_diff":
        job.set("kind", "price")
    else:
        shared = {key: application.get(f"global_{key}") for key in ("ignore_text", "subtractive_selectors")}
        _rules(job, [entry, *groups, shared])
    kinds = {"added": "added", "removed": "removed", "replaced": "changed"}
    wanted = [ours for theirs, ours in kinds.items() if entry.get(f"filter_text_{theirs}") is not False]
    job.set("only", wanted if len(wanted) < len(kinds) else None)
    _losses(job, entry, groups)
    return job


def _interval(entry: Entry, requests: Entry) -> str | None:
    for owner in (requests,) if entry.get("time_between_check_use_default") else (entry, requests):
        parts = as_table(owner.get("time_between_check")) or {"minutes": owner.get("minutes_between_check")}
        if written := "".join(f"{parts[name]}{unit}" for name, unit in _UNITS.items() if parts.get(name)):
            return written
    return None


def _rules(job: Job, owners: Sequence[Entry]) -> None:
    """Set the rules of the watch, its tags and the global settings together."""

    def gathered(*keys: str) -> list[str]:
        rules = (str(rule).strip() for owner in owners for key in keys for rule in as_list(owner.get(key)))
        return [rule for rule in rules if rule]

    selectors = [_selector(job, rule) for rule in gathered("include_filters", "css_filter")]
    if all(selectors):
        job.set("select", selectors)
    job.add("exclude", [_selector(job, rule) for rule in gathered("subtractive_selectors")])
    job.add("ignore", [whole_lines(_pattern(rule)) for rule in gathered("ignore_text")])
    job.set("trigger", [_pattern(rule) for rule in gathered("trigger_text")])


def _selector(job: Job, rule: str) -> str | None:
    language, _, rest = rule.partition(":")
    if language in ("jq", "jqraw"):
        return job.json_path(rest)
    if language == "json":
        return rest if rest.startswith("$") else f"$.{rest.lstrip('.')}"
    return rest.strip() if language in ("xpath", "xpath1") else rule


def _pattern(rule: str) -> str:
    """A rule as a pattern. Words match in any case, and so does /an expression/ without flags."""
    if slashed := re.fullmatch(r"/(.+)/([a-z]*)", rule, re.DOTALL):
        flags = "".join(flag for flag in slashed[2] or "i" if flag in "imsx")
        return f"(?{flags}:{slashed[1]})"
    return f"(?i:{literal(rule)})"


def _losses(job: Job, entry: Entry, groups: Sequence[Entry]) -> None:
    steps = [as_table(step).get("operation") for step in as_list(entry.get("browser_steps"))]
    if any(step not in (None, "Choose one", "Goto site") for step in steps):
        job.pause_without("its browser steps: watcher does not click, type or log in")
    for key, reason in _REASONS.items():
        if any(owner.get(key) for owner in (entry, *groups)):
            job.lost.append(f"{key}: {reason}")
    if any(owner.get("notification_urls") for owner in (entry, *groups)):
        job.lost.append(_CHANNELS)
    if as_table(entry.get("time_schedule_limit")).get("enabled"):
        job.lost.append("its hours of the day: a cron line in every can say them")
    if str(entry.get("url")).startswith("source:"):
        job.lost.append("source: watcher reads the visible text, not the markup")
    if entry.get("processor") not in (None, "text_json_diff", "restock_diff"):
        job.lost.append(f"the processor {entry['processor']}: watcher compares the text")


def _restock_file(backup: Backup, folder: str) -> Entry:
    try:
        return as_table(backup.table(f"{folder}restock_diff.json").get("restock_diff"))
    except UsageError:
        return {}


def _price_alerts(job: Job, entry: Entry, groups: Sequence[Entry], own_file: Entry) -> None:
    owner = next((group for group in groups if group.get("overrides_watch")), None)
    rules = {
        **as_table(entry.get("restock_settings")),
        **own_file,
        **as_table((owner or {}).get("restock_settings")),
    }
    stock = rules.get("in_stock_processing") or ("in_stock_only" if entry.get("in_stock_only") else "")
    job.set("stock_alert", {"in_stock_only": "back", "off": "off"}.get(str(stock)))
    job.set("min_percent", rules.get("price_change_threshold_percent") or None)
    job.set("below", rules.get("price_change_min") or None)
    job.set("above", rules.get("price_change_max") or None)
    if rules.get("follow_price_changes") is False:
        job.lost.append("stock without prices: price changes alert too")


def _history(backup: Backup, folder: str, entry: Entry, lost: list[str]) -> Iterator[DatedText]:
    index = [f"{time},{file}" for time, file in as_table(entry.get("history")).items()]
    faults: list[UsageError] = []
    for name in (f"{folder}history.txt", f"{folder}history-{entry.get('processor')}.txt"):
        try:
            index += backup.read(name).decode(errors="replace").splitlines() if name in backup.names else []
        except UsageError as error:
            faults.append(error)
    # Older versions wrote whole paths. Only the last part is used, and only within the watch's own folder.
    rows = (re.fullmatch(r"([0-9]{1,11}),(?:.*[/\\])?([^/\\]+)", line.strip()[:1000]) for line in index)
    for time, file in sorted({int(row[1]): row[2] for row in rows if row}.items()):
        name = f"{folder}{file}.br" if f"{folder}{file}.br" in backup.names else f"{folder}{file}"
        try:
            yield time, backup.read(name).decode(errors="replace")
        except UsageError as error:
            faults.append(error)
    if faults:
        lost.append(f"{len(faults):,} of its history's files: {faults[0]}")
