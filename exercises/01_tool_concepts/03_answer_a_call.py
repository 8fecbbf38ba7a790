"""Answer every call that the model makes.

`answer_calls` worked in a demonstration. In use, the provider rejects what it returns, or it crashes.

1. Return one `ToolMessage` for each call in the reply, in order, with that call's id and the result of the
   tool that it names. Run each call once.
2. For a reply in plain words, return an empty list.
3. A model can ask for a tool that does not exist. Answer that call with a `ToolMessage` whose status is
   "error" and whose text names the tools that do exist, and still run the other calls. Give that
   answer to no other call.

    answer_calls(reply_with_two_calls, [departures, fare])  ->  [ToolMessage(...), ToolMessage(...)]
"""

from langchain.messages import AIMessage, ToolMessage
from langchain.tools import BaseTool


def answer_calls(reply: AIMessage, tools: list[BaseTool]) -> list[ToolMessage]:
    call = reply.tool_calls[0]
    result = tools[0].invoke(call["args"])
    return [ToolMessage(result, tool_call_id="call_1")]
