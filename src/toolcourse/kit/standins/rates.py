"""A stand-in for Frankfurter's exchange rates, which need no key. The rates are sample data.

    GET RATES_URL            base, quotes (separated by commas), and date or from and to  ->  a list of rows
    GET /v2/rate/BASE/QUOTE  date                                                         ->  one row

A row is {"date", "base", "quote", "rate"}. An unknown currency or parameter is HTTP 422. A day or a currency
with no rate has no row in the list, and as a single row is HTTP 404. The parameters providers, group and
expand are accepted, and change nothing here.

Documentation: https://frankfurter.dev
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

import httpx

from toolcourse.kit import rail
from toolcourse.kit.standins.service import Refusal, Service, parsed

RATES_URL = "https://api.frankfurter.dev/v2/rates"

PER_EURO = {"CNY": 8.0, "EUR": 1.0, "GBP": 0.86, "HKD": 8.9, "JPY": 172.0, "KRW": 1600.0, "USD": 1.14}
FIRST_DAY = date(1999, 1, 4)
PARAMETERS = {"base", "quotes", "providers", "date", "from", "to", "group", "expand"}
ISO_4217 = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD
    CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ
    GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR
    LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN
    PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB
    TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
"""
CURRENCIES = frozenset(ISO_4217.split())


@dataclass(kw_only=True)
class RateService(Service):
    today: date = rail.TODAY
    per_euro: dict[str, float] = field(default_factory=PER_EURO.copy)

    def answer(self, request: httpx.Request) -> Any:
        params = dict(request.url.params.multi_items())  # of a repeated parameter, the last counts
        match [request.method, *request.url.path.strip("/").split("/")]:
            case ["GET", "v2", "rates"]:
                return self._rows(params)
            case ["GET", "v2", "rate", base, quote]:
                if rows := self._rows(params | {"base": base, "quotes": quote}):
                    return rows[0]
        raise Refusal(404, "not found")

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"status": refusal.status, "message": refusal.message}

    def _rows(self, params: dict[str, str]) -> list[dict[str, Any]]:
        _check_options(params)
        days = self._days(params)
        base = params.get("base", "EUR").upper()
        quotes = params["quotes"].upper().split(",") if params.get("quotes") else list(self.per_euro)
        if unknown := [code for code in (base, *quotes) if code not in CURRENCIES]:
            raise Refusal(422, f"invalid currency: {','.join(unknown)}")
        rated = sorted(self.per_euro.keys() & quotes) if base in self.per_euro else []
        rates = {quote: float(f"{self.per_euro[quote] / self.per_euro[base]:.5g}") for quote in rated}
        return [
            {"date": str(day), "base": base, "quote": quote, "rate": rate}
            for day in days
            for quote, rate in rates.items()
        ]

    def _days(self, params: dict[str, str]) -> list[date]:
        day, start, end = (
            parsed(date.fromisoformat, params[name], Refusal(422, "invalid date")) if name in params else None
            for name in ("date", "from", "to")
        )
        if day and (start or end):
            raise Refusal(422, "conflicting params")
        first, last = (start, end or self.today) if start else (day or self.today, day or self.today)
        first, last = max(first, FIRST_DAY), min(last, self.today)
        return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def _check_options(params: dict[str, str]) -> None:
    if unknown := [name for name in params if name not in PARAMETERS]:
        raise Refusal(422, f"unknown parameter: {', '.join(unknown)}")
    if params.get("group", "week").lower() not in ("week", "month"):
        raise Refusal(422, "invalid group")
    if params.get("expand", "providers").lower() != "providers":
        raise Refusal(422, f"invalid expand: {params['expand']}")
