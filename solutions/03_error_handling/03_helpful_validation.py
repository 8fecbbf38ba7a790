"""Tell the model what is wrong with its arguments.

A group booking can be wrong in a dozen places, and all that `book_group` says is "Tool input validation
error". The agent's own message would repeat every passenger's details, so write a better one.

1. `explain` returns a line for each problem, in order, as `path: message`. The path is the problem's `loc`
   joined with dots, and the message is its `msg`. A rule about the whole call has an empty `loc`: give it
   the path `arguments`.
2. Show only the first three problems. If there are more, add a last line such as `and 2 more`.
3. Make that text the error result that the model gets from `book_group`.

    book_group.invoke({"origin": "Suzhou", "passengers": [{"name": "王芳", "age": -1}]})
    ->  destination: Field required
        passengers.0.age: Input should be greater than or equal to 0
"""

from typing import Self

from langchain.tools import tool
from pydantic import BaseModel, Field, ValidationError, model_validator


class Passenger(BaseModel):
    name: str
    age: int = Field(ge=0)


class Group(BaseModel):
    origin: str
    destination: str
    passengers: list[Passenger] = Field(min_length=1)

    @model_validator(mode="after")
    def goes_somewhere(self) -> Self:
        if self.origin == self.destination:
            raise ValueError("origin and destination must differ")
        return self


@tool(args_schema=Group)
def book_group(origin: str, destination: str, passengers: list[Passenger]) -> str:
    """Book seats for a group that travels together."""
    return f"Booked {len(passengers)} from {origin} to {destination}."


def explain(error: ValidationError) -> str:
    # --- answer
    problems = error.errors()
    lines = []
    for problem in problems[:3]:
        path = ".".join(str(part) for part in problem["loc"]) or "arguments"
        lines.append(f"{path}: {problem['msg']}")
    if len(problems) > 3:
        lines.append(f"and {len(problems) - 3} more")
    return "\n".join(lines)
    # --- stub
    # raise NotImplementedError
    # --- end


# --- answer
book_group.handle_validation_error = explain
# --- stub
# book_group.handle_validation_error = True
# --- end
