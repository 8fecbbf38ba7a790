import pytest

from toolcourse.kit.checks import attempt, invoke, refused, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.products import ProductService


def item(title, price, stock=1):
    return {"title": title, "description": "", "price": price, "stock": stock}


def mugs(count):
    """Each is a dollar cheaper than the one before, so the bargains are on the last page."""
    return [item(f"Mug {n}", price=100 - n) for n in range(1, count + 1)]


def lines_from(answer, service, product, max_price):
    bargains = run(answer.make_bargains, client_for(service)).value
    return invoke(bargains, product=product, max_price=max_price).part("lines", str.splitlines)


def requests_to(service):
    called = f"counting the requests for {len(service.products)} matches"
    return attempt(called, lambda: len(service.requests))


SHELF = [item("茶杯", 9), item("茶叶", 10), item("茶壶", 2, stock=0), item("茶具", 10.5), item("茶包", 3, 40)]


@step(1)
def test_in_stock_within_the_price_and_cheapest_first(answer):
    lines_from(answer, ProductService(products=[*SHELF, item("Map", 1)]), "茶", 10).equals(
        ["茶包", "茶杯", "茶叶"], tip="茶壶 is sold out, 茶具 costs 10.50, and 茶叶 costs exactly 10."
    )


@step(1)
@pytest.mark.parametrize(("product", "max_price"), [("piano", 50), ("茶", 1)], ids=["no match", "too dear"])
def test_nothing_fits(answer, product, max_price):
    lines_from(answer, ProductService(products=SHELF), product, max_price).equals(
        ["Nothing found."], tip="An empty result leaves the model guessing. Say that there is nothing."
    )


@step(2)
@pytest.mark.parametrize(("count", "pages"), [(20, 2), (23, 3)])
def test_every_page_and_no_more(answer, count, pages):
    service = ProductService(products=mugs(count))
    lines_from(answer, service, "mug", 91).equals(
        [f"Mug {n}" for n in range(count, 8, -1)],
        tip="`skip` counts products, not pages. Gather all the pages, and then sort.",
    )
    requests_to(service).equals(pages, tip='"total" tells you when you have had the last match.')


@step(2)
def test_a_page_that_fails_is_not_passed_over(answer):
    working, failing = ProductService(products=mugs(20)), ProductService(fault="html")
    client = client_for(lambda request: (failing if working.requests else working)(request))
    tip = "The second page came back as HTML. Half a list would pass for the whole, so let the error through."
    refused(run(answer.make_bargains, client).value, {"product": "mug", "max_price": 99}, tip)


@step(3)
@pytest.mark.parametrize(
    ("count", "max_price", "lines"),
    [
        (44, 71, ["Mug 30", "Mug 29", "Looked at 30 of 44."]),
        (31, 69, ["Nothing found.", "Looked at 30 of 31."]),
        (30, 70, ["Mug 30"]),
    ],
    ids=["more pages", "nothing so far", "exactly three pages"],
)
def test_a_partial_answer_says_so(answer, count, max_price, lines):
    service = ProductService(products=mugs(count))
    lines_from(answer, service, "mug", max_price).equals(
        lines, tip=f"There are {count} matches. The model needs to know if, and only if, some went unseen."
    )
    requests_to(service).equals(3, tip="Stop after MAX_PAGES pages.")
