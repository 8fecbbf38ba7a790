"""Servers on loopback are reached whatever proxy the machine has. The proxy here is a stand-in."""

import os
from unittest import mock

import httpx
import httpx2
import pytest
import requests

from toolcourse.kit.proxies import reach_loopback_directly
from toolcourse.kit.standins import as_proxy, serve


def saying(text):
    return lambda request: httpx.Response(200, text=text)


@pytest.fixture
def proxy():
    unproxied = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with mock.patch.dict(os.environ, unproxied, clear=True), serve(saying("proxy")) as address:
        yield address.removeprefix("http://")


@pytest.mark.parametrize("name", ["ALL_PROXY", "all_proxy", "HTTP_PROXY", "https_proxy"])
@pytest.mark.parametrize("scheme", ["socks://", "socks4://", "socks5h://", "http://", ""])
def test_loopback_is_reached_directly(proxy, name, scheme):
    os.environ[name] = scheme + proxy
    with serve(saying("direct")) as address:
        assert httpx.get(address, verify=False).text == "direct"
        assert httpx2.get(address, verify=False).text == "direct"
        assert requests.get(address).text == "direct"


def test_other_hosts_keep_their_proxy_and_their_exemptions(proxy):
    os.environ.update(HTTP_PROXY=f"http://{proxy}", NO_PROXY="campus.invalid")
    reach_loopback_directly()
    reach_loopback_directly()
    assert httpx.get("http://model.invalid").text == "proxy"
    assert os.environ["no_proxy"] == "campus.invalid,127.0.0.1,localhost"


def test_a_stand_in_as_proxy_wins_over_the_machines(proxy):
    os.environ.update(ALL_PROXY=f"socks://{proxy}", HTTP_PROXY=f"http://{proxy}", NO_PROXY="*")
    with as_proxy(saying("stand-in")):
        assert requests.get("http://wiki.invalid").text == "stand-in"
