"""A stand-in for Frankfurter's exchange rates, which need no key. The rates are sample data.

    GET RATES_URL            base, quotes (separated by commas), date  ->  a list of rows
    GET /v2/rate/BASE/QUOTE  date                                      ->  one row

A row is {"date", "base", "quote", "rate"}. An unknown currency is HTTP 422. For a day with no rates,
the list is empty and the single row is HTTP 404.

Documentation: https://frankfurter.dev
"""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import httpx

from toolcourse.kit import rail
from toolcourse.kit.standins.service import Refusal, Service, parsed

RATES_URL = "https://api.frankfurter.dev/v2/rates"

PER_EURO = {"CNY": 8.0, "EUR": 1.0, "GBP": 0.86, "HKD": 8.9, "JPY": 172.0, "KRW": 1600.0, "USD": 1.14}
FIRST_DAY = date(1999, 1, 4)


@dataclass(kw_only=True)
class RateService(Service):
    today: date = rail.TODAY
    per_euro: dict[str, float] = field(default_factory=PER_EURO.copy)

    def answer(self, request: httpx.Request) -> Any:
        params = request.url.params
        match request.url.path.split("/")[1:]:
            case ["v2", "rates"]:
                quotes = params["quotes"].split(",") if params.get("quotes") else list(self.per_euro)
                return self._rows(params.get("base", "EUR"), quotes, params)
            case ["v2", "rate", base, quote] if rows := self._rows(base, [quote], params):
                return rows[0]
        raise Refusal(404, "not found")

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"status": refusal.status, "message": refusal.message}

    def _rows(self, base: str, quotes: list[str], params: httpx.QueryParams) -> list[dict[str, Any]]:
        base, quotes = base.upper(), sorted({quote.upper() for quote in quotes})
        if unknown := [code for code in (base, *quotes) if code not in self.per_euro]:
            raise Refusal(422, f"invalid currency: {','.join(unknown)}")
        day = parsed(date.fromisoformat, params.get("date", str(self.today)), Refusal(422, "invalid date"))
        if not FIRST_DAY <= day <= self.today:
            return []
        rates = {quote: float(f"{self.per_euro[quote] / self.per_euro[base]:.5g}") for quote in quotes}
        return [{"date": str(day), "base": base, "quote": quote, "rate": rates[quote]} for quote in quotes]
