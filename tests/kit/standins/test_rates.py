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
    ],
)
def test_bad_requests(params, message):
    response = get("/rates", **params)
    assert (response.status_code, response.json()) == (422, {"status": 422, "message": message})
