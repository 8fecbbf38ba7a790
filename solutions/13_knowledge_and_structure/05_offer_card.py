"""Put only real offers on the card.

Our app draws a card with a Book button from what `get_card` returns. Finish it, and `Offer`. The model has no
structured output of its own, so use `ToolStrategy`. Keep the names of the two classes and of their fields.

1. Run an agent that has `find_trains` on the question, and return its final `Offer`, or its `NoOffer`.
2. An offer goes back to the model to be corrected if its train is not in `TRAINS`, has no seats left, or has
   another fare. For a wrong fare, tell the model the right one.
3. Each call of `get_card` makes at most four requests to the model. With no valid answer by then, return
   `None`.

    get_card(model, "Suzhou to Shanghai, please.")  ->  Offer(train="G7214", fare=40)
"""

from typing import Self

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain.chat_models import BaseChatModel
from langchain.tools import tool
from pydantic import BaseModel, Field, model_validator

from toolcourse.kit import rail

TRAINS = {train["number"]: train for train in rail.TRAINS}  # each has a "fare", and the "seats" that are left


@tool
def find_trains(origin: str, destination: str) -> str:
    """List the direct trains between two cities, with their times and fares."""
    return (
        "\n".join(map(rail.describe, rail.trains_between(origin, destination))) or "There is no direct train."
    )


class NoOffer(BaseModel):
    """The final answer when no train fits."""

    reason: str = Field(description="One sentence for the traveller")


class Offer(BaseModel):
    """The final answer when a train fits."""

    train: str = Field(description="The train's number")
    fare: int = Field(description="In yuan")

    # --- answer
    @model_validator(mode="after")
    def can_be_booked(self) -> Self:
        if self.train not in TRAINS:
            raise ValueError(f"There is no train {self.train}. Use a number from find_trains.")
        listed = TRAINS[self.train]
        if listed["seats"] == 0:
            raise ValueError(f"{self.train} is sold out. Offer another train, or answer with NoOffer.")
        if self.fare != listed["fare"]:
            raise ValueError(f"The fare on {self.train} is {listed['fare']} yuan.")
        return self

    # --- end


def get_card(model: BaseChatModel, question: str) -> Offer | NoOffer | None:
    # --- answer
    agent = create_agent(
        model,
        [find_trains],
        response_format=ToolStrategy(Offer | NoOffer),
        middleware=[ModelCallLimitMiddleware(run_limit=4)],
    )
    return agent.invoke({"messages": [("user", question)]}).get("structured_response")
    # --- stub
    # agent = create_agent(model, [find_trains])
    # return agent.invoke({"messages": [("user", question)]})["messages"][-1].text
    # --- end
