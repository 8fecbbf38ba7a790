"""A stand-in for NewsAPI, which needs a key. The articles are the sample pages of `web`.

    GET NEWS_URL  q, pageSize, page, sortBy  (newest first, unless sortBy=relevancy)

The key goes in the X-Api-Key header or in the apiKey parameter.

Documentation: https://newsapi.org/docs
"""

from dataclasses import dataclass
from typing import Any

import httpx

from toolcourse.kit.standins import web
from toolcourse.kit.standins.service import SAMPLE_KEY, Refusal, Service, parsed

NEWS_URL = "https://newsapi.org/v2/everything"


@dataclass(kw_only=True)
class NewsService(Service):
    api_key: str = SAMPLE_KEY

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        params = request.url.params
        key = request.headers.get("X-Api-Key") or params.get("apiKey")
        if not key:
            raise Refusal(401, "Your API key is missing.", "apiKeyMissing")
        if key != self.api_key:
            raise Refusal(401, "Your API key is invalid or incorrect.", "apiKeyInvalid")
        if request.url.path != "/v2/everything":
            raise Refusal(404, "Not found.")
        if not params.get("q"):
            raise Refusal(400, "Required parameters are missing.", "parametersMissing")
        size, number = _positive(params, "pageSize", 100), _positive(params, "page", 1)
        pages = [page for page, score in web.search(params["q"]) if score == 1]  # every word must appear
        if params.get("sortBy") != "relevancy":
            pages.sort(key=lambda page: page.published, reverse=True)
        articles = [_article(page) for page in pages[(number - 1) * size : number * size]]
        return {"status": "ok", "totalResults": len(pages), "articles": articles}

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"status": "error", "code": refusal.code, "message": refusal.message}

    def over_quota(self) -> httpx.Response:
        return self.refuse(Refusal(429, "You have made too many requests recently.", "rateLimited"))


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
