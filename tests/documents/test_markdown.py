from html import escape

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from watcher.documents.markdown import as_markdown
from watcher.documents.text import normalise
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import read

URL = "https://example.com/docs/page"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(body, type="text/html; charset=utf-8", title=None, **options):
    version = read(Snapshot(URL, body.encode(), type), Watch(URL, **options), Limits())
    return as_markdown(version, version.blocks, title)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>a fee, <a href=../f>a fee</a>.", "a fee, [a fee](https://example.com/f)."),
        ("<base href=//b.org/x/><p>See <a href=y>this</a>", "See [this](https://b.org/x/y)"),
        ("<p>See <a href='#n'><code>a_b *c</code> too</a>", f"See [`a_b *c` too]({URL}#n)"),
        ("<p>Go!<a href='/a (b)'>on</a>", r"Go\![on](https://example.com/a%20\(b\))"),
        ("<p><a href=mailto:a@b.org>Ada</a> <a href=javascript:go()>runs</a>", "[Ada](mailto:a@b.org) runs"),
        ("<a href=/c><h3>Card</h3></a>", "### [Card](https://example.com/c)"),
        ("<h2>C #<a href=#c>¶</a></h2>", r"## C \#"),
        (
            "<p><b>Note:</b> <i>so</i> 10<sup>3</sup> <code>`a`</code>",
            "**Note:** *so* 10<sup>3</sup> `` `a` ``",
        ),
        ("<p>Was <del>5 <b>days</b></del> now", "Was ~~5 **days**~~ now"),
        ("<p>1. __init__ a_b", r"1\. \_\_init\_\_ a_b"),
        (
            "<p>x<br><a href=/1>one</a><br><a href=/2>one</a>",
            "x\n\n[one](https://example.com/1)\n\n[one](https://example.com/2)",
        ),
        (
            "<pre><code class=language-py>if a:\n\tb  = <b>1</b>\n\n```</code></pre>",
            "````py\nif a:\n\tb  = 1\n\n```\n````",
        ),
        ("<pre>if a:<br>  b</pre>", "```\nif a:\n  b\n```"),
        (
            "<ol start=3><li>Pay<ul><li>now</ul><li>Go<pre>a\n\nb</pre></ol>",
            "3. Pay\n   - now\n4. Go\n\n   ```\n   a\n\n   b\n   ```",
        ),
        ("<ol><li>Pay<ol type=a><li>cash</ol></ol>", "1. Pay\n   - a. cash"),
        (
            "<ul><li><h3>Pay</h3><p><s><code>a</code></s> or ~~b~~ c",
            "- ### Pay\n\n  ~~`a`~~ or \\~\\~b\\~\\~ c",
        ),
        ("<blockquote><p>One<p>Two</blockquote>", "> One\n>\n> Two"),
        (
            "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>x<td><td><code>a|b</code>"
            "<tr><td colspan=2>y</table>",
            "| A | B | C |\n| --- | --- | --- |\n| x |  | `a\\|b` |\n|  | y |  |",
        ),
    ],
)
def test_links_code_and_structure(html, expected):
    assert markdown(html) == expected


def test_the_title_stands_once():
    assert markdown("<h2>Fees</h2><h1>More</h1>", title="Fees") == "# Fees\n\n## More"
    assert markdown("<p>Text", title="A *b*") == "# A \\*b\\*\n\nText"


def test_what_the_rules_take_out_stays_out():
    html = "<p>Key 1234 <i class=ad>Buy</i> opens <a href=/d>the door</a></p><pre>a\nKey 1234\nb</pre>"
    assert markdown(html, ignore=(r"Key \d+",), exclude=(".ad",)) == (
        "opens [the door](https://example.com/d)\n\n```\na\nb\n```"
    )


def test_other_formats():
    assert markdown("id,name,note\n1,Ada,\n2,,a|b\n", "text/csv") == (
        "| id | name | note |\n| --- | --- | --- |\n| 1 | Ada |  |\n| 2 |  | a\\|b |"
    )
    assert markdown('{"a": {"b": [1], "c": "x"}}', "application/json") == "- a.b › 1\n- a.c: x"
    entry = "<title>Gates</title><link>/g</link><description>Shut.</description>"
    feed = f"<rss><channel><item>{entry}</item></channel></rss>"
    assert markdown(feed, "application/rss+xml") == "## [Gates](https://example.com/g)\n\nGates. Shut."


TEXTS = st.lists(st.sampled_from([*"\\`*_[]()<>|&#!-+=.: a字1", "&amp;", "<b>"]), min_size=1, max_size=6)
TAGS = st.sampled_from(["span", "b", "em", "code", "sup", "a href=/x"])


@given(
    st.sampled_from(["<p>", "<h2>", "<li>", "<table><tr><th>h<th>i<tr><td>"]),
    st.lists(st.tuples(TAGS, TEXTS), max_size=4),
)
def test_a_markdown_parser_reads_the_text_back(box, parts):
    html = f"<body><p>Top</p>{box}" + "".join(
        f"<{tag}>{escape(''.join(text))}</{tag.split()[0]}>" for tag, text in parts
    )
    blocks = read(Snapshot(URL, html.encode(), "text/html; charset=utf-8"), Watch(URL), Limits()).blocks
    shown = lxml.html.fromstring(PARSER.render(markdown(html))).text_content()
    wanted = "".join(block.text for block in blocks)
    assert normalise(shown).replace(" ", "").replace("#", "") == wanted.replace(" ", "").replace("#", "")
