import pytest

from watcher.urls import is_private


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "0.0.0.0", "100.64.0.1", "169.254.0.1", "224.0.0.1", "::1", "fe80::1%eth0",
     "fd00::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::127.0.0.1"],
)  # fmt: skip
def test_private(address):
    assert is_private(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_public(address):
    assert not is_private(address)


def test_a_range_can_be_declared_public():
    assert not is_private("10.1.2.3", ["fd00::/8", "10.1.0.0/16"])
    assert is_private("10.2.2.3", ["10.1.0.0/16"])
