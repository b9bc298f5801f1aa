import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.config.lists import parse_list, read_list
from watcher.errors import UsageError

A, B = "https://example.com/terms", "https://example.org/prices"
NAMED = [{"url": A, "name": "Café terms"}, {"url": B, "name": "Prices"}]
TABLE = f"Name,URL\nCafé terms,{A}\nPrices,{B}\n"


def parsed(content, name="list.csv"):
    return parse_list(content.encode() if isinstance(content, str) else content, name)


def urls(found):
    return [watch["url"] for watch in found.watches]


def workbook(rows, prepare=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    prepare(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# Suppliers\n\n  {A}  # since May\n\n// old\nexample.org/prices\n",
        f"Pages to watch\nLinks:\n{A}\n{B}\n{A}\nEXAMPLE.com/terms#payment\n",
        f"URL\r\n{A}\r\n{B}\r\n",
        f'- {A}\n2. <{B}>\n"{A}",\n',
        f"{A}\t\n{B}\t\n",
        f"{A} example.org/prices\n{A}?utm_source=mail\n",
        f'URL\n"{A}; {B}"\n',
    ],
)
def test_an_address_a_line(text, name):
    found = parsed(text, name)
    assert (found.watches, found.problems) == ([{"url": A}, {"url": B}], [])


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("header", ["", "url\n"])
def test_commas_and_semicolons_inside_addresses(header, name):
    written = [f"{A}?ids=1,2", f"{B}/@52.1,4.3", f"{B};view=all"]
    assert parsed(header + "\n".join(written), name).watches == [{"url": url} for url in written]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.replace("é", "e\u0301"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").encode("cp1252"),
        TABLE.replace(",", " , ").replace("\n", "\r"),
        "sep=|\n" + TABLE.replace(",", "|"),
        "Links\nKept by accounts, see example.net;;\n;;\n" + TABLE.replace(",", ";") + ";;\n",
        TABLE + TABLE,
        f'#,Title,Address,Web site,Notes\n1,Café terms,1 High St,{A},"one\ntwo"\n2,Prices,,{B},\n',
        f"Café terms,{A}\nPrices,{B}\n",
        f"{A};Café terms\n{B};Prices\n",
        f"Nimi;Osoite\nCafé terms;{A}\nPrices;{B}\n",
        f"Site,Where\nCafé terms,{A}\nPrices,{B}\n",
        f"Café terms: {A}\n{B} Prices\n",
        "Café terms - example.com/terms\nexample.org/prices  Prices\n",
        f"- [Café terms]({A})\n- [Prices]({B})\n",
        workbook([["Our list"], [], [None, "Name", "URL"], [None, "Café terms", A], [], [None, "Prices", B]]),
    ],
    ids=range(18),
)
def test_tables_as_people_save_them(content):
    found = parsed(content)
    assert (found.watches, found.problems) == (NAMED, [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Условия поставки", "cp1251"),
        ("供应商条款和价格", "gbk"),
        ("İstanbul ihale ilanları", "cp1254"),
        ("Úřední deska města Plzeň", "cp1250"),
    ],
)
def test_other_code_pages(name, encoding):
    assert parsed(f"name;url\n{name};{A}\n".encode(encoding)).watches[0]["name"] == name


def test_a_code_page_in_doubt_is_named(caplog):
    parsed(f"name;url\nİstanbul ihale ilanları ve değişiklikler;{A}\n".encode("cp1254"))
    assert not caplog.text
    parsed(f"Name;URL\r\nEspaña;{A}\r\n".encode("cp1252"))
    assert "save it as UTF-8" in caplog.text


@pytest.mark.parametrize("heading", ["Supplier,URL", "Firma;Link", "Product\tProduct URL", "Shop name|Link"])
def test_a_heading_that_could_pass_for_one_column(heading):
    mark = re.search(r"[,;|\t]", heading)[0]
    assert parsed(f"{heading}\r\nNorrow{mark}{A}\r\n").watches == [{"url": A, "name": "Norrow"}]


def test_any_option_can_be_a_column():
    found = parsed(
        f'URL;Tags;Kind;Min. change;Below;Select;Currency\n{A};"a; b";;5%;;#main;€\n{B};;Price;;9,50;;eur\n'
    )
    assert found.watches == [
        {"url": A, "tags": ["a", "b"], "min_change": "5%", "select": ["#main"]},
        {"url": B, "kind": "price", "below": "9.50", "currency": "EUR"},
    ]


@pytest.mark.parametrize("between", [" ", ",", ", ", "\n"])
def test_several_addresses_in_a_cell(between):
    assert urls(parsed(f'Name;URL\nNorrow;"{A}{between}{B}"\n')) == [A, B]


@pytest.mark.parametrize("url", [f"{A}?from={A},{B}", f"{A}/Price list 2027.pdf"])
def test_one_address_that_looks_like_several(url):
    assert urls(parsed(f"Name;URL\nNorrow;{url}\n")) == [url]


