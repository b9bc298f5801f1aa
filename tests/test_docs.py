"""The manual: configurations load, command lines parse, links lead somewhere, and the tutorial runs."""

import re
import shlex

import pytest
from typer.main import get_command

from tests.support.command import PROJECT
from tests.support.site import terms
from watcher.cli.main import build_app, global_flags_first
from watcher.config.file import read_settings, read_watches

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
ROOT = get_command(build_app())
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(command=ROOT, path="watcher"):
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def test_every_configuration_loads(tmp_path):
    examples = [(page, block) for page in PAGES for block in blocks(page, "toml")]
    assert examples
    for page, example in examples:
        path = tmp_path / f"{page.stem}.toml"
        path.write_text(example, "utf-8")
        read_settings(path)
        read_watches(path)


def test_every_command_line_parses():
    lines = [
        found[1]
        for page in PAGES
        for block in blocks(page, "sh", "console", "cron")
        for found in re.finditer(r"(?:^|[ /])(?:watcher|scripts/run) (.*)", block.replace("\\\n", ""), re.M)
    ]
    assert len(lines) > 30
    for line in lines:
        words = shlex.split(re.split(r" [|>&]| 2>", line)[0], comments=True)
        command, words = ROOT, global_flags_first(words)
        while words and words[0].startswith("--"):
            words = words[1 if "=" in words[0] else 2 :]
        while hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


def test_every_command_and_flag_has_help_and_every_command_is_in_the_manual():
    manual = (PROJECT / "docs" / "commands.md").read_text("utf-8")
    for path, command in commands():
        assert command.help, path
        assert [flag.name for flag in command.params if not flag.help] == [], path
        assert "`" + " ".join(path.split()[:2]) in manual


@by_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], target


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name}" not in readme.read_text("utf-8")] == []


def test_the_tutorial_runs_as_written(watcher, site):
    for days, block in zip((30, 14), blocks(PROJECT / "docs" / "getting-started.md", "console"), strict=True):
        site.pages["/terms"] = terms(days)
        for step in block.replace("https://example.com", site.url("")).split("$ watcher ")[1:]:
            line, expected = step.split("\n", 1)
            assert re.fullmatch(
                re.escape(expected).replace("…", ".+"), watcher.run(*shlex.split(line)).stdout
            )


def test_the_python_examples_run_as_written(watcher, site):
    site.pages["/terms"] = terms()
    alone, with_folder = (
        watcher.run("-c", block.replace("https://example.com", site.url("")), program="python").stdout
        for block in blocks(PROJECT / "docs" / "python.md", "python")
    )
    assert alone.startswith("Payment Payment is due within 30 days. Payment is due within 14 days.")
    assert with_folder.startswith(f"{site.url('/terms')} new")
