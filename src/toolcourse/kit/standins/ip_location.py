"""A stand-in for ipapi.co, which locates an IP address and needs no key. The locations are sample data.

    GET LOCATION_URL/ADDRESS/json/   where that address is; a field that is not known is null
    GET LOCATION_URL/ADDRESS/FIELD/  one field of that, as plain text
    GET LOCATION_URL/json/           where the caller is

A malformed or reserved address is HTTP 200, with "error": true and a "reason" in the body.

Documentation: https://ipapi.co/api/
"""

from ipaddress import ip_address
from typing import Any

import httpx

from toolcourse.kit.standins.service import Refusal, Service

LOCATION_URL = "https://ipapi.co"

FIELDS = ("city", "region", "country_name", "country_code", "timezone")
CALLER = "8.8.8.8"
# Public name servers, so that no address here is a person's.
LOCATIONS = {
    CALLER: ("Mountain View", "California", "United States", "US", "America/Los_Angeles"),
    "223.5.5.5": ("Hangzhou", "Zhejiang", "China", "CN", "Asia/Shanghai"),
    "114.114.114.114": ("Nanjing", "Jiangsu", "China", "CN", "Asia/Shanghai"),
    "2402:4e00::": ("Shenzhen", "Guangdong", "China", "CN", "Asia/Shanghai"),
    "1.1.1.1": (None, None, "Australia", "AU", None),
}


class LocationService(Service):
    def answer(self, request: httpx.Request) -> Any:
        if request.method != "GET":
            raise Refusal(405, "Method Not Allowed")
        parts = [part for part in request.url.path.split("/") if part]
        match [CALLER, *parts] if len(parts) == 1 else parts:
            case [address, "json"]:
                return _locate(address)
            case [address, name] if name in ("ip", *FIELDS):
                return httpx.Response(200, text=str(_locate(address).get(name)))
        raise Refusal(404, "URL Not Found")

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"error": True, "reason": refusal.message}

    def over_quota(self) -> httpx.Response:
        return self.refuse(Refusal(429, "RateLimited"))


def _locate(text: str) -> dict[str, Any]:
    try:
        address = ip_address(text)
    except ValueError:
        return {"ip": text, "error": True, "reason": "Invalid IP Address"}
    if not address.is_global:
        return {"ip": text, "error": True, "reason": "Reserved IP Address", "reserved": True}
    place = LOCATIONS.get(str(address), [None] * len(FIELDS))
    return {"ip": text, "version": f"IPv{address.version}", **dict(zip(FIELDS, place, strict=True))}
