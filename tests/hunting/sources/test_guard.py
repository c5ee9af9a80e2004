from ipaddress import IPv4Address, IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.hunting.sources.addresses import origin_of, web_address
from winohunt.hunting.sources.guard import Guard, is_public

# These are only ever compared: no test connects to them.
PRIVATE = "127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.9 192.168.1.1 169.254.7.7 100.64.0.1 224.0.0.1 240.0.0.1"
PRIVATE_6 = ":: ::1 fe80::1 fe80::1%lo fd00::1 fec0::1 ff0e::1 ::7f00:1 2001:db8::1"
PUBLIC = "93.184.216.34"


@pytest.mark.parametrize("ip", f"{PRIVATE} {PRIVATE_6}".split())
def test_private_addresses_are_not_public(ip):
    assert not is_public(ip)


@given(st.one_of(st.ip_addresses(v=4), st.sampled_from(PRIVATE.split()).map(IPv4Address)))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(ip):
    for wrapped in (f"::ffff:{ip}", f"64:ff9b::{ip}", str(IPv6Address(0x2002 << 112 | int(ip) << 80))):
        assert is_public(wrapped) == is_public(str(ip))


@pytest.mark.parametrize(
    ("url", "ips", "is_allowed"),
    [
        ("https://example.org/", [PUBLIC, "2606:2800::1"], True),
        ("https://example.org/", [PUBLIC, "10.0.0.1"], False),
        ("http://LOCALHOST:8888/other", ["127.0.0.1"], True),
        ("http://localhost:8080/", ["127.0.0.1"], False),
        ("http://127.0.0.1:8888/", ["127.0.0.1"], False),
        ("https://wiki.test/", ["10.0.0.1"], True),
        ("https://wiki.test:8443/", ["10.0.0.1"], False),
        ("https://sub.wiki.test/", ["10.0.0.1"], False),
        ("http://docs.test:1234/", ["10.0.0.1"], True),
        ("http://[::1]:99/", ["::1"], True),
        ("http://[::1]:98/", ["::1"], False),
    ],
)
def test_a_private_host_is_allowed_only_as_configured(url, ips, is_allowed):
    guard = Guard(["http://localhost:8888/", "http://wiki.test/"], ["Docs.test", "[::1]:99"])
    assert guard.allows(origin_of(web_address(url)), ips) == is_allowed


@given(
    st.sampled_from(["", "http://", "https://a.test", "file://", "HTTP://é"]),
    st.text("aé.:/@#?%[]\\ \r\n19", max_size=12),
)
def test_an_address_is_refused_or_has_one_safe_spelling(start, rest):
    try:
        address = web_address(start + rest)
    except ValueError:
        return
    assert address.isascii() and address.split() == [address] and web_address(address) == address
    assert origin_of(address).scheme in ("http", "https") and origin_of(address).host
