import pytest
from lxml import html

from watcher.documents.html.selectors import find_elements, validate_selector
from watcher.errors import UsageError


@pytest.mark.parametrize("selector", ["main >", "p:nope", "//p[", "//p[nope()]", "//x:p", "", "a::text"])
def test_a_bad_selector_is_refused_by_name(selector):
    with pytest.raises(UsageError, match="is not a valid"):
        validate_selector(selector)


@pytest.mark.parametrize(
    "selector",
    ["P:has(b)", "(//p)[last()]", "//p[re:test(., 'a') and (not(@x) or . = 'f(x)')]", "//p[child::text()]"],
)
def test_good_selectors_match(selector):
    assert len(find_elements(html.document_fromstring("<p>a<b>b</b></p>"), selector)) == 1
