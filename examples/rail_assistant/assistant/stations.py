"""Our side of the stations' MCP server. Every call is made in the name of the traveller who is asking."""

from collections.abc import Callable
from dataclasses import dataclass

from fastmcp import Client
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest, wrap_tool_call
from langchain.mcp import MCPAdapter
from langchain.messages import ToolMessage
from langchain.tools import BaseTool, ToolException, ToolRuntime, tool

from assistant.identity import STATIONS, Traveller, make_token
from assistant.tools import City

ADAPTED = {"hold_locker"}  # the server's tools that the agent gets as they are
NOBODY = Traveller("")  # lists the tools at start-up, and calls none


@dataclass(frozen=True)
class Stations:
    url: str
    secret: str

    def client_for(self, traveller: Traveller) -> Client:
        return Client(self.url, auth=make_token(traveller, STATIONS, self.secret, seconds=60), timeout=30)

    async def adapted_tools(self, traveller: Traveller) -> dict[str, BaseTool]:
        offered = await MCPAdapter(self.client_for(traveller)).list_tools()
        return {each.name: each for each in offered if each.name in ADAPTED}

    async def tools(self) -> list[BaseTool]:
        # The adapter does not pass on a server's progress, so this tool makes its own call.
        @tool
        async def count_lockers(station: City, runtime: ToolRuntime[Traveller]) -> str:
            """Count the free luggage lockers at a station."""

            async def report(done: float, total: float | None, message: str | None) -> None:
                runtime.stream_writer(message or "Working")

            async with self.client_for(runtime.context) as client:
                result = await client.call_tool(
                    "count_lockers", {"station": station}, progress_handler=report, raise_on_error=False
                )
            if result.is_error:
                raise ToolException(result.content[0].text)
            return result.data

        return [count_lockers, *(await self.adapted_tools(NOBODY)).values()]

    def middleware(self) -> AgentMiddleware:
        @wrap_tool_call
        async def as_the_traveller(request: ToolCallRequest, handler: Callable) -> ToolMessage:
            name = request.tool_call["name"]
            if name not in ADAPTED:
                return await handler(request)
            theirs = await self.adapted_tools(request.runtime.context)
            return await handler(request.override(tool=theirs[name]))

        return as_the_traveller
