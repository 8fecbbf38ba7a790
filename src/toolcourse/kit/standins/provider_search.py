"""What the stand-ins for a provider's own web search share. No model is behind them: they quote `web`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import httpx

from toolcourse.kit.standins.service import SAMPLE_KEY, Refusal, Service, json_object

FROM_MEMORY = "I cannot look that up, and what I remember may be out of date."
NOTHING_FOUND = "I searched, and found nothing about that."


@dataclass(kw_only=True)
class ProviderService(Service):
    endpoint: ClassVar[str]
    api_key: str = SAMPLE_KEY

    def answer(self, request: httpx.Request) -> Any:
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise Refusal(401, "Incorrect API key provided.", "invalid_api_key")
        if request.method != "POST" or not request.url.path.endswith(self.endpoint):
            raise Refusal(404, f"This stand-in serves only POST {self.endpoint}.")
        body = json_object(request)
        if not body.get("model"):
            raise Refusal(400, "Missing required parameter: 'model'.", "missing_required_parameter")
        return self.reply(request, body)

    @abstractmethod
    def reply(self, request: httpx.Request, body: dict[str, Any]) -> Any:
        """The answer to a request that has the right key and path."""

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        error = {"message": refusal.message, "type": "invalid_request_error", "param": None}
        return {"error": error | {"code": refusal.code}}

    def over_quota(self) -> httpx.Response:
        return self.refuse(Refusal(429, "Rate limit reached for requests.", "rate_limit_exceeded"))


def last_question(messages: list[dict[str, Any]]) -> str:
    """The text of the last user message, whether its content is a string or a list of parts."""
    content = next((m["content"] for m in reversed(messages) if m.get("role") == "user"), "")
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
