"""A stand-in for Qwen's chat completions with web search. It quotes the best sample page of `web`.

With `enable_search` it quotes the page's snippet. With the search strategy `agent_max`, which adds the web
extractor, it quotes the whole page. This endpoint names no sources.

Documentation: https://www.alibabacloud.com/help/en/model-studio/web-search and .../web-extractor
"""

from typing import Any

import httpx

from toolcourse.kit.script import say
from toolcourse.kit.standins import web
from toolcourse.kit.standins.chat import ChatService
from toolcourse.kit.standins.provider_search import FROM_MEMORY, NOTHING_FOUND, ProviderService, last_question
from toolcourse.kit.standins.service import Refusal


class QwenService(ProviderService):
    endpoint = "/v1/chat/completions"

    def reply(self, request: httpx.Request, body: dict[str, Any]) -> httpx.Response:
        text = _searched(body) if body.get("enable_search") else FROM_MEMORY
        return ChatService(lambda _: say(text), takes_any_argument=True)(request)


def _searched(body: dict[str, Any]) -> str:
    extracts = body.get("search_options", {}).get("search_strategy") == "agent_max"
    if extracts:
        for broken, message in [
            (not body.get("enable_thinking"), "The web extractor needs enable_thinking to be true."),
            (not body.get("stream"), "Non-streaming mode does not support Web Search in thinking mode."),
            (body.get("tools"), "Agent mode does not support tools."),
        ]:
            if broken:
                raise Refusal(400, message, "invalid_parameter_error")
    question = last_question(body.get("messages", []))
    pages = [page for page in web.PAGES if extracts and page.url in question]
    pages += [page for page, _ in web.search(question)]
    if not pages:
        return NOTHING_FOUND
    return pages[0].text if extracts else pages[0].snippet
