"""What a visitor sees, and the plain text of the markup does not say."""

import pytest

from tests.diff.pages import alerted, page, sides, version
from watcher.diff.summary import summarise
from watcher.documents.frames import frames_of


def told(story):
    return [(edit.before, edit.after) for edit in alerted(*map(page, sides(story)))]


@pytest.mark.parametrize(
    "struck",
    [
        "<li><del>Concert, 5 March</del></li>",
        "<li><s>Concert, <b>5 March</b></s></li>",
        '<li style="text-decoration: line-through">Concert, 5 March</li>',
        '<li class="off">Concert, 5 March<style>b {} li.off { text-decoration: line-through }</style></li>',
        '<li class="old line-through"><strike>Concert,</strike> 5 March</li>',
    ],
)
def test_an_entry_that_is_struck_out_has_changed(struck):
    story = f"<ul>[[<li>Concert, 5 March</li>|{struck}]]<li>Play, 9 March</li></ul>"
    assert told(story) == [("Concert, 5 March", "~~Concert, 5 March~~")]


@pytest.mark.parametrize("line", ["{}\n", "<div>{}</div>", "{}<br>", "<span>{}</span>\n"])
def test_code_keeps_its_letters_and_its_indentation(line):
    call = '<a href="/m">models</a><span>.</span><span>User</span><span>.</span><a href="/d">delete</a>()'
    lines = "  if late:", "      log()", f"  [[|    ]]{call}"
    story = f"<pre>{''.join(map(line.format, lines))}</pre>"
    assert told(story) == [("models.User.delete()", "    models.User.delete()")]


def test_code_within_a_sentence_is_not_taken_apart():
    assert version("<p>Use <code><b>os.</b><b>Path</b></code> here.</p>").text == "Use os.Path here."


def test_a_numbered_list_reads_with_its_numbers():
    inner = '<ol type="a"><li>Rust</li><li><p>Rot</p><p>Wear</p></li></ol>'
    markup = f'<ol start="3"><li>Not covered:{inner}</li><li value="9">Fees</li></ol>'
    markup += '<ol type="I" reversed><li>Two</li><li>One</li></ol><ol><li><a href="/">Home</a></li></ol>'
    assert version(markup).text.split("\n") == [
        *("3. Not covered:", "a. Rust", "b. Rot", "Wear", "9. Fees", "II. Two", "I. One", "Home")
    ]


def test_a_clause_is_cited_by_its_number_and_a_new_one_renumbers_in_silence():
    clauses = "<li>We deliver on weekdays.</li><li>Payment is due within {} days.</li>"
    (edit,) = alerted(*(page(f"<h2>Terms</h2><ol>{clauses.format(days)}</ol>") for days in (30, 14)))
    assert summarise([edit]) == "Terms, no. 2: 30 → 14 days"
    assert told(f"<ol>[[|<li>Orders are final.</li>]]{clauses}</ol>") == [(None, "Orders are final.")]
    assert told(f'<ol start="[[4|7]]">{clauses}</ol>') == [
        ("4. We deliver on weekdays.", "7. We deliver on weekdays.")
    ]


@pytest.mark.parametrize(
    "frame",
    [
        '<iframe src="/menu-{}.pdf#view=fit"></iframe>',
        '<embed src="/menu-{}.pdf">',
        '<object data="/menu-{}.docx">It cannot be shown.</object>',
        '<iframe src="/viewer.html?file=%2Fmenu-{}.pdf"></iframe>',
        '<iframe src="https://drive.google.com/file/d/{}/preview"></iframe>',
    ],
)
def test_a_swapped_embedded_document_is_an_edit(frame):
    ((before, after),) = told(frame.format("[[week1|week2]]"))
    assert ("week1" in before, "week2" in after) == (True, True)


def test_other_frames_are_named_and_not_compared():
    frames = (
        '<iframe src="/jobs?v=[[1|2]]"></iframe><iframe src="https://youtube.com/embed/[[a|b]]"></iframe>'
    )
    assert told(frames) == []
    assert frames_of(version(page(sides(frames)[0]))) == ("https://example.com/jobs?v=1",)
