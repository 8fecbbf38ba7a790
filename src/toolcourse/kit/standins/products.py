"""A stand-in for DummyJSON's product search, which needs no key. The products are sample data.

    GET PRODUCTS_URL  q, limit (30 by default; 0 for all), skip, select, sortBy, order

The reply is {"products", "total", "skip", "limit"}, where "limit" is how many came back. Prices are in USD.
An unknown parameter is ignored.

Documentation: https://dummyjson.com/docs/products
"""

from dataclasses import dataclass, field
from itertools import product
from typing import Any

import httpx

from toolcourse.kit.standins.service import Refusal, Service, parsed

PRODUCTS_URL = "https://dummyjson.com/products/search"

COLOURS = ["Black", "Blue", "Green", "Grey", "Red", "Yellow"]
KINDS = {"Suitcase": 80, "Neck Pillow": 12, "Power Bank": 25, "Tea Flask": 15}
PRODUCTS = [
    {
        "id": number,
        "title": f"{colour} {kind}",
        "description": f"A {kind.lower()} for travel by train.",
        "price": KINDS[kind] + number * 5 % 7 + 0.5,
        "stock": number * 3 % 5,
    }
    for number, (kind, colour) in enumerate(product(KINDS, COLOURS), start=1)
]


@dataclass(kw_only=True)
class ProductService(Service):
    products: list[dict[str, Any]] = field(default_factory=PRODUCTS.copy, repr=False)

    def answer(self, request: httpx.Request) -> Any:
        path, params = request.url.path, request.url.params
        if path != "/" and path.endswith("/"):
            return httpx.Response(301, headers={"Location": str(request.url.copy_with(path=path[:-1]))})
        if (request.method, path) != ("GET", "/products/search"):
            raise Refusal(404, "not found")
        limit, skip = _number(params, "limit", 30), _number(params, "skip", 0)
        if len(params.get_list("q")) > 1:
            raise Refusal(400, "Invalid 'q' - must be a string")
        if not 0 <= _number(params, "delay", 0) <= 5000:
            raise Refusal(400, "Delay must be from 0 to 5000 milliseconds")
        words = params.get("q", "").strip().lower().replace("-", " ")
        found = [p for p in self.products if words in p["title"].lower() or words in p["description"].lower()]
        page = _in_order(found, params)[max(skip, 0) :][: limit or None]
        if params.get("select"):
            kept = ["id", *",".join(params.get_list("select")).split(",")]
            page = [{name: each[name] for name in kept if name in each} for each in page]
        return {"products": page, "total": len(found), "skip": skip, "limit": len(page)}

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"message": refusal.message}


def _number(params: httpx.QueryParams, name: str, default: int) -> int:
    """A fraction is accepted, and loses what follows its point."""
    whole = str(params.get(name, default)).partition(".")[0]
    return parsed(int, whole, Refusal(400, f"Invalid '{name}' - must be a number"))


def _in_order(products: list[dict[str, Any]], params: httpx.QueryParams) -> list[dict[str, Any]]:
    key, order = params.get("sortBy"), (params.get("order") or "asc").lower()
    if not key:
        return products
    if order not in ("asc", "desc"):
        raise Refusal(400, "Order can be: 'asc' or 'desc'")
    return sorted(products, key=lambda each: each.get(key, 0), reverse=order == "desc")
