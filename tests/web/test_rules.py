from tests.support.offline import URL
from tests.support.site import terms
from tests.web.pages import busy_terms

TIPS = ["Keep the pallets dry in winter.", "Label every crate on two sides.", "Ask the driver for a receipt."]


def test_ignore_this_previews_silences_and_can_be_undone(changed, offline):
    web = changed(busy_terms(tip=TIPS[0]), busy_terms(tip=TIPS[1]))
    change = web.address
    assert web.follow("Preview").texts("mark") == [TIPS[1]]
    assert "exclude" not in web.api("/watches/1")["options"]

    web.open(change).press("Ignore this")
    assert (web.address, TIPS[1] in web.note, "Ignored from now on" in web.text) == (change, True, True)
    assert offline.check(busy_terms(tip=TIPS[2]))["result"] == "unchanged"
    assert offline.check(busy_terms(14, tip=TIPS[0]))["events"][0]["summary"] == "Payment: 30 → 14 days"

    assert web.press("Undo").note.startswith("The rule is taken back.")
    assert offline.check(busy_terms(14, tip=TIPS[0]))["result"] == "unchanged"
    assert offline.check(busy_terms(14, tip=TIPS[1]))["result"] == "changed"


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
