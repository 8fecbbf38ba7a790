"""A stand-in for OpenAI's Responses API with the `web_search` tool. It quotes the sample pages of `web`.

After each passage it writes a Markdown link to the page, and a citation's span is that link, as in real
replies. One page can be cited twice. It neither streams nor calls functions.

Documentation: https://platform.openai.com/docs/guides/tools-web-search, and `openai.types.responses`
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import httpx
from openai.types.responses import WebSearchPreviewToolParam, WebSearchToolParam
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from toolcourse.kit.standins import web
from toolcourse.kit.standins.provider_search import FROM_MEMORY, NOTHING_FOUND, ProviderService, last_question
from toolcourse.kit.standins.service import Refusal

PAGES_QUOTED = 2
MAX_DOMAINS = 100
SEARCH_TOOLS = {  # each type of search tool, and the settings that it takes
    "web_search": WebSearchToolParam.__annotations__,
    "web_search_2025_08_26": WebSearchToolParam.__annotations__,
    "web_search_preview": WebSearchPreviewToolParam.__annotations__,
    "web_search_preview_2025_03_11": WebSearchPreviewToolParam.__annotations__,
}


@dataclass(kw_only=True)
class OpenAISearchService(ProviderService):
    """With `eager=False` it plays a model that chooses not to search unless `tool_choice` makes it."""

    endpoint = "/v1/responses"
    eager: bool = True

    def reply(self, request: httpx.Request, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("stream"):
            raise Refusal(400, "This stand-in does not stream.")
        _refuse_unknown(body, ResponseCreateParamsStreaming.__annotations__)
        tools, choice = body.get("tools", []), body.get("tool_choice", "auto")
        filters = [
            _filters(tool, f"tools[{n}].") for n, tool in enumerate(tools) if tool.get("type") in SEARCH_TOOLS
        ]
        if filters and choice != "none" and (self.eager or choice != "auto"):
            given = body.get("input", "")
            output = _search(given if isinstance(given, str) else last_question(given), filters[0])
        else:
            output = [_message(FROM_MEMORY, [])]
        return {
            "id": f"resp_{len(self.requests)}",
            "object": "response",
            "created_at": 0,
            "status": "completed",
            "model": body["model"],
            "output": output,
            "tools": tools,
            "tool_choice": choice,
            "parallel_tool_calls": True,
        }


def _refuse_unknown(given: dict[str, Any], known: Collection[str], place: str = "") -> None:
    for name in given:
        if name not in known:
            raise Refusal(400, f"Unknown parameter: '{place}{name}'.", "unknown_parameter")


def _filters(tool: dict[str, Any], place: str) -> dict[str, list[str]]:
    """The lists of domains that a search tool has, once its settings are known to be valid."""
    _refuse_unknown(tool, SEARCH_TOOLS[tool["type"]], place)
    if tool.get("search_context_size", "medium") not in ("low", "medium", "high"):
        raise Refusal(400, f"Invalid value for '{place}search_context_size'.", "invalid_value")
    given = tool.get("filters") or {}
    _refuse_unknown(given, ("allowed_domains", "blocked_domains"), f"{place}filters.")
    filters = {name: domains for name, domains in given.items() if domains is not None}
    for name, domains in filters.items():
        if not isinstance(domains, list) or not all(isinstance(domain, str) for domain in domains):
            raise Refusal(400, f"Invalid type for {name}: expected an array of strings.", "invalid_type")
        if len(domains) > MAX_DOMAINS:
            raise Refusal(400, f"Invalid {name}: there may be at most {MAX_DOMAINS}.")
        if any("://" in domain for domain in domains):
            raise Refusal(400, f"Invalid domain in {name}: leave out the http or https prefix.")
    return filters


def _search(question: str, filters: dict[str, list[str]]) -> list[dict[str, Any]]:
    found = web.search(question, filters.get("allowed_domains", []))
    pages = [page for page, _ in found if not page.is_on(filters.get("blocked_domains", []))]
    text, citations = "", []
    for page in pages[:PAGES_QUOTED]:
        link = f"([{page.host}]({page.url}))"
        for passage in (page.snippet, page.rest):
            text += f"{passage} "
            span = {"start_index": len(text), "end_index": len(text) + len(link)}
            citations.append({"type": "url_citation", "url": page.url, "title": page.title, **span})
            text += f"{link}\n"
    action = {"type": "search", "query": question}
    searched = {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": action}
    return [searched, _message(text.rstrip() or NOTHING_FOUND, citations)]


def _message(text: str, citations: list[dict[str, Any]]) -> dict[str, Any]:
    content = [{"type": "output_text", "text": text, "annotations": citations}]
    return {"type": "message", "id": "msg_1", "status": "completed", "role": "assistant", "content": content}
