"""A stand-in for as much of Wikipedia's API as `WikipediaQueryRun` uses. The articles are sample data.

    GET http://LANGUAGE.wikipedia.org/w/api.php  action=query, with list=search or with titles and prop

Without format=json the reply is a web page. An error is HTTP 200, and an unknown parameter is not one.

The `wikipedia` package has no setting for its address, so reach this through `as_proxy`.

Documentation: https://www.mediawiki.org/wiki/API:Query
"""

from typing import Any

import httpx

from toolcourse.kit.standins import web
from toolcourse.kit.standins.service import Refusal, Service, parsed

MAX_RESULTS = 500
ARTICLES = {
    "en": {
        "West Lake": (
            "West Lake is a freshwater lake in Hangzhou, China. Causeways divide it, and temples, pagodas "
            "and gardens stand on its shores. It became a World Heritage Site in 2011."
        ),
        "Hangzhou": (
            "Hangzhou is the capital of Zhejiang province in eastern China. It lies at the southern end of "
            "the Grand Canal, and is known for West Lake, for silk and for Longjing tea."
        ),
        "Suzhou": "Suzhou is a city in Jiangsu, west of Shanghai, known for canals and classical gardens.",
        "Lingering Garden": "The Lingering Garden is one of the classical gardens of Suzhou.",
        "Terracotta Army": (
            "The Terracotta Army is a collection of clay soldiers buried near Xi'an with the first emperor "
            "of China. Farmers found it in 1974 while they were digging a well."
        ),
    },
    "zh": {
        "西湖": "西湖是位于浙江省杭州市的淡水湖，2011年列入世界遗产名录。",
        "杭州市": "杭州市是浙江省的省会，位于京杭大运河南端，以西湖、丝绸和龙井茶闻名。",
        "兵马俑": "兵马俑是秦始皇陵的陪葬陶俑，位于西安市临潼区，1974年由打井的农民发现。",
    },
}


class WikipediaService(Service):
    def answer(self, request: httpx.Request) -> Any:
        # Wikimedia refuses a client that does not say who it is, and not in JSON.
        if request.headers.get("User-Agent", "python-").startswith("python-"):
            return httpx.Response(403, text="Please set a user-agent and respect our robot policy.")
        language, params = request.url.host.partition(".")[0], request.url.params
        if request.url.path != "/w/api.php":
            return httpx.Response(404, html="<h1>Not Found</h1>")
        if request.method == "POST":
            params = params.merge(request.content.decode())
        if params.get("format") != "json":
            return httpx.Response(200, html="<h1>MediaWiki API result</h1>")
        if params.get("action") != "query":
            raise Refusal(200, 'Unrecognized value for parameter "action".', "badvalue")
        query = _search(language, params) if params.get("list") == "search" else _page(language, params)
        return {"batchcomplete": "", **query}

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"error": {"code": refusal.code, "info": refusal.message}}


def _search(language: str, params: httpx.QueryParams) -> dict[str, Any]:
    if not params.get("srsearch"):
        raise Refusal(200, 'The "srsearch" parameter must be set.', "missingparam")
    invalid = Refusal(200, "Invalid value for an integer parameter.", "badinteger")
    start = parsed(int, params.get("sroffset", 0), invalid)
    limit = params.get("srlimit", "10")
    end = start + (MAX_RESULTS if limit == "max" else parsed(int, limit, invalid))
    articles, words = ARTICLES.get(language, {}), params["srsearch"]
    titles = web.with_every_term(words, articles, lambda title: f"{title} {articles[title]}")
    titles.sort(key=lambda title: words.casefold() not in title.casefold())
    found = [{"ns": 0, "title": title, "pageid": _page_id(language, title)} for title in titles[start:end]]
    more = {"continue": {"sroffset": end, "continue": "-||"}} if end < len(titles) else {}
    return {**more, "query": {"searchinfo": {"totalhits": len(titles)}, "search": found}}


def _page(language: str, params: httpx.QueryParams) -> dict[str, Any]:
    written = params.get("titles", "").replace("_", " ")
    title = written[:1].upper() + written[1:]  # only a title's first letter may be in either case
    page: dict[str, Any] = {"ns": 0, "title": title}
    if title not in ARTICLES.get(language, {}):
        return {"query": {"pages": {"-1": page | {"missing": ""}}}}
    page["pageid"] = _page_id(language, title)
    wanted = params.get("prop", "").split("|")
    if "info" in wanted:
        page["fullurl"] = str(httpx.URL(f"https://{language}.wikipedia.org/wiki/{title.replace(' ', '_')}"))
    if "extracts" in wanted:
        page["extract"] = ARTICLES[language][title]
    if "revisions" in wanted:
        page["revisions"] = [{"revid": 1, "parentid": 0}]
    return {"query": {"pages": {str(page["pageid"]): page}}}


def _page_id(language: str, title: str) -> int:
    return list(ARTICLES[language]).index(title) + 1
