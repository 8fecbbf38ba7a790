"""A stand-in for OpenAI's chat completions endpoint, answered by a script."""

import json
from dataclasses import dataclass, field
from typing import Any

import httpx
from langchain_core.messages import convert_to_messages

from toolcourse.kit.model.provider import RequestRejected, deltas, reply_to, to_ai_message
from toolcourse.kit.script import Conversation, Script, ScriptError
from toolcourse.kit.standins.service import Refusal, json_object

MAX_TOOLS = 128


@dataclass
class ChatService:
    """Keeps the JSON body of every request in `log`. With `api_key` or `model` set, it refuses others.

    OpenAI refuses an argument that it does not know. `takes_any_argument` is for a provider that does not.
    """

    script: Script
    log: list[dict[str, Any]] = field(default_factory=list)
    api_key: str | None = None
    model: str | None = None
    takes_any_argument: bool = False

    def __call__(self, request: httpx.Request) -> httpx.Response:
        if request.method != "POST" or not request.url.path.endswith("/v1/chat/completions"):
            return _error(404, f"Invalid URL ({request.method} {request.url.path})")
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.api_key not in (None, key):
            return _error(401, f"Incorrect API key provided: {key}.", "invalid_api_key")
        try:
            body = json_object(request)
            self.log.append(body)
            _check(body, self.takes_any_argument)
        except Refusal as refusal:
            return _error(refusal.status, refusal.message)
        if self.model not in (None, body["model"]):
            return _error(404, f"The model `{body['model']}` does not exist.", "model_not_found")
        try:
            reply = reply_to(_conversation(body), self.script)
        except (RequestRejected, ScriptError) as error:
            return _error(400, str(error))
        head = {"id": f"chatcmpl-scripted-{len(self.log)}", "created": 0, "model": body["model"]}
        finish = "tool_calls" if "tool_calls" in reply else "stop"
        if body.get("stream"):
            return _stream(head, reply, finish)
        choice = {"index": 0, "message": reply, "finish_reason": finish}
        return httpx.Response(200, json={**head, "object": "chat.completion", "choices": [choice]})


def _check(body: dict[str, Any], takes_any_argument: bool) -> None:
    # Imported here because the browser has no openai package.
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    unknown = sorted(body.keys() - CompletionCreateParamsStreaming.__annotations__.keys())
    if unknown and not takes_any_argument:
        raise Refusal(400, f"Unrecognized request argument supplied: {', '.join(unknown)}")
    for name in ("model", "messages"):
        if not body.get(name):
            raise Refusal(400, f"Missing required parameter: '{name}'.")
    tools = body.get("tools") or []
    if len(tools) > MAX_TOOLS:
        raise Refusal(400, f"Invalid 'tools': array too long. The most is {MAX_TOOLS}, not {len(tools)}.")
    for name in ("tool_choice", "parallel_tool_calls"):
        if body.get(name) is not None and not tools:
            raise Refusal(400, f"'{name}' is only allowed when 'tools' are specified.")


def _conversation(body: dict[str, Any]) -> Conversation:
    messages = [to_ai_message(m) if m["role"] == "assistant" else m for m in body["messages"]]
    return Conversation(convert_to_messages(messages), body.get("tools") or [], body.get("tool_choice"))


def _stream(head: dict[str, Any], reply: dict[str, Any], finish: str) -> httpx.Response:
    choices: list[dict[str, Any]] = [{"delta": delta, "finish_reason": None} for delta in deltas(reply)]
    choices.append({"delta": {}, "finish_reason": finish})
    chunks = [{**head, "object": "chat.completion.chunk", "choices": [{"index": 0, **c}]} for c in choices]
    events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return httpx.Response(200, text=events, headers={"Content-Type": "text/event-stream"})


def _error(status: int, message: str, code: str | None = None) -> httpx.Response:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return httpx.Response(status, json={"error": error})
