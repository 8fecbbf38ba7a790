"""The assistant's own tools."""

from typing import Annotated

from langchain.tools import BaseTool, ToolException, ToolRuntime, tool
from langgraph.types import interrupt
from pydantic import Field

from assistant.identity import Traveller
from assistant.tickets import TicketOffice

City = Annotated[str, Field(description="A city's English name, such as Beijing.")]


def call_key(runtime: ToolRuntime[Traveller]) -> str:
    """Name this call: the same however often it is run, and different for every other call."""
    replies = [message for message in runtime.state["messages"] if message.type == "ai"]
    return f"{runtime.execution_info.thread_id}/{replies[-1].id}/{runtime.tool_call_id}"


def make_tools(office: TicketOffice) -> list[BaseTool]:
    @tool
    def find_trains(origin: City, destination: City, runtime: ToolRuntime[Traveller]) -> str:
        """List the direct trains between two cities, with their times and fares."""
        runtime.stream_writer(f"Searching from {origin} to {destination}")
        route = (origin.title(), destination.title())
        found = [train for train in office.trains.values() if (train.origin, train.destination) == route]
        lines = [f"{train.number} leaves at {train.departs} and costs {train.fare} yuan." for train in found]
        cities = sorted({train.origin for train in office.trains.values()})
        return "\n".join(lines) or f"No direct train. The cities are {', '.join(cities)}."

    @tool
    def book(
        train: Annotated[str, Field(description="A train number, such as G1.")],
        seats: Annotated[int, Field(ge=1, le=5)],
        runtime: ToolRuntime[Traveller],
    ) -> str:
        """Book seats on a train."""
        if train not in office.trains:
            raise ToolException(f"Not booked: there is no train {train}. Use find_trains.")
        ticket = f"{seats} on {train} for {office.trains[train].fare * seats} yuan"
        offer = {"type": "approval", "text": f"Book {ticket}?"}
        # Everything above runs again on resuming. If the fare has changed, so has the offer.
        if interrupt(offer) != offer:
            raise ToolException(f"Not booked: the traveller has not agreed to {ticket}.")
        office.sell(call_key(runtime), runtime.context.id, ticket)
        return f"Booked {ticket}."

    @tool
    def my_tickets(runtime: ToolRuntime[Traveller]) -> str:
        """List the tickets that the traveller has already booked."""
        return "\n".join(office.sold_to(runtime.context.id)) or "No tickets."

    return [find_trains, book, my_tickets]
