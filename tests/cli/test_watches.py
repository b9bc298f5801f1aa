import pytest

from watcher.cli.output import table

URL = "https://example.com/terms"


def only(cli, *flags):
    (line,) = cli.lines("list", *flags)
    return line


def test_a_watch_from_adding_to_removing(cli):
    cli.run("add", "example.com/terms", "--name", "Terms", "--tag", "legal", "--set", "min_change=5%")
    assert "watched already" in cli.run("add", URL)
    cli.run("edit", "Terms", "--every", "6h", "--unset", "tags")
    assert [only(cli)[key] for key in ("url", "every", "tags")] == [URL, "6h", []]
    for command, state in (("pause", "paused"), ("resume", "active"), ("remove", "removed")):
        cli.run(command, URL)
        assert only(cli, "--all")["state"] == state
    assert cli.lines("list") == []


def test_a_narrow_table_breaks_no_date(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    table(["Watch", "Time"], [[URL * 3, "2027-01-05 07:10"]])
    assert "2027-01-05 07:10" in capsys.readouterr().out


def test_a_table_in_a_pipe_breaks_no_address(capsys, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    table(["Watch"], [[URL * 9]])
    assert URL * 9 in capsys.readouterr().out


def test_a_name_stays_text_in_a_table(cli):
    cli.run("add", URL, "--name", "[bold]Terms[/bold] :smile:")
    assert "[bold]Terms[/bold] :smile:" in cli.run("list")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "ftp://example.com/"], "http"),
        (["add", URL, "--every", "often"], "often"),
        (["add", URL, "--select", "div >"], "div >"),
        (["add", URL, "--ignore", "(open"], "(open"),
        (["add", URL, "--set", "min_chnage=3"], "min_change"),
        (["add", "absent.csv"], "absent.csv"),
        (["pause", "Nothing"], "Nothing"),
        (["edit", URL], "something to change"),
    ],
)
def test_bad_usage_names_its_cause_and_adds_nothing(cli, arguments, cause):
    assert cause in cli.refusal(*arguments)
    assert cli.lines("list", "--all") == []


def test_a_long_list_has_a_line_for_each_watch_in_even_columns(cli, watcher):
    watcher.configure(*({"url": f"{URL}/{n}", "name": f"Terms {n}"} for n in range(150)))
    header, *rows = cli.run("list").splitlines()
    assert [row.split()[3] for row in rows] == [f"{URL}/{n}" for n in range(150)]
    assert {row.index("page") for row in rows} == {header.index("Kind")}
