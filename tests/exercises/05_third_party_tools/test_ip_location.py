import httpx
import pytest

from toolcourse.kit.checks import attempt, invoke, refused, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.ip_location import LocationService


def locator(answer, service=None):
    return run(answer.make_locate, client_for(service or LocationService())).value


@step(1)
def test_what_is_known_is_joined(answer):
    locate = locator(answer)
    invoke(locate, address="114.114.114.114").equals("Nanjing, Jiangsu, China")
    invoke(locate, address="2402:4e00::").equals(
        "Shenzhen, Guangdong, China", tip="An IPv6 address is as good as an IPv4 one."
    )
    invoke(locate, address="1.1.1.1").equals("Australia", tip="A null arrives as `None`. Leave it out.")


@step(1)
def test_nothing_is_known(answer):
    tip = "Every field of this reply is null. An empty result would tell the model nothing."
    refused(locator(answer), {"address": "9.9.9.9"}, tip)


@step(2)
def test_an_error_inside_a_success(answer):
    tip = "The status is 200, and the error is in the body. Look there before you read the city."
    refused(locator(answer), {"address": "10.0.0.8"}, tip).contains("Reserved IP Address", tip=tip)


@step(2)
def test_the_reason_is_the_services_own(answer):
    locate = locator(answer, lambda _: httpx.Response(200, json={"error": True, "reason": "Not in our data"}))
    tip = 'Pass on whatever is under "reason".'
    refused(locate, {"address": "8.8.4.4"}, tip).contains("Not in our data", tip=tip)


@step(2)
@pytest.mark.parametrize(
    ("fault", "tip"),
    [
        ("html", "The service answered HTTP 200 with a web page, so `.json()` raised `ValueError`."),
        ("down", "The service answered HTTP 503. `fetch` must still report that."),
        ("timeout", "The request timed out. `fetch` must still report that."),
    ],
    ids=["not JSON", "server error", "timeout"],
)
def test_a_reply_that_cannot_be_used(answer, fault, tip):
    locate = locator(answer, LocationService(fault=fault))
    refused(locate, {"address": "223.5.5.5"}, tip).contains("unavailable", tip=tip)


@step(3)
def test_nothing_else_goes_into_the_path(answer):
    service = LocationService()
    locate = locator(answer, service)
    for address in ["", "json/?", "999.1.1.1", "8.8.8.8/city", "我的地址"]:
        tip = "`ip_address` raises `ValueError` for text that is not an address. Use it before you fetch."
        refused(locate, {"address": address}, tip).contains(address, tip="Show the model what it sent.")
        attempt(f"counting the requests for {address!r}", lambda: len(service.requests)).equals(0, tip)


@step(3)
def test_a_zone_does_not_go_into_the_path(answer):
    service = LocationService()
    locate = locator(answer, service)
    tip = "`ip_address` takes what follows a `%` as a zone, whatever it says. Refuse it yourself."
    for address in ["::1%?x=", "2402:4e00::%en0", "::1%a\nb"]:
        reply = refused(locate, {"address": address}, tip)
        attempt(f"counting the requests for {address!r}", lambda: len(service.requests)).equals(0, tip)
        reply.contains(*address.split(), tip="Show the model what it sent.")
