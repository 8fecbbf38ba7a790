import httpx
import pytest

from toolcourse.kit.checks import attempt, invoke, refused, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.rates import RateService


def tool_for(answer, service):
    return run(answer.make_price_in, client_for(service)).value


def made_one_request(service, tip):
    attempt("counting the requests to the service", lambda: len(service.requests)).equals(1, tip)


@step(1)
def test_each_currency_gets_its_own_rate(answer):
    service = RateService(per_euro={"CNY": 10, "USD": 1.25, "JPY": 200, "CHF": 0.9})
    invoke(tool_for(answer, service), yuan=74, currencies=["USD", "JPY", "CHF"]).part(
        "lines, sorted", lambda got: sorted(got.splitlines())
    ).equals(
        ["1480.00 JPY", "6.66 CHF", "9.25 USD"],
        tip="The base is CNY. The rows are not in the order that you asked for, so use each row's own code.",
    )
    made_one_request(service, "Join the codes with commas, and ask for them all at once.")


@step(1)
def test_only_what_was_asked_for(answer):
    invoke(tool_for(answer, RateService()), yuan=40, currencies=["EUR"]).equals(
        "5.00 EUR", tip="Without `quotes`, the service sends every currency that it has."
    )


@step(2)
@pytest.mark.parametrize("code", ["RMB", "NTD"])
def test_an_unknown_currency(answer, code):
    tip = "`httpx` does not raise for a status. Look at `status_code`, and pass on what the service said."
    arguments = {"yuan": 73, "currencies": ["USD", code]}
    refused(tool_for(answer, RateService()), arguments, tip).contains(f"invalid currency: {code}", tip=tip)


@step(3)
@pytest.mark.parametrize(
    ("trouble", "yuan", "tip"),
    [
        ({"quota": 0}, 662, "The service answered HTTP 429, and not in JSON."),
        ({"fault": "down"}, 263, "The service answered HTTP 503, and not in JSON."),
        ({"fault": "html"}, 553, "The service answered HTTP 200 with a web page, so `.json()` raised."),
        ({"fault": "timeout"}, 118, "The request timed out, so `client.get` raised."),
        ({"fault": "unreachable"}, 56, "No connection was made. `httpx.RequestError` covers that too."),
    ],
    ids=["rate limit", "server error", "not JSON", "timeout", "no connection"],
)
def test_the_price_survives_a_failure(answer, trouble, yuan, tip):
    service = RateService(**trouble)
    arguments = {"yuan": yuan, "currencies": ["USD"]}
    refused(tool_for(answer, service), arguments, tip).contains(f"{yuan} yuan", tip=tip)
    made_one_request(service, "Do not try again: the traveller is waiting.")


@step(3)
def test_a_server_error_in_json(answer):
    price_in = tool_for(answer, lambda _: httpx.Response(500, json={"message": "internal error"}))
    tip = "The service answered HTTP 500, in JSON. Look at the status before you read the rows."
    refused(price_in, {"yuan": 73, "currencies": ["USD"]}, tip).contains("73 yuan", tip=tip)
