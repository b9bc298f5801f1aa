import csv
import io
import json
from datetime import datetime

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from tests.support.offline import URL
from tests.support.past import Past, command
from tests.support.site import page, terms
from watcher.cli import spreadsheet
from watcher.cli.spreadsheet import write_csv, write_workbook
from watcher.errors import UsageError
from watcher.history.export import EXPORTS

SHOP = "https://example.org/kettle"


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    shop = {"url": SHOP, "kind": "price", "tags": ["shop"], "licence": "ODbL"}
    watcher.configure({"url": URL, "name": "=Terms 条款"}, shop)
    past = Past.on(workspace, database, database_url, monkeypatch)
    for days, ago in ((30, 20), (14, 10), (7, 1)):
        past.saw(terms(days), ago)
        offer = {"@type": "Product", "name": "@Kettle", "offers": {"price": days, "priceCurrency": "USD"}}
        past.saw(page(f'<script type="application/ld+json">{json.dumps(offer)}</script>'), ago, SHOP)
    return past


def exported(*arguments):
    return list(csv.DictReader(io.StringIO(command("export", *arguments))))


def test_each_kind_of_row_in_both_formats(past, tmp_path):
    first, _ = exported(URL)
    assert (first["watch"], first["type"], first["op"]) == ("'=Terms 条款", "page.changed", "changed")
    assert (first["before"], first["after"]) == tuple(f"Payment is due within {n} days." for n in (30, 14))
    assert [row["type"] for row in exported("--since", "5d")] == ["page.changed", "price.changed"]
    assert [row["version"] for row in exported(URL, "--what", "versions", "--since", "15 days ago")] == [
        "2",
        "3",
    ]
    prices = exported("--what", "prices", "--tag", "shop", "--since", "15d")
    assert [(float(row["price"]), row["name"], row["licence"]) for row in prices] == [
        (14, "'@Kettle", "ODbL"),
        (7, "'@Kettle", "ODbL"),
    ]
    assert [(row["url"], row["version"]) for row in exported("--what", "pages")] == [(URL, "3"), (SHOP, "3")]
    assert command("export", "--since", "2999-01-01").startswith("time,watch,url,")

    command("export", URL, "--what", "versions", "-o", tmp_path / "out.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert [(line["watch"], line["version"]) for line in lines] == [("=Terms 条款", n) for n in (1, 2, 3)]
    assert lines[1]["text"].endswith("Payment is due within 14 days.")
    command("export", "-o", tmp_path / "out.CSV")
    assert (tmp_path / "out.CSV").read_bytes().startswith(b"\xef\xbb\xbftime,watch,")


def test_bad_usage_leaves_the_file_as_it_was(workspace, tmp_path):
    (file := tmp_path / "out.csv").write_text("earlier")
    for arguments, why in (
        (["nothing", "-o", file], "No watch has"),
        (["--since", "01/02/2027", "-o", file], "is no date"),
        (["--csv", "--json"], "either"),
        (["-o", tmp_path / "out.ods"], r"name a \.csv, \.jsonl"),
        (["-o", tmp_path / "missing" / "out.csv"], "does not exist"),
        (["--csv", "-o", tmp_path], "is a folder"),
    ):
        with pytest.raises(UsageError, match=why):
            command("export", *arguments)
    assert file.read_text() == "earlier"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_however_the_file_is_split(separator):
    texts = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1", "\n=1", "＝1", '"=1', "a;=1", 'a;"=1']
    texts += ["a\t=1", "a\n=1", 'a",=1', "a,=1", "\u00a0=1"]
    write_csv(file := io.StringIO(), ["first", "text"], ({"first": "x", "text": text} for text in texts))
    cells = [cell for row in csv.reader(io.StringIO(file.getvalue()), delimiter=separator) for cell in row]
    assert len(cells) > len(texts)
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))] == []


def test_ordinary_text_and_figures_are_written_as_they_are():
    row = {"text": 'a = b, "c"\nd-e', "price": "-1.50", "gone": False, "none": None}
    write_csv(file := io.StringIO(), list(row), [row], numbers=["price"])
    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == [row["text"], "-1.50", "false", ""]


def test_any_table_as_a_workbook(past, tmp_path):
    tables = {}
    for what, export in EXPORTS.items():
        command("export", "--what", what, "-o", tmp_path / "out.xlsx")
        header, *rows = load_workbook(tmp_path / "out.xlsx")[what].values
        assert header == tuple(export.columns)
        assert len(rows) == len(exported("--what", what))
        tables[what] = [dict(zip(header, row, strict=True)) for row in rows]

    def moves(what):
        return [(row["old_price"], row["new_price"], row["percent"]) for row in tables[what]]

    assert moves("changes") == [(None, None, None), (30, 14, -53.33), (None, None, None), (14, 7, -50)]
    assert moves("prices") == [(None, 30, None), (30, 14, -53.33), (14, 7, -50)]
    assert (tables["changes"][0]["watch"], tables["changes"][1]["currency"]) == ("=Terms 条款", "USD")
    assert isinstance(tables["versions"][0]["time"], datetime)


def test_text_in_a_workbook_stays_text(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(spreadsheet, "_SHEET_ROWS", 5)
    texts = ["=1+1", "#N/A", "007", "a\nb", "_x0041_", "\x00\uffff\ud800", "😀" * 20_000]
    write_workbook(file := tmp_path / "out.xlsx", "texts", ["text"], ({"text": text} for text in texts))
    assert {cell.data_type for sheet in load_workbook(file) for cell in sheet["A"]} == {"s"}
    book = CalamineWorkbook.from_path(file)
    sheets = [book.get_sheet_by_index(n).to_python()[1:] for n in range(2)]
    assert [text for rows in sheets for (text,) in rows] == [*texts[:5], "\ufffd" * 3, "😀" * 16_383 + "…"]
    assert "1 text had to be cut" in capsys.readouterr().err
