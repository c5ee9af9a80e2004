from unittest.mock import Mock

import pytest

from winohunt.hunting.crawl.resolver import PinnedResolver, pin


@pytest.mark.parametrize(("name", "ips"), [("Bücher.test", ["127.0.0.1", "::1"]), ("localhost", []), ("127.0.0.1", [])])
def test_a_name_resolves_only_to_what_the_guard_saw(name, ips):
    pin("xn--bcher-kva.test", ["127.0.0.1", "::1"])
    PinnedResolver(None).resolveHostName(receiver := Mock(), name, 443)
    found = [call.args[0] for call in receiver.addressResolved.call_args_list]
    assert [(address.host, address.port) for address in found] == [(ip, 443) for ip in ips]
    receiver.resolutionComplete.assert_called_once()
