"""A stand-in for DummyJSON's product search, which needs no key. The products are sample data.

    GET PRODUCTS_URL  q, limit (30 by default; 0 for all), skip, select

The reply is {"products", "total", "skip", "limit"}, where "limit" is how many came back. Prices are in USD.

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

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        if request.url.path != "/products/search":
            raise Refusal(404, "not found")
        params = request.url.params
        limit, skip = (
            parsed(int, params.get(name, default), Refusal(400, f'Invalid "{name}" - must be a number'))
            for name, default in [("limit", 30), ("skip", 0)]
        )
        words = params.get("q", "").strip().lower().replace("-", " ")
        found = [p for p in self.products if words in p["title"].lower() or words in p["description"].lower()]
        page = found[max(skip, 0) :][: limit or None]
        if params.get("select"):
            kept = ["id", *params["select"].split(",")]
            page = [{name: each[name] for name in kept if name in each} for each in page]
        return {"products": page, "total": len(found), "skip": skip, "limit": len(page)}

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"message": refusal.message}
