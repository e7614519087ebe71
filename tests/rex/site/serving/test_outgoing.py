import pytest

from rex.errors import InputError
from rex.site.serving.outgoing import guarded_pool, is_allowed


def test_a_private_address_is_allowed_only_if_listed(settings):
    settings.PRIVATE_ADDRESSES = ["10.1.0.0/16"]
    for address in ("127.0.0.1", "10.2.0.1", "::1", "::ffff:10.2.0.1", "64:ff9b::a02:1", "0.0.0.0"):
        assert not is_allowed("library", address)
    assert is_allowed("library", "10.1.2.3")


def test_a_private_server_is_reached_only_if_listed_and_not_by_a_redirect(library, settings):
    listed = library.address.replace("127.0.0.1", "localhost")
    library.answers["/moved"] = [(302, {"Location": f"{library.address}/secret"})]
    settings.PRIVATE_ADDRESSES = ["localhost"]
    for address in (f"{library.address}/secret", f"{listed}/moved"):
        with pytest.raises(InputError, match="private address"):
            guarded_pool().request("GET", address)
    assert [path for path, _ in library.asked] == ["/moved"]
