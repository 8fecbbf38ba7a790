"""A stand-in for OpenAI's Responses API with the `web_search` tool. It quotes the sample pages of `web`.

It cites each passage that it quotes, so one page can be cited twice. It neither streams nor calls functions.

Documentation: https://platform.openai.com/docs/guides/tools-web-search, and `openai.types.responses`
"""

from dataclasses import dataclass
from typing import Any

import httpx

from toolcourse.kit.standins import web
from toolcourse.kit.standins.provider_search import FROM_MEMORY, NOTHING_FOUND, ProviderService, last_question
from toolcourse.kit.standins.service import Refusal

PAGES_QUOTED = 2


@dataclass(kw_only=True)
class OpenAISearchService(ProviderService):
    """With `eager=False` it plays a model that chooses not to search unless `tool_choice` makes it."""

    endpoint = "/v1/responses"
    eager: bool = True

    def reply(self, request: httpx.Request, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("stream"):
            raise Refusal(400, "This stand-in does not stream.")
        tools, choice = body.get("tools", []), body.get("tool_choice", "auto")
        offered = next((tool for tool in tools if tool["type"] == "web_search"), None)
        if offered and choice != "none" and (self.eager or choice != "auto"):
            question = body["input"] if isinstance(body["input"], str) else last_question(body["input"])
            output = _search(question, (offered.get("filters") or {}).get("allowed_domains") or [])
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


def _search(question: str, domains: list[str]) -> list[dict[str, Any]]:
    if any("://" in domain for domain in domains):
        raise Refusal(400, "Invalid domain in allowed_domains: leave out the http or https prefix.")
    text, citations = "", []
    for page, _ in web.search(question, domains)[:PAGES_QUOTED]:
        for passage in (page.snippet, page.rest):
            span = {"start_index": len(text), "end_index": len(text) + len(passage)}
            citations.append({"type": "url_citation", "url": page.url, "title": page.title, **span})
            text += f"{passage} "
    action = {"type": "search", "query": question}
    searched = {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": action}
    return [searched, _message(text.rstrip() or NOTHING_FOUND, citations)]


def _message(text: str, citations: list[dict[str, Any]]) -> dict[str, Any]:
    content = [{"type": "output_text", "text": text, "annotations": citations}]
    return {"type": "message", "id": "msg_1", "status": "completed", "role": "assistant", "content": content}