def test_a_firm_that_is_named_like_an_address():
    for between in ", ":
        assert parsed(f"Example.com{between}{A}\n").watches == [{"url": A, "name": "Example.com"}]


def test_an_interval_in_words_is_read_and_one_without_a_unit_is_not_guessed():
    found = parsed(f"URL;Frequency\n{A};Every day\n{A}/2;every 6 hours\n{A}/3;once a week\n{B};24\n")
    assert [watch["every"] for watch in found.watches] == ["1 day", "6 hours", "1 week"]
    assert "line 5: every: 24 could be minutes, hours or days" in found.problems[0]


def test_a_selector_in_the_first_column_is_no_comment():
    assert parsed(f"select,url\n#main,{A}\n# old,{B}\n").watches == [{"url": A, "select": ["#main"]}]


def test_bad_rows_are_reported_and_pause_nothing():
    found = parsed(
        f'url,every,evrey,selct\n\nask Sam,\n{A},often\n,1d\n"{A}/x,1d\n{B},1d\nftp://example.com,\n'
    )
    assert urls(found) == [B]
    assert [re.match(r"list\.csv, line (\d+): ", p)[1] for p in found.problems] == list("134568")
    assert "the nearest valid key is 'select'" in found.problems[0]
    assert found.may_still_hold(A)
    assert not found.may_still_hold("https://example.com/removed")


@pytest.mark.parametrize("first", ["htp://example.com", "not a url", "nonsense"])
def test_a_bad_line_in_a_plain_list(first):
    found = parsed(f"{A}\n{first}\n{B}\n", "list.txt")
    assert (urls(found), found.problems) == ([A, B], [f"list.txt, line 2: {first!r} is not a web address"])
    assert parsed(f"{first}\n{A}\n", "list.txt").problems[0].startswith("list.txt, line 1: ")


def test_repeated_rows():
    found = parsed(f"url,name,tags,select\n{A},One,a,\n{A},Again,b,\n{A},Two,,main\n{A},,,h1\n")
    assert found.watches == [
        {"url": A, "name": "One", "tags": ["a", "b"]},
        {"url": A, "name": "Two", "select": ["main"]},
    ]
    assert "line 5: this address is listed above" in found.problems[0]


def test_hyperlink_cells():
    def link(sheet):
        sheet["A2"].hyperlink = A
        sheet["A4"].hyperlink = "https://example.net/stale"
        sheet["B2"].value, sheet["B2"].number_format = 0.05, "0%"
        sheet.merge_cells("D1:E2")

    rows = [["Link", "min_change"], ["Café terms"], [f'=HYPERLINK("{B}","Prices")'], [f"{A}/new"], ["soon"]]
    found = parsed(workbook(rows, link), "list.xlsx")
    assert found.watches == [NAMED[0] | {"min_change": "5%"}, {"url": B}, {"url": f"{A}/new"}]
    assert found.problems == ["list.xlsx, line 5: 'soon' is not a web address"]


def test_every_visible_sheet_is_read():
    def more(sheet):
        sheet.parent.create_sheet("Second").append([B])
        sheet.parent.create_sheet("Old").append([f"{A}/old"])
        sheet.parent["Old"].sheet_state = "hidden"
        sheet.parent.create_sheet("Notes", 0).append(["How to use this file"])

    found = parsed(workbook([[A]], more))
    assert (urls(found), found.problems) == ([A, B], [])


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xef\xbb\xbf\r\n",
        b"Name,URL\n",
        b"# Our list\n",
        TABLE.encode() + b"\0" * 100,
        TABLE.encode("utf-16")[:-1],
        TABLE.encode() + "é".encode()[:1],
        TABLE.encode() + b'"Another, one',
        workbook([[A]])[:-100],
        workbook([]),
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        f"<html>\n{A}\n".encode(),
    ],
    ids=range(12),
)
def test_an_unreadable_file_is_not_an_empty_list(content):
    with pytest.raises(UsageError, match=r"list\.csv"):
        parsed(content)


def test_a_table_cut_off_in_a_row_pauses_nothing():
    found = parsed(TABLE + "Noti")
    assert found.watches == NAMED
    assert found.may_still_hold("https://example.net/notices")


def test_commenting_out_the_last_address_empties_the_list():
    assert parsed(f"# {A}\n").watches == []


def test_a_zip_bomb_is_not_opened():
    with zipfile.ZipFile(
        bomb := io.BytesIO(workbook([[A]])), "a", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/media/padding.xml", bytes(65 << 20))
    with pytest.raises(UsageError, match="64 MB when unzipped"):
        parsed(bomb.getvalue())


def test_a_missing_list(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.txt: No such file"):
        read_list(tmp_path / "gone.txt")


@given(st.lists(st.sampled_from([A, "example.org", "url", "name", "é", *',;\t"# \n\r\0'])).map("".join))
def test_any_text_gives_a_list_or_our_error(text):
    with suppress(UsageError):
        assert all(url.startswith("https://") for url in urls(parsed(text)))


def test_the_manuals_list():
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text("utf-8")
    found = parsed(re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1])
    assert (len(found.watches), found.problems) == (2, [])
