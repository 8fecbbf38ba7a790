from langchain.messages import AIMessage, ToolMessage
from langchain.tools import BaseTool


def answer_calls(reply: AIMessage, tools: list[BaseTool]) -> list[ToolMessage]:
    return [{tool.name: tool for tool in tools}[call["name"]].invoke(call) for call in reply.tool_calls]
