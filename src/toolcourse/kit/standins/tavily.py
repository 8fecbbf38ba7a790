"""A stand-in for Tavily's search, which needs a key. It searches the sample pages of `web`.

    POST /search  query, max_results, include_domains, exclude_domains, topic, include_raw_content,
                  and time_range or start_date and end_date

Documentation: https://docs.tavily.com/documentation/api-reference/endpoint/search
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from typing import Any

import httpx

from toolcourse.kit import rail
from toolcourse.kit.standins import web
from toolcourse.kit.standins.service import SAMPLE_KEY, Refusal, Service, calendar_day, json_object, parsed

DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
DAYS_IN |= {name[0]: days for name, days in DAYS_IN.items()}
CHOICES = {
    "topic": ["general", "news", "finance"],
    "search_depth": ["basic", "advanced", "fast", "ultra-fast"],
    "time_range": list(DAYS_IN),
}
MAX_QUERY, MAX_RESULTS = 1500, 20
MAX_DOMAINS = {"include_domains": 300, "exclude_domains": 150}


@dataclass(kw_only=True)
class TavilyService(Service):
    api_key: str = SAMPLE_KEY
    today: date = rail.TODAY

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise Refusal(401, "Unauthorized: missing or invalid API key.")
        if (request.method, request.url.path) != ("POST", "/search"):
            raise Refusal(404, "Not Found")
        body = {name: value for name, value in json_object(request).items() if value is not None}
        _check(body)
        first, last = self._period(body)
        results = [
            _result(page, score, body)
            for page, score in web.search(body["query"], body.get("include_domains") or [])
            if first <= page.published <= last and not page.is_on(body.get("exclude_domains") or [])
        ]
        return {
            "query": body["query"],
            "follow_up_questions": None,
            "answer": None,
            "images": [],
            "results": results[: body.get("max_results", 5)],
            "response_time": 0.5,
        }

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"detail": {"error": refusal.message}}

    def over_quota(self) -> httpx.Response:
        return self.refuse(Refusal(429, "Your request has been blocked due to excessive requests."))

    def _period(self, body: dict[str, Any]) -> tuple[date, date]:
        start, end, span = body.get("start_date"), body.get("end_date"), body.get("time_range")
        if span and (start or end):
            raise Refusal(400, "When time_range is set, start_date or end_date cannot be set")
        if span:
            return self.today - timedelta(days=DAYS_IN[span]), self.today
        invalid = Refusal(400, "Invalid date. The format is YYYY-MM-DD.")
        first = parsed(calendar_day, start, invalid) if start else date.min
        last = parsed(calendar_day, end, invalid) if end else date.max
        if first > last:
            raise Refusal(400, "start_date cannot be after end_date")
        return first, last


def _check(body: dict[str, Any]) -> None:
    if not isinstance(body.get("query"), str) or not body["query"].strip():
        raise Refusal(400, "Query is missing.")
    if len(body["query"]) > MAX_QUERY:
        raise Refusal(400, f"Query is too long. Max query length is {MAX_QUERY} characters.")
    if body.get("max_results", 0) not in range(MAX_RESULTS + 1):
        raise Refusal(400, "Invalid max results.")
    for name, choices in CHOICES.items():
        if name in body and body[name] not in choices:
            raise Refusal(400, f"Invalid {name}. Must be one of {', '.join(choices)}.")
    for name, most in MAX_DOMAINS.items():
        domains = body.get(name, [])
        if not isinstance(domains, list) or len(domains) > most:
            raise Refusal(400, f"Invalid value for {name}. Give a list of at most {most} domains.")


def _result(page: web.Page, score: float, body: dict[str, Any]) -> dict[str, Any]:
    result = {"url": page.url, "title": page.title, "content": page.snippet, "score": score}
    result["raw_content"] = page.text if body.get("include_raw_content") else None
    if body.get("topic") == "news":
        result["published_date"] = format_datetime(datetime.combine(page.published, time(), UTC), usegmt=True)
    return result
