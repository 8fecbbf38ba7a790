from json import JSONDecodeError

import httpx

from toolcourse.kit.checks import invoke, refused, reply_to_call, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.ip_location import LocationService


def locator(answer, service):
    return run(answer.make_locate, client_for(service)).value


def replying(**body):
    return lambda _: httpx.Response(200, json=body)


@step(1)
def test_what_is_known_is_joined(answer):
    locate = locator(answer, LocationService())
    invoke(locate, address="114.114.114.114").equals("Nanjing, Jiangsu, China")
    invoke(locate, address="2402:4e00::").equals(
        "Shenzhen, Guangdong, China", tip="An IPv6 address is as good as an IPv4 one."
    )
    invoke(locate, address="1.1.1.1").equals("Australia", tip="The city and the region are null.")


@step(1)
def test_any_part_may_be_null(answer):
    for city, region, country, place in [
        ("Singapore", None, "Singapore", "Singapore, Singapore"),
        (None, "Sichuan", "China", "Sichuan, China"),
        ("Suzhou", "Jiangsu", None, "Suzhou, Jiangsu"),
    ]:
        locate = locator(answer, replying(city=city, region=region, country_name=country))
        tip = f"The reply has city={city!r}, region={region!r} and country_name={country!r}."
        invoke(locate, address="2001:4860:4860:0:0:0:0:88AA").equals(place, tip)


@step(1)
def test_nothing_is_known(answer):
    tip = "The city, the region and the country of this reply are all null."
    refused(locator(answer, LocationService()), {"address": "9.9.9.9"}, tip)


@step(2)
def test_an_error_inside_a_success(answer):
    for service, address, reason in [
        (LocationService(), "10.0.0.8", "Reserved IP Address"),
        (replying(error=True, reason="Not in our data"), "8.8.4.4", "Not in our data"),
    ]:
        tip = f'The reply is HTTP 200, with "error": true, the reason {reason!r} and no "city".'
        refused(locator(answer, service), {"address": address}, tip, escapes=KeyError).contains(
            reason, tip=tip
        )


@step(2)
def test_a_reply_that_cannot_be_used(answer):
    for fault, tip in [
        ("html", "The service answered HTTP 200 with a web page, for which `.json()` raises `ValueError`."),
        ("down", "The service answered HTTP 503. `fetch` must still report that."),
        ("timeout", "The request timed out. `fetch` must still report that."),
        ("unreachable", "No connection was made. `fetch` must still report that."),
    ]:
        locate = locator(answer, LocationService(fault=fault))
        reply = refused(locate, {"address": "223.5.5.5"}, tip, escapes=(httpx.HTTPError, JSONDecodeError))
        reply.contains("unavailable", tip=tip)


@step(3)
def test_nothing_else_goes_into_the_path(answer):
    service = LocationService()
    locate = locator(answer, service)
    malformed = ["", "json/?", "999.1.1.1", "8.8.8", "1:2:3", "8.8.8.8/city", "8.8.8.8/32", "我的地址"]
    zoned = ["::1%?x=", "2402:4e00::%en0", "::1%a\nb"]
    tips = dict.fromkeys(malformed, "This is not an address, and `ip_address` raises `ValueError` for it.")
    tips |= dict.fromkeys(zoned, "`ip_address` takes what follows a `%` as a zone. Refuse it yourself.")
    for address, tip in tips.items():
        reply = refused(locate, {"address": address}, tip, escapes=httpx.InvalidURL)
        reply.part("requests to the service", lambda _: len(service.requests)).equals(0, tip)
        reply.contains(*address.split(), tip="Show the model what it sent.")
    reply_to_call(locate, address=" 8.8.8.8").part(
        "paths requested", lambda _: "".join(request.url.path for request in service.requests)
    ).lacks(" ", tip="Refuse this, or trim it. What you send must be what you checked.")
