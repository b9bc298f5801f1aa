from datetime import datetime, timedelta

import pytest

from tests.support.offline import URL
from tests.support.site import Reply, page, terms


@pytest.fixture(autouse=True)
def three_versions(watcher, offline):
    watcher.configure({"url": URL, "name": "Terms"})
    for days in (30, 14, 7):
        offline.check(terms(days))


def test_history_lists_versions_and_events(cli):
    assert [line["result"] for line in cli.lines("history", "Terms")] == ["new", "changed", "changed"]
    assert [line["summary"] for line in cli.lines("history")] == [
        "Payment: 30 → 14 days",
        "Payment: 14 → 7 days",
    ]


def test_diff_shows_the_last_change_or_any_two_versions(cli):
    assert "within [-14-]{+7+} days" in cli.run("diff", "Terms")
    assert "within [-30-]{+7+} days" in cli.run("diff", "Terms", "1")
    assert "within [-14-]{+30+} days" in cli.run("diff", "Terms", "2", "1")
    assert "within [-30-]{+7+} days" in cli.run("diff", "Terms", "2001-01-01", "today")


def test_show_takes_a_number_or_a_date(cli):
    tomorrow = datetime.now().astimezone() + timedelta(days=1)
    assert "within 30 days" in cli.run("show", URL, "1")
    assert "within 7 days" in cli.run("show", URL, f"{tomorrow:%Y-%m-%d}")
    assert cli.run("show", URL, "2", "--raw") == terms(14)


@pytest.mark.parametrize(
    ("version", "cause"), [("9", "1 to 3"), ("2001-01-01", "as old as"), ("last tuesday", "is no date")]
)
def test_a_version_that_is_not_there(cli, version, cause):
    assert cause in cli.refusal("show", "Terms", version)


def test_a_page_cannot_drive_the_terminal(cli, offline):
    offline.check(page("<h2>Payment</h2><p>Pay \x1b[2J\x9b31m now [red]or else[/red] &#x202e;txt.exe</p>"))
    for command in (
        ["show", "Terms"],
        ["diff", "Terms"],
        ["history"],
        ["show", "Terms", "--markdown"],
        ["show", "Terms", "--json"],
    ):
        assert not set("\x1b\x9b\u202e") & set(cli.run(*command))
    assert "[red]or else[/red]" in cli.run("show", "Terms")


def test_show_as_markdown(cli, offline):
    offline.check(
        "<nav><a href=/>Home</a></nav><main><header><h1>Paying</h1></header>"
        "<p>Payment is due within thirty days of the date on which we send the invoice.</p>"
        "<ul><li><a href=/fees>Fees</a></ul><pre>if late:\n    pay()</pre><aside>Never by cheque.</aside>"
        "<div class=share><a href=/share>Share</a></div></main><footer>Privacy</footer>"
    )
    assert cli.run("show", "Terms", "--markdown").split("\n\n") == [
        "# Paying",
        "Payment is due within thirty days of the date on which we send the invoice.",
        *("- [Fees](https://example.com/fees)", "```\nif late:\n    pay()\n```", "Never by cheque.\n"),
    ]
    assert "within 30 days" in cli.run("show", "Terms", "1", "--markdown")
    assert "only one of" in cli.refusal("show", "Terms", "--markdown", "--raw")
    offline.check(Reply("Pay:\r\n\r\n  *  now", type="text/plain"))
    assert cli.run("show", "Terms", "--markdown") == "```text\nPay:\n\n  *  now\n```\n"
