"""What fuzzing the API against its OpenAPI file has found, and its kin."""

import pytest

from tests.support.offline import URL

JSON = {"Content-Type": "application/json"}


def test_every_route_documents_the_refusals_of_the_guard(web):
    for path, methods in web.http.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            assert web.http.request(method, f"{path}?q=%00").status_code == 400
            expected = {"400", "403", "413", "503"} | (set() if path == "/health" else {"401"})
            assert expected <= operation["responses"].keys(), (method, path)


@pytest.mark.parametrize("value", ["NaN", "1e999", r'"\ud800"', r'"a\u0000"', r'{"\ud800": 1}'])
def test_json_that_no_reply_or_database_can_hold_is_refused(web, watcher, value):
    watcher.configure({"url": URL})
    for path, body in [
        ("/watches", '{"url": "example.com", "paused": VALUE}'),
        ("/watches", '{"url": "example.com", "depth": VALUE}'),
        ("/watches/1/rules", '{"key": VALUE, "value": "a"}'),
        ("/watches/1/rules", '{"key": "ignore", "value": VALUE}'),
        ("/watches/1/rules", '{"key": "exclude", "value": VALUE}'),
        ("/actions", '{"action": "tag", "watches": [1], "tags": [VALUE]}'),
        ("/channels", '{"url": VALUE}'),
        ("/channels", '{"url": "https://example.com/hook", "label": VALUE}'),
        ("/channels", '{"mail": {"server": "example.com", "to": VALUE}}'),
    ]:
        reply = web.http.post(f"/api/v1{path}", content=body.replace("VALUE", value), headers=JSON)
        assert reply.status_code in (400, 422), body
        assert reply.json()["detail"]


def test_a_malformed_request_does_not_get_its_password_back(web):
    refused = web.api("/channels", "POST", 422, mail={"server": "example.com", "password": "s3cret"})
    assert [error["loc"] for error in refused["detail"]] == [["body", "mail", "to"]]
    assert "s3cret" not in str(refused)


def test_a_malformed_body_is_repeated_as_in_release_1_0(web):
    (fault,) = web.api("/watches/1", "PATCH", 422, paused=["a", "b"])["detail"]
    assert fault["input"] == ["a", "b"]
