import pytest

from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.rates import PER_EURO, RateService


def get(path, **params):
    return client_for(RateService(), base_url="https://rates.invalid/v2").get(path, params=params)


def test_one_pair_in_either_case():
    row = {"date": "2027-03-12", "base": "CNY", "quote": "USD", "rate": 0.1425}
    assert get("/rate/cny/USD").json() == row


def test_several_quotes_come_in_alphabetical_order():
    rows = get("/rates", base="CNY", quotes="usd,JPY", date="2027-03-01").json()
    assert [(row["quote"], row["rate"], row["date"]) for row in rows] == [
        ("JPY", 21.5, "2027-03-01"),
        ("USD", 0.1425, "2027-03-01"),
    ]


def test_the_default_is_everything_against_the_euro():
    assert {row["quote"]: row["rate"] for row in get("/rates").json()} == PER_EURO


def test_a_day_with_no_rates():
    assert get("/rates", date="1900-01-01").json() == []
    assert get("/rate/CNY/USD", date="1900-01-01").status_code == 404


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"base": "RMB"}, "invalid currency: RMB"),
        ({"quotes": "USD,xyz"}, "invalid currency: XYZ"),
        ({"date": "soon"}, "invalid date"),
        ({"base": "CNY", "amount": 5, "symbols": "USD"}, "unknown parameter: amount, symbols"),
        ({"from": "CNY", "to": "USD"}, "invalid date"),
        ({"date": "2027-03-01", "to": "2027-03-02"}, "conflicting params"),
        ({"group": "year"}, "invalid group"),
        ({"expand": "all"}, "invalid expand: all"),
    ],
)
def test_bad_requests(params, message):
    response = get("/rates", **params)
    assert (response.status_code, response.json()) == (422, {"status": 422, "message": message})


def test_a_single_row_takes_no_amount_either():
    assert get("/rate/CNY/USD", amount=5).status_code == 422


def test_a_real_currency_with_no_rate_has_no_row():
    assert [row["quote"] for row in get("/rates", quotes="CHF,USD").json()] == ["USD"]
    assert get("/rate/CHF/USD").status_code == 404


def test_of_a_repeated_parameter_the_last_counts():
    assert [row["quote"] for row in get("/rates", quotes=["GBP", "USD"]).json()] == ["USD"]


def test_a_range_ends_today():
    rows = get("/rates", quotes="USD", **{"from": "2027-03-11"}).json()
    assert [row["date"] for row in rows] == ["2027-03-11", "2027-03-12"]
