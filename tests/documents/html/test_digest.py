import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.markup import PIECES, SLOT, reading
from watcher.documents.html.digest import markup_digest
from watcher.model.content import Snapshot

URL = "https://norrow.example/help/terms"
TOKENS = (
    '<head><meta name="csrf" content="{}"><script nonce="{}">t = "{}"</script><style>.{} {top: 0}</style>'
    '<link nonce="{}" href="a.css"></head><!-- built {} --><input name="t" type="hidden" value="{}"><p>a'
)


def copies(markup, encoding="utf-8"):
    return [Snapshot(URL, markup.replace(SLOT, word).encode(encoding)) for word in ("one", "two")]


def test_tokens_leave_the_gist_alone():
    one, other = copies(TOKENS)
    assert markup_digest(one) == markup_digest(other) is not None


@pytest.mark.parametrize(
    "markup",
    [
        "<p>{}</p>",
        '<a href="/{}">a</a>',
        '<meta name="watcher" content="{}, nofollow">',
        '<meta http-equiv="Refresh" content="0; url=/{}">',
        '<meta http-equiv="content-language" content="{}">',
        '<link nonce="a" rel="next" href="/{}">',
        '<a title="<b>x</b><script>">{}</a><script></script>',
        "<a title='><!--'>{}</a><!-- a note -->",
        "<textarea><!-- note {} --></textarea>",
        "<script/>{}<script></script>",
        "<!-->{}<!-- a note -->",
        "<!-- a note --!>{}<!-- a note -->",
        "<script><!--<script></script><!--</script>{}-->",
        '<input title=" type=hidden " type=submit value="{}">',
        "<input type=submit value=' nonce=\"{}\"'>",
        "<link rel=next href=' nonce=\"{}\"'>",
    ],
)
def test_the_gist_hides_no_change(markup):
    one, other = copies(markup)
    assert markup_digest(one) != markup_digest(other)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "iso2022_jp"])
def test_there_is_no_gist_where_markup_is_not_ascii(encoding):
    assert markup_digest(copies("<p>価格 {}", encoding)[0]) is None


# A few kinds of pieces in each page make them meet.
MARKUP = st.lists(st.sampled_from(PIECES), min_size=3, max_size=12).flatmap(
    lambda few: st.lists(st.sampled_from([*few, SLOT]), max_size=20).map("".join)
)


@settings(max_examples=6 * settings().max_examples)
@given(
    MARKUP, st.sampled_from(["", "<script>{}</script>", "<!-- note {} -->", '<meta content="{}">']), MARKUP
)
def test_pages_with_equal_gists_have_equal_text_and_links(before, token, after):
    one, other = copies(before + token + after)
    first, second = reading(one), reading(other)
    assert first == second or markup_digest(one) is None or markup_digest(one) != markup_digest(other)
