"""The scripted model as a plain chat model. Checks use it: it is fast and needs no HTTP client."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import PrivateAttr

from toolcourse.kit.model.provider import deltas, reply_to, to_ai_message
from toolcourse.kit.script import Conversation, Script


class ScriptedModel(BaseChatModel):
    """Replies from a script, and keeps every request in `requests`."""

    _script: Script = PrivateAttr()
    _requests: list[Conversation] = PrivateAttr(default_factory=list)

    def __init__(self, script: Script, **fields: Any) -> None:
        super().__init__(**fields)
        self._script = script

    @property
    def requests(self) -> list[Conversation]:
        """What the model was offered and sent, oldest first."""
        return self._requests

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        specs = [convert_to_openai_tool(each, strict=kwargs.get("strict")) for each in tools]
        if tool_choice in ("any", True):
            tool_choice = "required"
        elif isinstance(tool_choice, str) and tool_choice not in ("auto", "none", "required"):
            tool_choice = {"type": "function", "function": {"name": tool_choice}}
        return self.bind(tools=specs, tool_choice=tool_choice)

    def _reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> dict[str, Any]:
        seen = Conversation(list(messages), options.get("tools") or [], options.get("tool_choice"))
        self._requests.append(seen)
        return reply_to(seen, self._script)

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=to_ai_message(self._reply(messages, kwargs)))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        for delta in deltas(self._reply(messages, kwargs)):
            pieces = [
                tool_call_chunk(
                    name=piece["function"].get("name"),
                    args=piece["function"]["arguments"],
                    id=piece.get("id"),
                    index=piece["index"],
                )
                for piece in delta.get("tool_calls", [])
            ]
            message = AIMessageChunk(content=delta.get("content", ""), tool_call_chunks=pieces)
            yield ChatGenerationChunk(message=message)
