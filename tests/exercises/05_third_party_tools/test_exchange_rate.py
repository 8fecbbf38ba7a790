from json import JSONDecodeError

import httpx

from toolcourse.kit.checks import invoke, refused, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.rates import RateService


class Replying(RateService):
    """Gives every request the same status and JSON."""

    def __init__(self, status, body):
        super().__init__()
        self.status, self.body = status, body

    def answer(self, request):
        return httpx.Response(self.status, json=self.body)


class HangingUp(RateService):
    def answer(self, request):
        raise httpx.RemoteProtocolError("Server disconnected without sending a response.")


def tool_for(answer, service):
    return run(answer.make_price_in, client_for(service)).value


def requests_to(service, outcome):
    return outcome.part("requests to the service", lambda _: len(service.requests))


def lines(outcome):
    return outcome.part("lines, sorted", lambda got: sorted(got.splitlines()))


@step(1)
def test_each_currency_gets_its_own_rate(answer):
    service = RateService(per_euro={"CNY": 10, "USD": 1.25, "JPY": 200, "CHF": 0.9, "GBP": 1})
    quoted = invoke(tool_for(answer, service), yuan=74, currencies=["USD", "JPY", "CHF"])
    lines(quoted).equals(
        ["1480.00 JPY", "6.66 CHF", "9.25 USD"],
        tip="For base=CNY and quotes=USD,JPY,CHF the rows are CHF 0.09, JPY 20 and USD 0.125, in that order.",
    )
    requests_to(service, quoted).equals(1, "Join the codes with commas, and ask for them all at once.")


@step(1)
def test_each_call_is_answered_afresh(answer):
    service = RateService()
    price_in = tool_for(answer, service)
    first = invoke(price_in, yuan=40, currencies=["EUR", "USD"])
    lines(first).equals(["5.00 EUR", "5.70 USD"])
    service.per_euro["CNY"] = 10
    second = invoke(price_in, yuan=30, currencies=["EUR"]).after(first, "the rate changes")
    lines(second).if_raised(RuntimeError, "The client is not yours to close.", saying="closed").equals(
        ["3.00 EUR"]
    )


@step(2)
def test_an_unknown_currency(answer):
    for service, currencies, reason in [
        (RateService(), ["USD", "RMB"], "invalid currency: RMB"),
        (RateService(), ["NTD", "GBP", "YEN"], "invalid currency: NTD,YEN"),
        (Replying(422, {"message": "DEM is no longer quoted"}), ["DEM"], "DEM is no longer quoted"),
    ]:
        tip = f"The service answered HTTP 422, with the message {reason!r}."
        arguments = {"yuan": 73, "currencies": currencies}
        reply = refused(tool_for(answer, service), arguments, tip, escapes=httpx.HTTPStatusError)
        reply.contains(reason, tip=tip)


@step(3)
def test_the_price_survives_a_failure(answer):
    for yuan, service, tip in [
        (662, RateService(quota=0), "The service answered HTTP 429, and not in JSON."),
        (263, RateService(fault="down"), "The service answered HTTP 503, and not in JSON."),
        (73, Replying(500, {"message": "internal error"}), "The service answered HTTP 500, in JSON."),
        (40, Replying(403, {"message": "blocked"}), "The service answered HTTP 403, in JSON."),
        (96, Replying(301, {"message": "moved"}), "The service answered HTTP 301, in JSON."),
        (553, RateService(fault="html"), "The service answered HTTP 200 with a web page."),
        (118, RateService(fault="timeout"), "The request timed out."),
        (56, RateService(fault="unreachable"), "No connection was made."),
        (87, HangingUp(), "The service hung up without a reply."),
    ]:
        price_in = tool_for(answer, service)
        arguments = {"yuan": yuan, "currencies": ["USD"]}
        reply = refused(price_in, arguments, tip, escapes=(httpx.HTTPError, JSONDecodeError))
        reply.contains(f"{yuan} yuan", tip=tip)
        requests_to(service, reply).equals(1, "Do not try again: the traveller is waiting.")
