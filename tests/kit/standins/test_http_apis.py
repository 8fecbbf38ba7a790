"""The stand-ins for IP location, products and news."""

import pytest

from toolcourse.kit.standins import SAMPLE_KEY, client_for
from toolcourse.kit.standins.ip_location import CALLER, LOCATION_URL, LocationService
from toolcourse.kit.standins.news import NEWS_URL, NewsService
from toolcourse.kit.standins.products import PRODUCTS, PRODUCTS_URL, ProductService


def locate(path):
    response = client_for(LocationService()).get(f"{LOCATION_URL}{path}/json/")
    assert response.status_code == 200
    return response.json()


def products(**params):
    return client_for(ProductService()).get(PRODUCTS_URL, params=params)


def news(key=SAMPLE_KEY, **params):
    return client_for(NewsService()).get(NEWS_URL, params=params, headers={"X-Api-Key": key})


def test_locations():
    assert locate("/223.5.5.5")["city"] == "Hangzhou"
    assert locate("/2402:4e00:0::0")["version"] == "IPv6"
    assert locate("/9.9.9.9")["city"] is None
    assert locate("")["ip"] == CALLER


@pytest.mark.parametrize(("address", "reason"), [("192.168.0.1", "Reserved"), ("999.1.1.1", "Invalid")])
def test_a_bad_address_is_an_error_in_a_successful_reply(address, reason):
    body = locate(f"/{address}")
    assert (body["error"], body["reason"]) == (True, f"{reason} IP Address")


def test_pages_of_products_add_up_to_the_whole():
    pages = [products(q="TRAVEL", limit=10, skip=skip).json() for skip in (0, 10, 20, 30)]
    assert [each for page in pages for each in page["products"]] == PRODUCTS
    assert [(page["limit"], page["total"]) for page in pages] == [(10, 24), (10, 24), (4, 24), (0, 24)]


def test_product_options():
    assert products(limit=0).json()["limit"] == len(PRODUCTS)
    assert list(products(q="neck-pillow", select="price").json()["products"][0]) == ["id", "price"]
    assert products(q="piano").json() == {"products": [], "total": 0, "skip": 0, "limit": 0}
    assert products(skip="two").status_code == 400


def test_news_is_paged_newest_first():
    pages = [news(q="Hangzhou", pageSize=2, page=page).json() for page in (1, 2)]
    days = [article["publishedAt"][:10] for page in pages for article in page["articles"]]
    assert (days, pages[0]["totalResults"]) == (["2027-03-11", "2027-03-01", "2024-06-03"], 3)
    assert news(q="Hangzhou piano").json() == {"status": "ok", "totalResults": 0, "articles": []}
    assert news(key="", apiKey=SAMPLE_KEY, q="西安").json()["totalResults"] == 1


@pytest.mark.parametrize(
    ("params", "status", "code"),
    [
        ({"key": ""}, 401, "apiKeyMissing"),
        ({"key": "other"}, 401, "apiKeyInvalid"),
        ({}, 400, "parametersMissing"),
        ({"q": "metro", "page": 0}, 400, "parameterInvalid"),
        ({"q": "metro", "to": "today"}, 400, "parameterInvalid"),
        ({"q": "m" * 501}, 400, "parameterInvalid"),
    ],
)
def test_news_errors(params, status, code):
    response = news(**params)
    assert (response.status_code, response.json()["code"]) == (status, code)


@pytest.mark.parametrize(
    ("kind", "words"),
    [(LocationService, "RateLimited"), (NewsService, "rateLimited"), (ProductService, "Too Many")],
)
def test_quota(kind, words):
    response = client_for(kind(quota=0)).get("https://service.invalid/")
    assert response.status_code == 429
    assert words in response.text


@pytest.mark.parametrize(
    ("params", "total"),
    [
        ({"domains": "forum.example"}, 1),
        ({"qInTitle": "luggage"}, 2),
        ({"q": "Hangzhou", "excludeDomains": "news.example"}, 1),
        ({"q": "Hangzhou", "from": "2027-01-01", "to": "2027-03-05T12:00:00"}, 1),
    ],
)
def test_news_filters(params, total):
    assert news(**params).json()["totalResults"] == total


def test_the_news_key_may_be_a_bearer_token():
    client = client_for(NewsService(), headers={"Authorization": f"Bearer {SAMPLE_KEY}"})
    assert client.get(NEWS_URL, params={"q": "metro"}).is_success


def test_products_are_sorted_before_they_are_paged():
    [dearest] = products(sortBy="price", order="DESC", limit="1.5", colour="ignored").json()["products"]
    assert dearest["price"] == max(each["price"] for each in PRODUCTS)


@pytest.mark.parametrize("params", [{"sortBy": "price", "order": "up"}, {"q": ["a", "b"]}, {"delay": 5001}])
def test_bad_product_requests(params):
    assert products(**params).status_code == 400


def test_a_trailing_slash_on_products_is_a_redirect():
    response = client_for(ProductService()).get(f"{PRODUCTS_URL}/?q=tea")
    assert (response.status_code, response.headers["Location"]) == (301, f"{PRODUCTS_URL}?q=tea")


def test_one_field_of_a_location():
    assert client_for(LocationService()).get(f"{LOCATION_URL}/223.5.5.5/city/").text == "Hangzhou"


def test_only_get_is_served():
    assert client_for(LocationService()).post(f"{LOCATION_URL}/json/").status_code == 405
    assert client_for(ProductService()).post(PRODUCTS_URL).status_code == 404
