import io

import odfdo
import openpyxl
import pptx
import pytest

from tests.support.documents import pdf, version_of, word
from watcher.diff.summary import summarise
from watcher.errors import PageError
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def slides(text, author):
    deck = pptx.Presentation()
    deck.core_properties.author = author
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Breaches", text
    return saved(deck)


def workbook(text, author):
    book = openpyxl.Workbook()
    book.properties.creator, book.active.title = author, "Breaches"
    for row in (["Duty", "Rule", "Fee"], ["Report", text, 2.5], ["Repair", "At once", 40]):
        book.active.append(row)
    book.create_sheet("Empty")
    return saved(book)


def opendocument(kind):
    def make(text, author):
        document = odfdo.Document(kind)
        document.meta.set_creator(author)
        document.body.clear()
        if kind == "text":
            parts = [odfdo.Header(1, "Breaches"), odfdo.Paragraph(text)]
        elif kind == "presentation":
            parts = [odfdo.DrawPage("one")]
            parts[0].append(odfdo.Frame.text_frame("Breaches", presentation_class="title"))
            parts[0].append(odfdo.Frame.text_frame(text))
        else:
            parts = [odfdo.Table("Breaches")]
            parts[0].set_values([["Duty", "Rule"], ["Report", text]])
        document.body.extend(parts)
        return saved(document)

    return make


def edits(old, new):
    return compare(version_of(old), version_of(new), Watch(""))


@pytest.mark.parametrize(
    "make", [word, slides, workbook, *map(opendocument, ("text", "presentation", "spreadsheet"))]
)
def test_an_office_file_is_compared_by_its_text(make):
    text = "Tell us <b>within {} hours."
    first, again, edited = make(text.format(72), "A"), make(text.format(72), "B"), make(text.format(24), "B")
    assert (first != again, version_of(first).fingerprint) == (True, version_of(again).fingerprint)
    (edit,) = edits(first, edited)
    assert (edit.after, edit.ignored, edit.section.split(" › ")[0]) == (text.format(24), None, "Breaches")


def test_a_damaged_or_oversized_one_fails_by_name():
    with pytest.raises(PageError, match="office file is damaged"):
        version_of(word("<w:p>", "A", escaped=False))
    with pytest.raises(PageError, match="max_body_mb"):
        version_of(word("a" * 200_000, "A"), limits=Limits(max_body_mb=0.1))


def test_a_pdf_names_the_page_of_an_edit_and_not_its_shifted_contents():
    titles = "Scope", "Delivery", "Payment", "Disputes"

    def handbook(days, first):
        contents = [f"{n} {title} . . . . . . . {first + n}" for n, title in enumerate(titles, 1)]
        chapters = [[f"{n} {title}", f"All about {title.lower()}."] for n, title in enumerate(titles, 1)]
        chapters[2].append(f"Payment is due within {days} days.")
        return pdf(contents, *chapters)

    assert summarise(edits(handbook(30, 0), handbook(14, 1))) == "page 4: 30 → 14 days"


def test_a_price_list_with_leaders_keeps_its_figures():
    menus = (
        pdf(["Tea ........ 2", "Coffee ........ 3", f"Cake ........ {price}"], ["Enjoy."]) for price in (4, 5)
    )
    assert "4 → 5" in summarise(edits(*menus))


def test_a_books_running_lines_and_page_numbers_are_no_text():
    def book(front_matter):
        chapters = [
            [f"Rule {'x' * n} holds.", f"{n // 4}.{n} Chapter {'abcdefghijklm'[n]} {n}"] for n in range(1, 13)
        ]
        return pdf(*[[f"Preface {'y' * n}."] for n in range(front_matter)], *chapters)

    assert "Chapter" not in version_of(book(4)).text


def test_prices_before_headings_of_the_same_names_are_no_table_of_contents():
    tariffs = (
        pdf([f"Berths {fee}", "Cranes 40", "Pilots 50"], ["Berths", "Cranes", "Pilots"]) for fee in (30, 14)
    )
    assert "30 → 14" in summarise(edits(*tariffs))


def test_a_word_files_header_is_read():
    drafts = (word("Tell us.", header=state) for state in ("In force", "Withdrawn"))
    assert [edit.after for edit in edits(*drafts) if edit.after] == ["Withdrawn"]
