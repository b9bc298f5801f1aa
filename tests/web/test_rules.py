"""Rules as a user makes, sees and takes them back."""

import pytest

from tests.noise.shapes import CSV, SHAPES, TIPS, links
from tests.support.offline import URL
from tests.support.site import Reply, page, terms
from tests.web.pages import busy_terms
from watcher import api
from watcher.history.indexing import catch_up
from watcher.store.database import FILE_NAME
from watcher.web.rule_wording import rule_in_words


def options(web):
    return web.api("/watches/1")["options"]


def post(web, address):
    csrf = web.open("/watches/1").tree.cssselect("[name=csrf]")[0].value
    return web.http.post(address, data={"csrf": csrf})


def test_ignore_this_previews_silences_counts_and_can_be_undone(each_database, changed, offline):
    web = changed(busy_terms(tip=TIPS[0]), busy_terms(tip=TIPS[1]))
    change = web.address
    assert web.follow("Preview").texts("mark") == [TIPS[1]]
    assert options(web) == {"url": URL}

    web.open(change).press("Ignore this")
    assert (web.address.split("#")[0], TIPS[1] in web.note, "Ignored from now on" in web.text) == (
        change,
        True,
        True,
    )
    assert set(options(web)) == {"url", "quiet"}
    checked = offline.check(busy_terms(tip=TIPS[2]))
    assert (checked["result"], checked["edits"][0]["ignored"]) == ("minor", f"quiet rule “{TIPS[1]}”")
    assert offline.check(busy_terms(14, tip=TIPS[0]))["events"][0]["summary"] == "Payment: 30 → 14 days"

    (row,) = web.open("/watches/1").texts(".rules li")
    assert (TIPS[1] in row, "silenced 2 edits" in row, "Matches nothing" in row) == (True, True, False)
    assert web.press("Take back").note.startswith("The rule is taken back.")
    assert offline.check(busy_terms(14, tip=TIPS[1]))["result"] == "changed"
    web.press("Undo")
    assert offline.check(busy_terms(14, tip=TIPS[2]))["result"] == "minor"
    offline.check(terms(14))
    assert "Matches nothing" in web.open("/watches/1").texts(".rules li")[0]


def test_a_silenced_edit_quotes_its_rule_and_is_not_called_unchanged(changed, offline):
    web = changed(busy_terms(tip=TIPS[0]), busy_terms(tip=TIPS[1])).press("Ignore this")
    offline.check(busy_terms(14, tip=TIPS[2]))
    web.open(f"/changes/{offline.events()[-1].id}")
    assert f"Quiet rule “{TIPS[1]}”" in web.texts(".badge")
    assert {text.split()[1] for text in web.texts(".fold summary")} == {"other"}


def test_the_past_stays_as_it_stood(changed, workspace):
    web = changed(terms(30), terms(14))
    web.press("Ignore this")
    catch_up(workspace)
    assert "Payment is due within 30 days." in web.open("/pages/1/versions/1").text
    assert web.open("/pages/1/compare?old=1&new=2").texts("del, ins") == ["30", "14"]
    assert "Payment is due within 30 days" in web.open("/search?q=within+30+days").text
    assert web.open("/pages/1/compare?old=1&new=2").press("Take back").texts("h1") == [
        "Payment: 30 → 14 days"
    ]


def test_a_rule_follows_its_text_between_checks(changed, offline):
    def make(*texts):
        return page("".join(f"<p>{text}</p>" for text in texts))

    changed(*(make("Our terms.", tip, "Returns are free.") for tip in TIPS[:2])).press("Ignore this")
    offline.check(make("Our terms.", TIPS[2], "Returns are free."))
    offline.check(make("Disputes go to Hull.", TIPS[2], "We keep title to unpaid goods."))
    assert (
        offline.check(make("Disputes go to Hull.", TIPS[3], "We keep title to unpaid goods."))["result"]
        == "minor"
    )


def test_a_cell_is_ignored_alone_or_with_its_column(changed, offline):
    shape = SHAPES["a cell of CSV"]
    web = changed(*(Reply(shape.body(step), type=CSV) for step in (0, 1)))
    assert web.press("Ignore this").follow("See what it covers").texts("mark") == ["Hull, wind: 4"]
    assert web.follow("Every row").texts("mark") == ["Goole, wind: 5", "Hull, wind: 4"]
    assert "Ignored from now on" in web.press("Make the rule").text
    assert len(options(web)["quiet"]) == 1
    assert offline.check(Reply(shape.body(2, True), type=CSV))["result"] == "minor"


def test_one_click_does_not_silence_most_of_a_page_unseen(changed):
    def vacancies(place):
        return page(f"<ul>{links(*(f'{place}-{n} wants a crane driver for nights' for n in range(6)))}</ul>")

    web = changed(vacancies("Hull"), vacancies("Goole")).press("Ignore this")
    assert (web.note.startswith("The rule is not made yet."), len(web.texts("mark"))) == (True, 6)
    assert "quiet" not in options(web)
    assert "Ignored from now on" in web.press("Make the rule").text


@pytest.mark.parametrize(("is_shared", "result"), [(True, "minor"), (False, "changed")])
def test_on_a_site_a_rule_holds_elsewhere_only_for_its_template(watcher, web, offline, is_shared, result):
    seed, other = "https://example.com/", "https://example.com/other"

    def home(tip):
        return page(f'<p class="lead">{tip}</p><p>Read <a href="/other">the other page</a> as well.</p>')

    def second(lead):
        return page(f'<p class="lead">{lead}</p><p>Parcels leave the depot on weekdays.</p>', "Other")

    watcher.configure({"url": seed, "kind": "site"})
    offline.check(home(TIPS[0]), seed)
    offline.check(second(TIPS[0] if is_shared else "Disputes go before the court of Hull."), other)
    offline.check(home(TIPS[1]), seed)
    web.open(f"/changes/{offline.events()[-1].id}").press("Ignore this")
    assert offline.check(home(TIPS[2]), seed)["result"] == "minor"
    assert offline.check(second("We keep title to all that is unpaid."), other)["result"] == result


