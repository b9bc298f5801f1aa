"""Reading a narrow `quiet` rule: a line of JSON, or in a file a table."""

import json

from watcher.errors import UsageError
from watcher.noise.rules.rule import parse_rule

_MOST_OPEN_PARTS = 3  # each multiplies the time of a match by the length of the text


def narrow_rule(value: object) -> str:
    from watcher.noise.rules.patterns import open_parts  # it loads the word lists

    rule = parse_rule(value.strip() if isinstance(value, str) else json.dumps(value, default=str))
    if open_parts(rule.text) > _MOST_OPEN_PARTS:
        raise UsageError(f"a rule's text may have at most {_MOST_OPEN_PARTS} parts that stand for any words")
    return str(rule)
