"""What the stand-ins for web APIs share: a log of requests, a quota, and faults on demand."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, TypeVar

import httpx

T = TypeVar("T")
Fault = Literal["timeout", "unreachable", "down", "html"]
SAMPLE_KEY = "sample-key"  # what the stand-ins that need a key accept


@dataclass(eq=False)
class Refusal(Exception):
    """A request that a service turns down. `code` is for the services that name their errors."""

    status: int
    message: str
    code: str | None = None


@dataclass(kw_only=True)
class Service(ABC):
    """Keeps every request in `requests`, and answers HTTP 429 to those after the first `quota`.

    While `fault` is set, every request fails. "down" is a gateway's HTTP 503, and "html" is a maintenance
    page sent with HTTP 200. Neither is JSON. "timeout" and "unreachable" raise at once what httpx would
    raise, so they are for `client_for`, not for `serve`.
    """

    quota: int | None = None
    fault: Fault | None = None
    requests: list[httpx.Request] = field(default_factory=list, repr=False)

    def __call__(self, request: httpx.Request) -> httpx.Response:
        self.requests.append(request)
        if self.fault == "timeout":
            raise httpx.ReadTimeout("timed out", request=request)
        if self.fault == "unreachable":
            raise httpx.ConnectError("connection refused", request=request)
        if self.fault == "down":
            return httpx.Response(503, html="<h1>503 Service Unavailable</h1>")
        if self.fault == "html":
            return httpx.Response(200, html="<h1>Back soon</h1>")
        if self.quota is not None and len(self.requests) > self.quota:
            return self.over_quota()
        try:
            reply = self.answer(request)
        except Refusal as refusal:
            return self.refuse(refusal)
        return reply if isinstance(reply, httpx.Response) else httpx.Response(200, json=reply)

    def refuse(self, refusal: Refusal) -> httpx.Response:
        return httpx.Response(refusal.status, json=self.error_body(refusal))

    def over_quota(self) -> httpx.Response:
        """A gateway's reply in plain text, for the services that document no form of their own."""
        return httpx.Response(429, text="Too Many Requests")

    @abstractmethod
    def answer(self, request: httpx.Request) -> Any:
        """The JSON of a successful reply, or a whole response. Raises `Refusal`."""

    @abstractmethod
    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        """An error as this service writes it."""


def parsed(parse: Callable[[Any], T], value: Any, refusal: Refusal) -> T:
    """`parse(value)`, or the refusal if the value is missing or malformed."""
    try:
        return parse(value)
    except (TypeError, ValueError):
        raise refusal from None


def json_object(request: httpx.Request) -> dict[str, Any]:
    """The body of a request to a service that takes a JSON object."""
    invalid = Refusal(400, "The body of the request must be a JSON object.")
    body = parsed(json.loads, request.content, invalid)
    if not isinstance(body, dict):
        raise invalid
    return body


def calendar_day(text: str) -> date:
    """A day as YYYY-MM-DD, and in none of the other forms that `date.fromisoformat` takes."""
    day = date.fromisoformat(text)
    if day.isoformat() != text:
        raise ValueError(text)
    return day
