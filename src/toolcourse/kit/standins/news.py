"""A stand-in for NewsAPI, which needs a key. The articles are the sample pages of `web`.

    GET NEWS_URL  q, qInTitle, sources, domains  (at least one; no sample page belongs to a source)
                  excludeDomains, from, to, pageSize, page, sortBy  (newest first, unless sortBy=relevancy)

The key goes in the X-Api-Key or Authorization header, or in the apiKey parameter. Every word of a query must
appear: the operators of the real search are not understood.

Documentation: https://newsapi.org/docs
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import httpx

from toolcourse.kit.standins import web
from toolcourse.kit.standins.service import SAMPLE_KEY, Refusal, Service, parsed

NEWS_URL = "https://newsapi.org/v2/everything"
MAX_QUERY, MAX_PAGE_SIZE = 500, 100


@dataclass(kw_only=True)
class NewsService(Service):
    api_key: str = SAMPLE_KEY

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        params = request.url.params
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        key = request.headers.get("X-Api-Key") or bearer or params.get("apiKey")
        if not key:
            raise Refusal(401, "Your API key is missing.", "apiKeyMissing")
        if key != self.api_key:
            raise Refusal(401, "Your API key is invalid or incorrect.", "apiKeyInvalid")
        if (request.method, request.url.path) != ("GET", "/v2/everything"):
            raise Refusal(404, "Not found.")
        size = min(_positive(params, "pageSize", MAX_PAGE_SIZE), MAX_PAGE_SIZE)
        number = _positive(params, "page", 1)
        pages = _matching(params)
        if params.get("sortBy") != "relevancy":
            pages.sort(key=lambda page: page.published, reverse=True)
        articles = [_article(page) for page in pages[(number - 1) * size : number * size]]
        return {"status": "ok", "totalResults": len(pages), "articles": articles}

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"status": "error", "code": refusal.code, "message": refusal.message}

    def over_quota(self) -> httpx.Response:
        return self.refuse(Refusal(429, "You have made too many requests recently.", "rateLimited"))


def _matching(params: httpx.QueryParams) -> list[web.Page]:
    if not any(params.get(name) for name in ("q", "qInTitle", "sources", "domains")):
        raise Refusal(400, "Required parameters are missing.", "parametersMissing")
    if len(params.get("q", "")) > MAX_QUERY:
        raise Refusal(400, f"The q parameter may have at most {MAX_QUERY} characters.", "parameterInvalid")
    first, last = _day(params, "from", date.min), _day(params, "to", date.max)
    pages = [] if params.get("sources") else [page for page in web.PAGES if first <= page.published <= last]
    if domains := params.get("domains"):
        pages = [page for page in pages if page.is_on(domains.split(","))]
    if domains := params.get("excludeDomains"):
        pages = [page for page in pages if not page.is_on(domains.split(","))]
    if words := params.get("q"):
        pages = web.with_every_term(words, pages, lambda page: f"{page.title} {page.text}")
    if words := params.get("qInTitle"):
        pages = web.with_every_term(words, pages, lambda page: page.title)
    return pages


def _day(params: httpx.QueryParams, name: str, default: date) -> date:
    invalid = Refusal(400, f"The {name} parameter must be a date in ISO 8601 format.", "parameterInvalid")
    return parsed(datetime.fromisoformat, params.get(name) or str(default), invalid).date()


def _positive(params: httpx.QueryParams, name: str, default: int) -> int:
    invalid = Refusal(400, f"The {name} parameter must be a number, and at least 1.", "parameterInvalid")
    number = parsed(int, params.get(name, default), invalid)
    if number < 1:
        raise invalid
    return number


def _article(page: web.Page) -> dict[str, Any]:
    return {
        "source": {"id": None, "name": page.host},
        "author": None,
        "title": page.title,
        "description": page.snippet,
        "url": page.url,
        "urlToImage": None,
        "publishedAt": f"{page.published}T00:00:00Z",
        "content": page.text,
    }
