"""A sample MCP server that wants to know who is calling. In real life it is another team's program."""

from typing import Literal

from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.auth.providers.jwt import JWTVerifier
from fastmcp.server.dependencies import get_access_token
from mcp.types import ElicitRequest, ElicitRequestFormParams, InputRequiredResult

from assistant.identity import ALGORITHM, STATIONS

Station = Literal["Beijing", "Hangzhou", "Shanghai"]
FREE_LOCKERS = {"north hall": 4, "south hall": 0}
SIZES = ["small", "large"]
FORM = {"type": "object", "properties": {"size": {"type": "string", "enum": SIZES}}, "required": ["size"]}


def make_station_server(secret: str) -> FastMCP:
    verifier = JWTVerifier(public_key=secret, algorithm=ALGORITHM, audience=STATIONS)
    server = FastMCP("stations", auth=verifier, mask_error_details=True)

    @server.tool
    async def count_lockers(station: Station, ctx: Context) -> str:
        """Count the free luggage lockers at a station."""
        for position, hall in enumerate(FREE_LOCKERS, start=1):
            await ctx.report_progress(position, len(FREE_LOCKERS), f"Checking the {hall}")
        return f"{station} has {sum(FREE_LOCKERS.values())} free lockers."

    @server.tool
    def hold_locker(station: Station, ctx: Context) -> str | InputRequiredResult:
        """Hold a luggage locker at a station for the traveller."""
        if not ctx.input_responses:
            question = ElicitRequestFormParams(message="Which size of locker?", requested_schema=FORM)
            return InputRequiredResult(input_requests={"locker": ElicitRequest(params=question)})
        answer = ctx.input_responses["locker"]
        size = (answer.content or {}).get("size")
        if answer.action != "accept" or size not in SIZES:
            raise ToolError("No locker is held: the traveller chose no size.")
        return f"A {size} locker at {station} is held for {get_access_token().claims['sub']}."

    return server
