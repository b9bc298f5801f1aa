from contextlib import ExitStack

import pytest

from watcher.errors import UsageError
from watcher.importers.sources import open_sources
from watcher.importers.urlwatch import read_jobs

URL = "https://example.com/rates"


def jobs(text):
    return read_jobs(text, "urls.yaml", lambda keys, lost: ()).jobs


@pytest.mark.parametrize(
    ("written", "options"),
    [
        ("name: Rates\ntags: [bank, daily]", {"name": "Rates", "tags": ["bank", "daily"]}),
        ("filter: element-by-id:rates,html2text:re,strip", {"select": ["#rates"]}),
        ("filter: [{element-by-class: a b}]", {"select": ['[class="a b"]']}),
        ("filters: [{css: main}, {element-by-tag: table}]", {"select": ["main table"]}),
        ("filter: [{xpath: {path: //main, exclude: //form}}]", {"select": ["//main"], "exclude": ["//form"]}),
        ("filter: [{jq: '.rates[].value'}]", {"select": ["$.rates[*].value"]}),
        ("filter: [{grepi: 'As of \\d'}]", {"ignore": [r"^.*(?:As of \d).*$"]}),
        ("filters: [{delete_lines_containing: (est.)}]", {"ignore": [r"^.*(?:\(est\.\)).*$"]}),
        ("filters: [{delete_lines_containing: {re: a+}}]", {"ignore": ["^.*(?:a+).*$"]}),
        ("filter: [{re.sub: '\\d+ views'}]", {"ignore": [r"\d+ views"]}),
        ("use_browser: true\nwait_for_selector: table", {"render": True, "wait_for": "table"}),
        ("max_tries: 3\nencoding: cp1251", {"encoding": "cp1251"}),
    ],
)
def test_what_carries_over(written, options):
    (job,) = jobs(f"url: {URL}\n{written}")
    assert (job.options, job.lost, job.paused) == ({"url": URL} | options, [], False)


@pytest.mark.parametrize(
    ("written", "options", "says"),
    [
        ("filter: [html2text, {grep: EUR}]", {"trigger": ["EUR"]}, "became a trigger"),
        ("filter: [{grep: '<td class'}]", {}, "'grep'"),
        ("filter: [{shellpipe: sort}]", {}, "executes nothing"),
        ("filter: [{css: 'div['}]", {}, "not a valid CSS"),
        ("filter: [{css: main}, {xpath: //td}]", {"select": ["main"]}, "all of 'main' is watched"),
        ("filter: [{jq: '.a | length'}]", {}, "jq query"),
        ("filter: [{re.sub: {pattern: a, repl: b}}]", {}, "'re.sub'"),
        ("headers: {A: b, User-Agent: c}", {"headers": {"A": "b"}}, "User-Agent"),
        ("brand_new: 1", {}, "no such option"),
    ],
)
def test_what_does_not(written, options, says):
    (job,) = jobs(f"url: {URL}\n{written}")
    assert job.options == {"url": URL} | options
    assert [says in loss for loss in job.lost] == [True]


@pytest.mark.parametrize("login", ["http_credentials: me:hunter2", "headers: {Key: '${hunter2}'}"])
def test_a_job_with_a_login_or_a_variable_is_paused(login):
    (job,) = jobs(f"url: {URL}\n{login}")
    assert job.paused
    assert "hunter2" not in repr(job)


def test_job_defaults_headers_and_cookies_carry_over(tmp_path):
    (tmp_path / "jobs.yaml").write_text(f"url: {URL}\nheaders: {{B: own}}\ncookies: {{region: north}}")
    defaults = (
        "all: {_note: x, additions_only: true, headers: {A: all, B: all}}\n  browser: {encoding: cp1251}"
    )
    (tmp_path / "config.yaml").write_text(f"job_defaults:\n  {defaults}")
    with ExitStack() as stack:
        ((job,),) = (haul.jobs for haul in open_sources([tmp_path], stack))
    headers = {"A": "all", "B": "own", "Cookie": "region=north"}
    assert (job.options, job.lost) == ({"url": URL, "headers": headers, "only": ["added", "changed"]}, [])


@pytest.mark.parametrize(
    ("written", "says"),
    [
        ("command: touch MARK", "shell command"),
        ("url: !!python/object/apply:os.system [touch MARK]", "not plain YAML"),
        (f"url: {URL}\ndata: q=1", "POST"),
        ("url: file:///tmp/x", "not a web address"),
        ("url: https://me:hunter2@example.com", "does not log in"),
        ("name: Nothing", "no address"),
    ],
)
def test_refused_jobs_do_not_stop_the_rest(written, says, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused, good = jobs(f"{written}\n---\n---\nurl: {URL}")
    assert says in refused.refusal
    assert "hunter2" not in refused.label + refused.refusal
    assert good.refusal is None
    assert not (tmp_path / "MARK").exists()


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "holds no job"),
        ("just words", "holds no job"),
        ("url: a\n  b: [", "not valid YAML at line 2"),
        ("&a [*a]", "nested too deeply"),
        (LAUGHS, "too large"),
    ],
    ids=range(5),
)
def test_unreadable_files(text, says):
    with pytest.raises(UsageError, match=f"urls.yaml .*{says}"):
        jobs(text)
