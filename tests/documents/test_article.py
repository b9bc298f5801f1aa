import json

import pytest

from tests.support.corpus import FOOTER, MENU, article, sentences
from watcher.documents.article import read_article
from watcher.documents.classifier.model import load_model
from watcher.documents.writing import as_text
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import read

STORY = sentences(1)
DECLARED = '<meta property="og:type" content="article"><meta property="og:site_name" content="Norrow Post">'


def version(markup):
    return read(Snapshot("https://norrow.example/", markup.encode(), "text/html"), Watch(""), Limits())


def extract(markup):
    return read_article(version(markup), load_model())


def texts(markup):
    return [block.text for block in extract(markup).blocks]


def json_ld(**work):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **work})}</script>'


def test_an_article_is_its_body_alone():
    caption = "<figure><img src=a.jpg><figcaption>The ferry leaves the harbour at dawn.</figcaption></figure>"
    teaser = "<p>Read more: <a href=/b>Why the old pier was closed for the whole of last winter</a></p>"
    comments = "".join(f"<div class=comment><b>reader</b><p>{text}</p></div>" for text in sentences(2, 3))
    body = [*STORY[:2], caption, *STORY[2:4], teaser, *STORY[4:]]
    found = extract(article(body, head=DECLARED, after=f"<section id=comments>{comments}</section>"))
    assert [block.text for block in found.blocks] == STORY
    assert (found.title, found.author, found.date) == ("Ferry fares rise", "Ada Quill", "2026-03-04")


def test_headings_and_lists_in_the_body_stay():
    body = [*STORY[:3], "<h2>What changes</h2><ul><li>Adults pay 4.50.<li>Bicycles go free.</ul>", *STORY[3:]]
    assert texts(article(body, head=DECLARED))[3:6] == [
        "What changes",
        "Adults pay 4.50.",
        "Bicycles go free.",
    ]


def test_a_text_held_twice_is_given_once():
    assert texts(article(STORY + STORY)) == STORY


@pytest.mark.parametrize(
    ("title", "byline", "author", "paragraph"),
    [
        (
            "港口新航线下月开通",
            "2026年3月4日 09:12 作者：李明",
            "李明",
            "记者从港务局获悉，连接本市与对岸{}座岛屿的新航线将于下月正式开通，每天往返六班，单程约四十分钟。",
        ),
        (
            "ท่าเรือเปิดเส้นทางใหม่",
            "2026-03-04",
            None,
            "การท่าเรือประกาศว่าจะเปิดเส้นทางเดินเรือใหม่ไปยังเกาะ {} แห่งในเดือนหน้า โดยมีเรือออกวันละหกเที่ยว",
        ),
        (
            "مسیر تازه کشتی باز می‌شود",
            "نویسنده: سارا امینی | 2026/03/04",
            "سارا امینی",
            "اداره بندر اعلام کرد که مسیر تازه به {} جزیره از ماه آینده باز می‌شود و هر روز شش کشتی می‌رود.",
        ),
        (
            "Die Fähre wird teurer",
            "Von Uta Feder am 4. März 2026",
            "Uta Feder",
            "Die Fahrt zu den {} Inseln kostet bald mehr, weil Treibstoff und Löhne gestiegen sind.",
        ),
    ],
    ids=["zh", "th", "fa", "de"],
)
def test_any_language_with_no_telling_tags(title, byline, author, paragraph):
    paragraphs = [paragraph.format(number) for number in range(3, 7)]
    links = "".join(f"<div><a href=/{n}>{paragraph[n : n + 8]}</a></div>" for n in range(6))
    body = "".join(f"<p>{each}</p>" for each in paragraphs)
    found = extract(
        f"<title>{title}</title><div>{links}</div>"
        f"<div><h1>{title}</h1><div>{byline}</div><div>{body}</div></div>"
        "<div><a href=/c>©</a> 2026</div>"
    )
    assert [block.text for block in found.blocks] == paragraphs
    assert (found.title, found.author, found.date) == (title, author, "2026-03-04")


@pytest.mark.parametrize(
    ("head", "byline", "author", "date"),
    [
        (
            json_ld(author=[{"name": "Bo Lind"}, "Cy Oak"], datePublished="2025-01-02"),
            "",
            "Bo Lind; Cy Oak",
            "2025-01-02",
        ),
        (json_ld(author="Norrow Post") + DECLARED, "By Ada Quill", "Ada Quill", None),
        (json_ld(author="Norrow Post") + DECLARED, "", "Norrow Post", None),
        (json_ld(author="/authors/7", datePublished="soon"), "By: Ada Quill | 5 min", "Ada Quill", None),
        (json_ld(datePublished="2026-03-05T01:00:00Z"), "March 4, 2026", None, "2026-03-04"),
        ('<meta name="author" content="https://social.example/ada">', "", None, None),
        ("", '<a rel="author" href=/r>r23</a> <time datetime="2026-03-04">today</time>', "r23", "2026-03-04"),
        ('<meta property="og:url" content="https://norrow.example/2026/03/04/a">', "", None, "2026-03-04"),
    ],
    ids=range(8),
)
def test_author_and_date(head, byline, author, date):
    found = extract(article(STORY, head=head, byline=byline))
    assert (found.author, found.date) == (author, date)


@pytest.mark.parametrize(
    "top",
    [
        "<title>Ferry fares rise | Norrow Post</title>",
        "<title>Ferry fares rise - The Norrow Evening Post</title><h1>The Norrow Evening Post</h1>"
        "<h2>Ferry fares rise</h2>",
        f"{json_ld(headline='Ferry fares rise')}<h1><span>Travel</span> Ferry fares rise</h1>",
        "<title>Docs</title><main><h1>Ferry fares rise<a href=#top>¶</a></h1>",
    ],
    ids=range(4),
)
def test_the_title_has_no_site_name_or_kicker(top):
    assert extract(top + "".join(f"<p>{each}</p>" for each in STORY)).title == "Ferry fares rise"


def test_pages_with_little_or_no_text():
    assert texts("<p>Closed today.") == ["Closed today."]
    assert extract("<title>Empty</title><div id=app></div>").title == "Empty"
    assert extract(MENU + FOOTER).author is None


def test_text_keeps_its_structure():
    blocks = version(
        "<h2>Fares</h2><p># 1. *not* [a](b) &lt;i&gt;</p><ol><li>Pay<li>Board</ol><pre>if a:\n    ```</pre>"
        "<table><tr><th>Who<th>Note<th>Fare<tr><td>A|B<td><td>4.50</table>"
    ).blocks
    assert as_text(blocks).split("\n\n") == [
        *("Fares", "# 1. *not* [a](b) <i>", "Pay\nBoard", "if a:\n    ```"),
        "Who\tNote\tFare\nA|B\t\t4.50",
    ]
