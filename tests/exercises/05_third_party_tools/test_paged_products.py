import pytest

from toolcourse.kit.checks import invoke, refused, run, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.products import ProductService


def item(title, price, stock=1):
    return {"title": title, "description": "", "price": price, "stock": stock}


def mugs(count):
    """Each is a dollar cheaper than the one before, so the bargains are on the last page."""
    return [item(f"Mug {n}", price=100 - n) for n in range(1, count + 1)]


def tool_for(answer, service):
    return run(answer.make_bargains, client_for(service)).value


def lines_from(bargains, product, max_price):
    return invoke(bargains, product=product, max_price=max_price).part("lines", str.splitlines)


def requests_to(service, outcome):
    return outcome.part(f"requests for {len(service.products)} matches", lambda _: len(service.requests))


SHELF = [item("茶杯", 9), item("茶叶", 10), item("茶壶", 2, stock=0), item("茶具", 10.5), item("茶包", 3, 40)]
SHELF += [item("Map", 5), item("Map of Xi'an", 5.5), item("Map", 6), item("Metro map", 0)]


@step(1)
def test_in_stock_within_the_price_and_cheapest_first(answer):
    bargains = tool_for(answer, ProductService(products=SHELF))
    earlier = []
    for product, max_price, lines, tip in [
        (
            "茶",
            10,
            ["茶包", "茶杯", "茶叶"],
            "茶壶 is sold out, 茶具 costs 10.50, and 茶叶 costs exactly 10.",
        ),
        ("茶", 10.5, ["茶包", "茶杯", "茶叶", "茶具"], "茶具 costs exactly 10.50."),
        ("map", 6, ["Metro map", "Map", "Map of Xi'an", "Map"], "The maps cost 0, 5, 5.50 and 6."),
        ("map", 0, ["Metro map"], "Only the metro map is free."),
        ("piano", 50, ["Nothing found."], "No product matches."),
        ("茶", 2, ["Nothing found."], "Only 茶壶 is this cheap, and it is sold out."),
    ]:
        listed = lines_from(bargains, product, max_price)
        listed.after(*earlier[-1:]).equals(lines, tip)
        earlier.append(listed)


@step(2)
@pytest.mark.parametrize(("count", "pages"), [(10, 1), (20, 2), (23, 3)])
def test_every_page_and_no_more(answer, count, pages):
    service = ProductService(products=mugs(count))
    listed = lines_from(tool_for(answer, service), "mug", 91).equals(
        [f"Mug {n}" for n in range(count, 8, -1)],
        tip=f"There are {count} mugs, each cheaper than the one before. `skip` counts products, not pages.",
    )
    requests_to(service, listed).equals(pages, tip='"total" tells you when you have had the last match.')


@step(2)
@pytest.mark.parametrize(("page", "fault"), [(1, "down"), (2, "html"), (3, "timeout")])
def test_a_page_that_fails_is_not_passed_over(answer, page, fault):
    working, failing = ProductService(products=mugs(30)), ProductService(fault=fault)

    def shop(request):
        fails = len(working.requests) == page - 1 and not failing.requests
        return (failing if fails else working)(request)

    tip = f"Page {page} of 3 failed. Part of a list would pass for the whole, so let the error through."
    reply = refused(tool_for(answer, shop), {"product": "mug", "max_price": 99}, tip)
    reply.contains("shop is unavailable", tip="The error of `fetch_page` is the result.")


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
    listed = lines_from(tool_for(answer, service), "mug", max_price).equals(
        lines, tip=f"There are {count} matches. The model needs to know if, and only if, some went unseen."
    )
    requests_to(service, listed).equals(3, tip="Stop after MAX_PAGES pages.")
