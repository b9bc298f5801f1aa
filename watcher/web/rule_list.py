"""A watch's rules, as its screen lists them."""

from watcher.api.rules import ListedRule
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch
from watcher.web.rule_wording import described
from watcher.web.screen import Screen


def listed_rules(screen: Screen, stored: StoredWatch, seed: Page) -> list[tuple[ListedRule, str | None]]:
    """Each with the edits that it is for, in words."""
    return [(rule, described(rule.value) if rule.name else None) for rule in screen.watcher.rules(stored)]
