"""The flags that set a watch's options, shared by `add`, `edit` and `preview`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from watcher.cli.output import warn
from watcher.config.values import doubtful_amounts
from watcher.errors import UsageError

Name = Annotated[str | None, typer.Option("--name", help="What to call it.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag; may be repeated.")]
Kind = Annotated[str | None, typer.Option("--kind", help="page, site or price.")]
Every = Annotated[str | None, typer.Option("--every", help='An interval such as 6h, "auto", or a cron line.')]
Select = Annotated[
    list[str] | None, typer.Option("--select", help="Watch only this: CSS, XPath or JSONPath.")
]
Exclude = Annotated[list[str] | None, typer.Option("--exclude", help="Leave this selector out.")]
Ignore = Annotated[list[str] | None, typer.Option("--ignore", help="A regular expression that never counts.")]
Encoding = Annotated[str | None, typer.Option("--encoding", help="Override what the server says.")]
Others = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Any other option of a watch.")
]


_FLAGS = {
    "name": Name,
    "tags": Tags,
    "kind": Kind,
    "every": Every,
    "select": Select,
    "exclude": Exclude,
    "ignore": Ignore,
    "encoding": Encoding,
    "others": Others,
}


def with_option_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all these flags in place of its parameter `options`, which gets what they set."""

    @wraps(command)
    def run(**values: Any) -> None:
        options = given(**{name: values.pop(name) for name in _FLAGS})
        command(options=options, **values)

    keyword = Parameter.KEYWORD_ONLY
    flags = [Parameter(name, keyword, default=None, annotation=flag) for name, flag in _FLAGS.items()]
    parameters: list[Parameter] = []
    for own in signature(command, eval_str=True).parameters.values():
        parameters += flags if own.name == "options" else [own.replace(kind=keyword)]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return run


def given(others: list[str] | None, **flags: str | list[str] | None) -> dict[str, Any]:
    """The options that flags name, not yet validated. A repeated key makes a list."""
    repeated: dict[str, list[str]] = {}
    for pair in others or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--set takes KEY=VALUE, such as min_change=5%, not {pair!r}.")
        repeated.setdefault(key.strip().replace("-", "_"), []).append(value)
    options = {key: values if len(values) > 1 else values[0] for key, values in repeated.items()}
    for doubt in doubtful_amounts(options):
        warn(f"{doubt}. The smaller is taken.")
    return options | {key: value for key, value in flags.items() if value}
