"""A stand-in for Tavily's search, which needs a key. It searches the sample pages of `web`.

    POST /search  query, max_results, include_domains, exclude_domains, topic, include_raw_content,
                  and time_range or start_date and end_date

Documentation: https://docs.tavily.com/documentation/api-reference/endpoint/search
"""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from typing import Any

import httpx

from toolcourse.kit import rail
from toolcourse.kit.standins import web
from toolcourse.kit.standins.service import SAMPLE_KEY, Refusal, Service, parsed

DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}


@dataclass(kw_only=True)
class TavilyService(Service):
    api_key: str = SAMPLE_KEY
    today: date = rail.TODAY

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise Refusal(401, "Unauthorized: missing or invalid API key.")
        if (request.method, request.url.path) != ("POST", "/search"):
            raise Refusal(404, "Not Found")
        body = json.loads(request.content)
        if not body.get("query"):
            raise Refusal(400, "Query is missing.")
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
            if span not in DAYS_IN:
                raise Refusal(400, f"Invalid time_range. Must be one of {', '.join(DAYS_IN)}.")
            return self.today - timedelta(days=DAYS_IN[span]), self.today
        invalid = Refusal(400, "Invalid date. The format is YYYY-MM-DD.")
        first = parsed(date.fromisoformat, start, invalid) if start else date.min
        return first, parsed(date.fromisoformat, end, invalid) if end else date.max


def _result(page: web.Page, score: float, body: dict[str, Any]) -> dict[str, Any]:
    result = {"url": page.url, "title": page.title, "content": page.snippet, "score": score}
    result["raw_content"] = page.text if body.get("include_raw_content") else None
    if body.get("topic") == "news":
        result["published_date"] = format_datetime(datetime.combine(page.published, time(), UTC), usegmt=True)
    return result
