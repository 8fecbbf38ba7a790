"""A stand-in for OpenAI's chat completions endpoint, answered by a script."""

import json
from dataclasses import dataclass, field
from typing import Any

import httpx
from langchain_core.messages import convert_to_messages

from toolcourse.kit.model.provider import RequestRejected, deltas, reply_to, require_valid, to_ai_message
from toolcourse.kit.script import Conversation, Script, ScriptError
from toolcourse.kit.standins.service import Refusal, json_object

MAX_TOOLS = 128
EVENT_STREAM = {"Content-Type": "text/event-stream"}
LAST_EVENT = b"data: [DONE]\n\n"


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
            return error_response(404, f"Invalid URL ({request.method} {request.url.path})")
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.api_key not in (None, key):
            return error_response(401, f"Incorrect API key provided: {key}.", "invalid_api_key")
        try:
            body = json_object(request)
            self.log.append(body)
            _check(body, self.takes_any_argument)
        except Refusal as refusal:
            return error_response(refusal.status, refusal.message)
        if self.model not in (None, body["model"]):
            return error_response(404, f"The model `{body['model']}` does not exist.", "model_not_found")
        try:
            reply = reply_to(_conversation(body), self.script)
        except (RequestRejected, ScriptError) as error:
            return error_response(400, str(error))
        finish = "tool_calls" if "tool_calls" in reply else "stop"
        return completed(completion(f"chatcmpl-scripted-{len(self.log)}", body["model"], reply, finish), body)


def refusal_of(body: dict[str, Any]) -> httpx.Response | None:
    """What a provider would answer to a request that breaks the protocol. llama.cpp is more lenient."""
    try:
        _check(body, takes_any_argument=True)
        require_valid(_conversation(body))
    except Refusal as refusal:
        return error_response(refusal.status, refusal.message)
    except RequestRejected as error:
        return error_response(400, str(error))
    return None


def completion(identifier: str, model: str, message: dict[str, Any], finish: str) -> dict[str, Any]:
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return {"id": identifier, "created": 0, "model": model, "object": "chat.completion", "choices": [choice]}


def completed(whole: dict[str, Any], body: dict[str, Any]) -> httpx.Response:
    """A completion as the request wants it: all at once, or as a stream."""
    if not body.get("stream"):
        return httpx.Response(200, json=whole)
    head = {name: whole[name] for name in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    [choice] = whole["choices"]
    steps: list[dict[str, Any]] = [
        {"delta": each, "finish_reason": None} for each in deltas(choice["message"])
    ]
    steps.append({"delta": {}, "finish_reason": choice["finish_reason"]})
    chunks = [{**head, "choices": [{"index": 0, **step}]} for step in steps]
    if "usage" in whole and (body.get("stream_options") or {}).get("include_usage"):
        chunks.append({**head, "choices": [], "usage": whole["usage"]})
    return httpx.Response(200, content=b"".join([*map(event, chunks), LAST_EVENT]), headers=EVENT_STREAM)


def event(chunk: dict[str, Any]) -> bytes:
    return f"data: {json.dumps(chunk)}\n\n".encode()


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


def error_response(status: int, message: str, code: str | None = None) -> httpx.Response:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return httpx.Response(status, json={"error": error})
