import ssl

import pytest
import trustme

from watcher.model.events import Edit, Event


@pytest.fixture
def event():
    def make(number=1, edits=1, text=None, **fields):
        before, after = "Payment is due within 30 days.", text or "Payment is due within 14 days."
        values = {
            "id": f"e{number}",
            "type": "page.changed",
            "time": 1_800_000_000.0,
            "watch": f"Terms {number}",
            "url": f"https://example.com/terms/{number}",
            "summary": text or "Payment: 30 → 14 days",
            "edits": (Edit("changed", text or "Payment", before, after),) * edits,
        }
        return Event(**values | fields)

    return make


@pytest.fixture
def private_ca(tmp_path):
    """A server's TLS context for 127.0.0.1, and the file of the CA that signed it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return context, tmp_path / "ca.pem"
