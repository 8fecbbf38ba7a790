"""Answer a question with a server's tools, and keep the data.

The ticket app shows the assistant's answer, and draws a table from the data behind it. Repair `ask`.

1. Offer the model `local_tools` and all of the server's tools, and return its final words as `text`. Leave
   the list `local_tools` as it was.
2. Connect to the server once for the whole question, and disconnect before you return.
3. `data` is the structured content of each of the server's results, in order. Failed calls have none, and
   the results of local tools are left out.

    await ask(model, server, [fare], "Three tickets on G7502?")
    ->  Reply(text="219 yuan.", data=[{"result": 219.0}])
"""

from typing import Any, NamedTuple

from fastmcp import FastMCP
from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.mcp import MCPAdapter
from langchain.messages import ToolMessage
from langchain.tools import BaseTool


class Reply(NamedTuple):
    text: str
    data: list[dict[str, Any]]


async def ask(model: BaseChatModel, server: FastMCP, local_tools: list[BaseTool], question: str) -> Reply:
    # --- answer
    async with MCPAdapter(server) as adapter:
        server_tools = await adapter.list_tools()
        agent = create_agent(model, [*local_tools, *server_tools])
        result = await agent.ainvoke({"messages": [("user", question)]})
    names = {each.name for each in server_tools}
    data = [
        message.artifact["structured_content"]
        for message in result["messages"]
        if isinstance(message, ToolMessage) and message.name in names and message.artifact
    ]
    return Reply(result["messages"][-1].text, data)
    # --- stub
    # tools = await MCPAdapter(server).list_tools()
    # result = create_agent(model, tools).invoke({"messages": [("user", question)]})
    # return Reply(result["messages"][-1].text, [])
    # --- end
