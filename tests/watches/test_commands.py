"""What the commands do as release 1.0 did, and no longer in silence."""

URL = "https://example.com/kettle"


def test_a_second_watch_is_pointed_out(cli):
    assert cli.invoke("add", URL).stderr == ""
    assert f"also watched as {URL}" in cli.invoke("add", URL, "--name", "Kettle").stderr
    assert len(cli.lines("list")) == 2


def test_a_doubtful_target_is_pointed_out(cli):
    added = cli.invoke("add", URL, "--kind", "price", "--set", "below=1.500")
    assert added.exit_code == 0
    assert "could be 1500 or 1.5" in added.stderr
    assert cli.invoke("edit", URL, "--set", "below=1500 €").stderr == ""
