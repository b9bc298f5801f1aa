import pytest
from lxml import html

from watcher.documents.html.selectors import css_path, find_elements, validate_selector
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


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ("<p id=clock>x</p>", "#clock"),
        ("<p id=n83912 class='css-1x9k promo'>x</p>", "p.promo"),
        ("<footer><p>a</p><p>x</p></footer>", "footer > p:nth-of-type(2)"),
        ("<div id=a><p class=t>a</p></div><div id=b><p class=t>x</p></div>", "#b > p.t"),
        ("<ul class=news><li>a</li><li>x</li></ul>", "ul.news > li"),
        ("<main><o:p class='md:flex'>x</o:p></main>", "main > *"),
    ],
)
def test_a_place_gets_a_short_selector_that_finds_it(markup, path):
    root = html.document_fromstring(markup)
    (element,) = root.xpath("//*[text() = 'x']")
    assert css_path(element) == path
    assert element in find_elements(root, path)
