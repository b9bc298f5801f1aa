"""The job files of urlwatch and of its fork webchanges."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import yaml

from watcher.errors import UsageError
from watcher.importers.filters import apply_filters
from watcher.importers.job import NO_POST, DatedText, Job, Source, as_list, as_table

_MOST_NODES = 100_000
_YAML_HINTS = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "retype a no-break space",
    "```": "delete the ``` lines",
}
_SHELL = "it runs a shell command, and watcher executes nothing"
_READ_KEYS = (
    "kind name url navigate user_visible_url tags enabled filter filters method headers cookies encoding "
    "http_credentials use_browser wait_for wait_for_selector additions_only deletions_only"
)
# These only shape a report, a cache or the retries after errors, which watcher has its own ways for.
_IGNORED_KEYS = (
    "max_tries retries differ diff_tool contextlines monospace is_markdown markdown_padded_tables "
    "ignore_cached ignore_connection_errors ignore_http_error_codes ignore_timeout_errors "
    "ignore_too_many_redirects ignore_incomplete_reads suppress_errors suppress_error_ended "
    "suppress_repeated_errors no_conditional_request treat_new_as_changed index_number http_client"
)
_REASONS = {
    "compared_versions": "watcher compares with the last version, and damps a page that flips back and forth",
    "diff_filter diff_filters": "watcher has only and trigger instead",
    "http_proxy https_proxy proxy": "watcher takes one proxy from the environment",
    "ssl_no_verify ignore_https_errors": "TLS is always verified; name a private CA in ca_file",
    "same_site_delay": "set delay in the configuration",
    "timeout": "set timeout in the configuration",
    "initialization_js init_script": "nothing in a file is executed",
}


def job_defaults(text: str, name: str) -> dict[Any, Any]:
    """The defaults in the monitor's configuration file, by the kind of job."""
    return as_table(as_table(next(_documents(text, name), None)).get("job_defaults"))


def read_jobs(
    text: str,
    name: str,
    history_of: Callable[[list[str], list[str]], Iterable[DatedText]],
    defaults: Mapping[Any, Any] | None = None,
) -> Source:
    """The file's jobs. `history_of` looks one up in the database by its keys, and notes what is lost."""
    jobs = []
    for number, entry in enumerate(_documents(text, name), 1):
        if isinstance(entry, str):
            jobs.append(Job(f"job {number}", refusal=entry))
            continue
        jobs.append(job := _job(_with_defaults(entry, defaults or {}), number))
        places = (entry.get(key) for key in ("user_visible_url", "url", "navigate"))
        keys = [hashlib.sha1(str(place).encode(errors="replace")).hexdigest() for place in places if place]
        job.history = partial(history_of, keys, job.lost)
    if not any(job.options or job.refusal == _SHELL for job in jobs):
        reason = f" ({jobs[0].refusal})" if jobs else ""
        raise UsageError(
            f"{name} holds no job of urlwatch or webchanges{reason}. See `watcher import --help`."
        )
    return Source(name, jobs)


def _documents(text: str, name: str) -> Iterator[dict[Any, Any] | str]:
    """Each job, or the reason why it cannot be read."""
    try:
        for node in yaml.compose_all(text, yaml.SafeLoader):
            if _size(node, {}) > _MOST_NODES:
                raise UsageError(f"{name} is too large once its aliases are expanded.")
            try:
                document = yaml.SafeLoader("").construct_document(node)
            except (yaml.YAMLError, ValueError):
                yield f"it is not plain YAML (line {node.start_mark.line + 1}), and nothing is executed"
                continue
            for entry in as_list(document):
                yield entry if isinstance(entry, dict) else "it is not a table of keys"
    except RecursionError:
        raise UsageError(f"{name} is nested too deeply.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)  # the error's own text would quote the line, secrets too
        place = f" at line {mark.line + 1}" if mark else ""
        near = "\n".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1]) if mark else ""
        hint = next((f": {words}" for sign, words in _YAML_HINTS.items() if sign in near), "")
        raise UsageError(f"{name} is not valid YAML{place}{hint}.") from None


def _size(node: Any, known: dict[int, int]) -> int:
    if id(node) not in known:
        children = node.value if isinstance(node.value, list) else ()
        parts = (part for child in children for part in (child if isinstance(child, tuple) else (child,)))
        known[id(node)] = 1 + sum(_size(part, known) for part in parts)
    return known[id(node)]


def _with_defaults(entry: Mapping[Any, Any], defaults: Mapping[Any, Any]) -> dict[Any, Any]:
    """The job over its defaults. Tables such as `headers` add up."""
    in_browser = (
        "navigate" in entry or entry.get("use_browser") or as_table(defaults.get("all")).get("use_browser")
    )
    merged: dict[Any, Any] = {}
    for layer in (
        as_table(defaults.get("all")),
        as_table(defaults.get("browser" if in_browser else "url")),
        entry,
    ):
        for key, value in layer.items():
            merged[key] = as_table(merged.get(key)) | value if isinstance(value, dict) else value
    return {key: value for key, value in merged.items() if not str(key).startswith("_")}  # _note is a comment


def _job(entry: Mapping[Any, Any], number: int) -> Job:
    if "command" in entry:
        return Job(str(entry.get("name") or f"job {number}")[:200], refusal=_SHELL)
    job = Job.at(entry.get("url") or entry.get("navigate"), entry.get("name"))
    if entry.get("data") or str(entry.get("method") or "GET").upper() != "GET":
        job.refusal = NO_POST
    if job.refusal:
        return job
    job.paused = entry.get("enabled") is False
    job.add("tags", as_list(entry.get("tags")))
    job.set("encoding", entry.get("encoding"))
    if "navigate" in entry or entry.get("use_browser"):
        job.set("render", True)
        wait = entry.get("wait_for_selector") or entry.get("wait_for")
        job.set("wait_for", wait.get("selector") if isinstance(wait, dict) else wait)
    job.set_headers(entry.get("headers"), entry.get("cookies"))
    if entry.get("http_credentials"):
        job.pause_without("its login: watcher does not log in")
    # To them, a changed line is one that went and one that came.
    if entry.get("additions_only") or entry.get("deletions_only"):
        job.set("only", ["added" if entry.get("additions_only") else "removed", "changed"])
    apply_filters(job, entry.get("filters") or entry.get("filter"))
    for key, value in entry.items():
        if value and key not in (*_READ_KEYS.split(), *_IGNORED_KEYS.split()):
            reasons = (reason for keys, reason in _REASONS.items() if key in keys.split())
            job.lost.append(f"{key}: {next(reasons, 'watcher has no such option')}")
    return job