def test_a_rule_outlives_its_watchs_file_and_can_be_written_into_one(changed, watcher, offline):
    web = changed(terms(30), terms(14)).press("Ignore this")
    (rule,) = options(web)["quiet"]
    watcher.configure({"url": URL, "name": "Terms"})
    assert offline.check(terms(7))["result"] == "minor"
    web.open("/watches/1").press("Take back")
    watcher.configure({"url": URL, "quiet": [rule]})
    assert offline.check(terms(9))["result"] == "minor"
    assert "written in the watch’s file" in web.open("/watches/1").texts(".rules li")[0]
    assert not web.texts(".rules button")


def test_a_rule_in_a_file_may_be_a_table(watcher, offline):
    rule = '{ name = "wind", unit = "field", edits = "changed", field = "wind", text = [["3", "4"]] }'
    watcher.config.write_text(f'[[watch]]\nurl = "{URL}"\nquiet = [{rule}]\n')
    replies = (Reply(SHAPES["a cell of CSV"].body(step), type=CSV) for step in (0, 2))
    assert [offline.check(reply)["result"] for reply in replies] == ["new", "minor"]


def test_a_backup_holds_rules_and_their_counts(changed, offline, tmp_path):
    web = changed(terms(30), terms(14)).press("Ignore this")
    offline.check(terms(7))
    (copy := tmp_path / "copy").mkdir()
    web.server.watcher.backup(copy / FILE_NAME)
    with api.open(copy) as restored:
        assert [(rule.name, rule.silenced) for rule in restored.rules(1)] == [
            ("Payment is due within … days", 1)
        ]


def test_rules_in_the_api(changed, offline):
    web = changed(terms(30), terms(14)).press("Ignore this")
    offline.check(terms(7))
    (rule,) = web.api("/watches/1/rules")["items"]
    shown = {key: rule[key] for key in ("key", "name", "silenced", "matches")}
    assert shown == {"key": "quiet", "name": "Payment is due within … days", "silenced": 1, "matches": 1}
    web.api(f"/watches/1/rules/{rule['id']}", "DELETE", 204)
    web.api(f"/watches/1/rules/{rule['id']}", "DELETE", 404)
    assert web.api("/watches/1/rules", "POST", 201, key="quiet", value=rule["value"]) == rule
    assert "JSON" in web.api("/watches/1/rules", "POST", 400, key="quiet", value="{p")["detail"]


def test_rules_that_leave_text_out_keep_working_and_are_taken_back(changed, offline):
    web = changed(*(page(f"<p>Our terms</p><p>{tip}</p><p>Pay within 30 days.</p>") for tip in TIPS[:2]))
    post(web, "/pages/1/rule?key=exclude&value=main > p:nth-of-type(3)&seen_in=2&beside=1")
    post(web, r"/pages/1/rule?key=ignore&value=Lot \d")
    later = page(f"<p>Our terms</p><p>{TIPS[2]}</p><p>Pay within 30 days.</p>")
    assert offline.check(later)["result"] == "unchanged"
    anchored, unused = web.open("/watches/1").texts(".rules li")
    assert f"“{TIPS[2]}” What stands between “Our terms…” and “Pay within…”" in anchored
    assert "Matches nothing" in unused
    assert web.follow(TIPS[2]).texts("mark") == [TIPS[2]]
    web.press("Take the rule back")
    post(web, r"/pages/1/rule/undo?key=ignore&value=Lot \d")
    assert options(web) == {"url": URL}


def test_this_matters_makes_a_quiet_place_alert(changed, offline):
    web = changed(busy_terms(30), busy_terms(14, offer="Summer offers"))
    assert "Counts from now on" in web.press("This matters").text
    assert offline.check(busy_terms(14, offer="Autumn offers"))["result"] == "changed"
    web.open("/watches/1").press("Take back")
    assert offline.check(busy_terms(14, offer="Winter offers"))["result"] == "minor"


def test_rules_that_would_do_harm_are_refused(changed):
    web = changed(terms(30), terms(14), exclude=[".promo"])
    assert "would hide the whole page" in web.open("/pages/1/rule?key=exclude&value=main").text
    csrf = {"csrf": web.open("/watches/1").tree.cssselect("[name=csrf]")[0].value}
    for query, said in (
        ("?key=exclude&value=main", "would hide the whole page"),
        ("?key=ignore&value=.*", "would hide the whole page"),
        ("?key=ignore&value=(", "regular expression"),
        ("/undo?key=exclude&value=.promo", "Take it out there"),
    ):
        assert said in web.http.post(f"/pages/1/rule{query}", data=csrf).text
    assert web.api("/watches/1")["options"] == {"url": URL, "exclude": [".promo"]}


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("ignore", r"Updated -?\d+(?:[.,:]\d+)*-?\d+(?:[.,:]\d+)* \(UTC\)", "“Updated … (UTC)”"),
        ("ignore", r"^Lot \d+(?:[.,:]\d+)* is sold\.$", "“Lot … is sold.”"),
        ("ignore", r"Your adviser: [^.!?。]+", "“Your adviser: …”"),
        ("ignore", r"Batch [A-K]\w", None),
        ("exclude", ".promo", None),
    ],
)
def test_rules_in_words(key, value, said):
    assert rule_in_words(value, key) == said
