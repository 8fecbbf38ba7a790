"""OpenAI's chat endpoint, answered from a recording, or by the live model where the request is a new one."""

import asyncio
import contextvars
from dataclasses import dataclass
from typing import Any

import httpx
from langchain_core.messages import AIMessage, convert_to_openai_messages

from toolcourse.errors import CourseError
from toolcourse.kit.live import LiveSettings, live_model, live_settings
from toolcourse.kit.model import journal, notice
from toolcourse.kit.model.call_ids import with_numbered_calls
from toolcourse.kit.model.failures import failed_call
from toolcourse.kit.model.recordings import key_of, path_of, request_in, stored_at
from toolcourse.kit.standins import chat
from toolcourse.kit.standins.service import json_object

Json = dict[str, Any]
TOOL_OPTIONS = ("tool_choice", "parallel_tool_calls")
NOT_RECORDED = (
    "The recording '{name}' has no reply to this request: its messages, tools or options are not the ones "
    "that were recorded.\nTo see what a model does with your version, run `course model` once, put "
    'COURSE_MODEL=local in .env, and restart the kernel (see "Using a live model" on the site).'
)


@dataclass
class RecordedService:
    name: str
    log: list[Json]

    def __post_init__(self) -> None:
        path = path_of(self.name)
        if not path.is_file() and not journal.is_recording():
            raise CourseError(f"There is no recording named '{self.name}'. `course author record` makes one.")
        self.recording = stored_at(path)

    def __call__(self, request: httpx.Request) -> httpx.Response:
        body = json_object(request)
        return self._at_once(body) or self._from_a_model(body)

    async def later(self, request: httpx.Request) -> httpx.Response:
        body = json_object(request)
        return self._at_once(body) or await asyncio.to_thread(self._from_a_model, body)

    def _at_once(self, body: Json) -> httpx.Response | None:
        self.log.append(body)
        key = key_of(request_in(body))
        if not (exchange := self.recording.exchanges.get(key)):
            return chat.refusal_of(body)
        journal.note(journal.Use(self.name, key))
        notice.say_recorded(self.recording.model["name"])
        return chat.completed(with_numbered_calls(exchange.response, body), body)

    def _from_a_model(self, body: Json) -> httpx.Response:
        request = request_in(body)
        if journal.is_recording():
            from toolcourse.local_model.recorder import reply_to_record

            response = reply_to_record(request)
            journal.note(journal.Use(self.name, key_of(request), request, response))
            return chat.completed(with_numbered_calls(response, body), body)
        if settings := live_settings():
            notice.say_live(settings.model)
            return chat.completed(_ask_live(settings, request), body)
        raise CourseError(NOT_RECORDED.format(name=self.name))


def _ask_live(settings: LiveSettings, request: Json) -> Json:
    """Ask through LangChain, since the provider may have a format of its own, and reply in OpenAI's."""
    options = dict(request)
    messages, tools = options.pop("messages"), options.pop("tools", None)
    tool_options = {name: options.pop(name) for name in TOOL_OPTIONS if name in options}
    model = live_model(settings)
    bound = model.bind_tools(tools, **tool_options) if tools else model
    try:
        # In the caller's context, which holds its callbacks, an agent's stream would carry this reply twice.
        reply = contextvars.Context().run(bound.invoke, messages, **options)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(failed_call(error, settings.model)) from None
    return _completion(reply, settings.model)


def _completion(reply: AIMessage, model: str) -> Json:
    calls = convert_to_openai_messages(AIMessage("", tool_calls=reply.tool_calls)).get("tool_calls", [])
    for bad in reply.invalid_tool_calls:
        function = {"name": bad["name"], "arguments": bad["args"] or ""}
        calls.append({"id": bad["id"], "type": "function", "function": function})
    message: Json = {"role": "assistant", "content": str(reply.text)}
    if calls:
        message["tool_calls"] = calls
    finish = reply.response_metadata.get("finish_reason") or ("tool_calls" if calls else "stop")
    completion = chat.completion(reply.id or "chatcmpl-live", model, message, finish)
    if usage := reply.usage_metadata:
        completion["usage"] = {
            "prompt_tokens": usage["input_tokens"],
            "completion_tokens": usage["output_tokens"],
            "total_tokens": usage["total_tokens"],
        }
    return completion
