from langchain.messages import AIMessage, ToolMessage
from langchain.tools import BaseTool


def answer_calls(reply: AIMessage, tools: list[BaseTool]) -> list[ToolMessage]:
    def answer(call: dict) -> ToolMessage:
        for tool in tools:
            if tool.name == call["name"]:
                return tool.invoke(call)
        return ToolMessage(f"Try {[tool.name for tool in tools]}.", tool_call_id=call["id"], status="error")

    return [answer(call) for call in reply.tool_calls]
