import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from dictionary.errors import HeadwordError
from studio.addresses import with_dotted_host

REMOTE, LOCAL = "https://labels.example.org", "http://localhost:8080"


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Nothing is looked up, and nothing is sent."""

    def address_of(name):
        try:
            return {"headword": "192.0.2.4", "laptop": "127.0.1.1"}[name]
        except KeyError:
            raise socket.gaierror from None

    monkeypatch.setattr(socket, "gethostbyname", address_of)


@pytest.mark.parametrize(
    ("url", "server", "taken"),
    [
        ("http://headword:9090/webhook", REMOTE, "http://192.0.2.4:9090/webhook"),
        ("http://laptop:9090/webhook", LOCAL, "http://127.0.1.1:9090/webhook"),
        *((url, REMOTE, url) for url in ("http://localhost:1/a", "http://a.example/a", "http://[::1]:1/a")),
    ],
)
def test_a_webhooks_host_gets_a_dot(url, server, taken):
    assert with_dotted_host(url, server) == taken


@pytest.mark.parametrize("url", ["http://laptop:9090", "http://unknown:9090", "https://headword"])
def test_a_host_with_no_dot_and_no_usable_address_is_explained(url):
    with pytest.raises(HeadwordError, match=r"no dot.*--public-url"):
        with_dotted_host(url, REMOTE)


def test_compose_names_the_backend_with_a_dot_and_allows_it_alone():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_bytes())["services"]
    url, server = services["headword"]["environment"]["HEADWORD_PUBLIC_URL"], services["label-studio"]
    assert with_dotted_host(url, REMOTE) == url == server["environment"]["HEADWORD_ALLOWED_BACKENDS"]
    assert urlsplit(url).hostname in services["headword"]["networks"]["default"]["aliases"]
    assert not {"ML_BLOCK_LOCAL_IP", "SSRF_PROTECTION_ENABLED"} & server["environment"].keys()
