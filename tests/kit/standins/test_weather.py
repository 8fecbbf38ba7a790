from datetime import timedelta

import httpx
import pytest

from toolcourse.kit import rail
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.weather import FORECAST_URL, GEOCODING_URL, UNITS, WeatherService

HANGZHOU = {"latitude": 30.29, "longitude": 120.16, "daily": ",".join(UNITS)}


def get(url, **params):
    return client_for(WeatherService()).get(url, params=params)


@pytest.mark.parametrize(("english", "chinese"), rail.CHINESE_NAMES.items())
def test_every_station_has_a_forecast_under_both_names(english, chinese):
    [place] = get(GEOCODING_URL, name=english.lower()).json()["results"]
    [same] = get(GEOCODING_URL, name=chinese, language="zh").json()["results"]
    assert (place["name"], same["name"], same["latitude"]) == (english, chinese, place["latitude"])
    where = {"latitude": place["latitude"], "longitude": place["longitude"]}
    daily = get(FORECAST_URL, **HANGZHOU | where, forecast_days=16).json()["daily"]
    assert daily["time"] == [str(rail.TODAY + timedelta(days=n)) for n in range(16)]
    assert {len(daily[name]) for name in UNITS} == {16}


@pytest.mark.parametrize("name", ["Atlantis", "", "Ha", "杭州"])
def test_no_match_has_no_results_key(name):
    response = get(GEOCODING_URL, name=name)
    assert response.status_code == 200
    assert "results" not in response.json()


def test_a_day_has_the_same_weather_however_it_is_asked_for():
    week = get(FORECAST_URL, **HANGZHOU).json()["daily"]
    day = get(FORECAST_URL, **HANGZHOU, start_date="2027-03-15", end_date="2027-03-15").json()["daily"]
    assert len(week["time"]) == 7
    assert day == {name: values[3:4] for name, values in week.items()}


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"latitude": 300}, "Latitude must be in range"),
        ({"longitude": "east"}, "Longitude must be in range"),
        ({"daily": "rain"}, "invalid String value rain"),
        ({"forecast_days": 17}, "Allowed range 0 to 16"),
        ({"timezone": "Asia/Beijing"}, "Invalid timezone"),
        ({"past_days": 93}, "Allowed range 0 to 92"),
        ({"temperature_unit": "C"}, "invalid String value C"),
        ({"start_date": "2027-03-13", "end_date": "2027-03-13", "forecast_days": 1}, "mutually exclusive"),
        ({"start_date": "20270313", "end_date": "20270313"}, "YYYY-MM-DD"),
        ({"start_date": "2027-03-13"}, "Both"),
        ({"start_date": "tomorrow", "end_date": "tomorrow"}, "YYYY-MM-DD"),
        ({"start_date": "2027-03-14", "end_date": "2027-03-13"}, "End-date"),
        ({"start_date": "2027-03-27", "end_date": "2027-03-28"}, "'end_date' is out of allowed range"),
    ],
)
def test_bad_requests(params, reason):
    response = get(FORECAST_URL, **HANGZHOU | params)
    assert (response.status_code, response.json()["error"]) == (400, True)
    assert reason in response.json()["reason"]


def test_quota():
    service = WeatherService(quota=1)
    first, second = (client_for(service).get(FORECAST_URL, params=HANGZHOU) for _ in range(2))
    assert (first.status_code, second.status_code, len(service.requests)) == (200, 429, 2)
    assert "limit exceeded" in second.json()["reason"]


def test_faults():
    assert client_for(WeatherService(fault="down")).get(FORECAST_URL).status_code == 503
    page = client_for(WeatherService(fault="html")).get(FORECAST_URL)
    assert (page.status_code, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    with pytest.raises(httpx.TimeoutException):
        client_for(WeatherService(fault="timeout")).get(FORECAST_URL)
    with pytest.raises(httpx.ConnectError):
        client_for(WeatherService(fault="unreachable")).get(FORECAST_URL)


@pytest.mark.parametrize(
    "params", [{"city": "Suzhou"}, {"name": "Suzhou", "count": 0}, {"name": "Suzhou", "count": 101}]
)
def test_bad_searches_for_a_place(params):
    assert get(GEOCODING_URL, **params).status_code == 400


def test_a_place_may_be_narrowed():
    assert "results" in get(GEOCODING_URL, name="Suzhou, Jiangsu").json()
    assert "results" not in get(GEOCODING_URL, name="Suzhou, Sichuan").json()
    assert "results" not in get(GEOCODING_URL, name="Suzhou", countryCode="FR").json()


def test_past_days_and_a_variable_with_no_samples():
    asked = HANGZHOU | {"daily": "sunrise", "past_days": 1, "forecast_days": 1, "unknown": "ignored"}
    daily = get(FORECAST_URL, **asked).json()["daily"]
    assert daily == {"time": ["2027-03-11", "2027-03-12"], "sunrise": [None, None]}
