import json

import pytest
from sqlalchemy import update

from tests.support.offline import URL
from tests.support.past import Past, command
from tests.support.site import page, terms
from watcher.errors import UsageError
from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.pages import VersionInfo
from watcher.store import schema, versions
from watcher.watches.scope import choose

OTHER = "https://example.org/news"


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    watcher.configure({"url": URL, "name": "Terms"}, {"url": OTHER, "tags": ["news"]})
    return Past.on(workspace, database, database_url, monkeypatch)


def test_it_says_when_text_appeared_and_when_it_went(past):
    for days, ago in ((30, 9), (14, 6), (30, 3)):
        past.saw(terms(days), ago)
    assert past.stretches("within 30 days") == [(3, None), (1, 2)]
    assert past.stretches("within 14 days") == [(2, 3)]
    assert past.stretches("within 7 days") == []
    past.saw(terms(7))
    assert past.stretches("within 30 days") == [(3, 4), (1, 2)]
    # Its paragraph was reworded three times around it.
    assert past.stretches("invoice on dispatch") == [(1, None)]
    assert past.stretches("invoice on dispatch", each=True) == [(4, None), (3, 4), (2, 3), (1, 2)]

    line = json.loads(command("search", "--json", "WITHIN", "14"))
    assert (line["watch"], line["url"], line["went_version"]) == ("Terms", URL, 3)
    assert line["text"] == "We invoice on dispatch. Payment is due within 14 days."
    assert line["appeared"] < line["went"]
    assert "(version 4); still there" in command("search", "7 days")
    assert "These passages have all its words" in command("search", "days", "invoice")
    assert "No stored version" in command("search", "refund")


def test_it_finds_text_in_any_script_however_it_is_typed(past):
    paragraphs = [
        "付款期限为收到发票后30天，逾期将收取违约金。",
        "お支払いは請求書の受領後です。",
        "결제는 청구서를 받은 뒤에 합니다.",
        "Оплата производится после поставки.",
        "Le délai d’Œuvre à la Straße",
        'Save 100% on a_b "plans" (C++) OR \\ more',
    ]
    past.saw(page("".join(f"<p>{text}</p>" for text in paragraphs)))
    queries = [
        ["付款期限", "发票", "款", "30 天", "３０天", "违约金。"],
        ["請求書", "お支払い"],
        ["청구서", "결제는 청구서"],
        ["ОПЛАТА", "поставк"],
        ["DELAI D'OEUVRE", "strasse", "de\u0301lai"],
        ["100%", "a_b", '"plans"', "(c++) or \\", "%"],
    ]
    for text, typed in zip(paragraphs, queries, strict=True):
        for query in typed:
            assert [hit.as_json()["text"] for hit in past.search(query)] == [text], query
    for absent in (
        "付款发票",
        "1%0",
        "a__",
        "save*",
        "plans OR nothing",
        "'; DROP TABLE passages; --",
        "a\0z",
    ):
        assert past.search(absent) == [], absent
    assert [text for text, is_match in past.search("发票")[0].excerpt if is_match] == ["发票"]
    assert len(past.search("违约金 付款", any_order=True)) == 1
    with pytest.raises(UsageError, match="some text"):
        past.search(" \u200b")


def test_results_are_narrowed_and_paged(past):
    past.saw(terms(), 5)
    past.saw(terms(), 1, OTHER)
    assert [hit.url for hit in past.search("payment")] == [OTHER, URL]
    assert [hit.url for hit in past.search("payment", limit=1, offset=1)] == [URL]
    with past.workspace.database.read() as connection:
        named, tagged = choose(connection, ["Terms"], None), choose(connection, [], "News")
        with pytest.raises(UsageError, match="has the tag"):
            choose(connection, ["Terms"], "news")
    assert [hit.url for hit in past.search("payment", scope=named)] == [URL]
    assert [hit.url for hit in past.search("payment", scope=tagged)] == [OTHER]


def test_the_index_follows_new_rules_and_imported_versions(past, watcher):
    past.saw(terms(30), 2)
    assert past.stretches("trade customer") == [(1, None)]
    watcher.configure({"url": URL, "select": "h2 + p"})
    past.saw(terms(14))
    assert past.stretches("trade customer") == []
    old = Snapshot(URL, b"Payment is due within 30 days, or 60.", "text/plain")
    with past.workspace.database.write() as connection:
        versions.add_version(connection, past.page().id, VersionInfo(3, 5.0, "imported"), old)
    assert past.stretches("30 days") == [(3, 2)]


def test_indexing_goes_on_where_it_stopped_and_passes_a_damaged_version(past, caplog):
    for days in (30, 14, 7):
        past.saw(terms(days))
    with past.workspace.database.write() as connection:
        last = schema.snapshots.c.chain == 2
        connection.execute(update(schema.snapshots).where(last).values(body=b"damaged"))
    assert [catch_up(past.workspace, 0) for _ in range(3)] == [1, 1, 0]
    assert "Version 3 of https://example.com/terms is left out" in caplog.text
    assert past.stretches("30 days") == [(1, 2)]


def test_a_phrase_is_found_in_any_quotation_marks(past):
    past.saw(terms() + "<p>The buyers' agent doesn't sign for a 27\" screen.</p><p>Room 27 is closed.</p>")
    for opening, closing in (
        '""',
        "“”",
        "„“",
        "””",
        "«»",
        "»«",
        ("« ", " »"),
        "‹›",
        "‘’",
        "‚‘",
        "''",
        "「」",
    ):
        assert past.stretches(f"{opening}within 30 days{closing}") == [(1, None)], opening
        assert past.search(f"{opening}days within{closing}", any_order=True) == [], opening
    for query in ('"30 days" invoice', "'the buyers' agent doesn't'", "buyers' agent doesn't", '27"'):
        assert [hit.passages for hit in past.search(query)] == [1], query
    assert "still there" in command("search", "“within", "30", "days”")
    assert "No stored version" in command("search", '"days invoice"')


def test_text_that_rules_leave_out_is_found_on_request(past, watcher):
    watcher.configure({"url": URL, "name": "Terms", "select": "h2 + p", "ignore": ["on dispatch"]})
    for days in (30, 14):
        past.saw(terms(days))

    def found(query):
        return [(hit.left_out, hit.passages) for hit in past.search(query, whole=True)]

    assert past.search("trade customer") == past.search("on dispatch") == []
    assert (found("trade customer"), found("on dispatch")) == ([(True, 1)], [(True, 2)])
    assert found("14 days") == [(False, 1)]
    assert "left out by the watch's rules" in command("search", "trade customer")
    assert json.loads(command("search", "--whole", "--json", "trade customer"))["left_out"] is True
    assert "on dispatch" not in command("show", "Terms")
    assert "on dispatch" in command("show", "Terms", "--whole")
