"""Commands run in this process, which is far quicker than starting one. Those that crawl need their own."""

import json

import pytest
from typer.testing import CliRunner

from watcher.cli.main import build_app
from watcher.errors import UsageError


class Cli:
    def invoke(self, *arguments, **options):
        return CliRunner().invoke(
            build_app(), list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "200"}, **options
        )

    def run(self, *arguments):
        result = self.invoke(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def lines(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").split("\n") if line]

    def refusal(self, *arguments):
        with pytest.raises(UsageError) as refused:
            self.invoke(*arguments)
        return str(refused.value)
