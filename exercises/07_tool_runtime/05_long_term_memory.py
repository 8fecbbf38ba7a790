"""Remember a traveller's usual journeys.

Regulars want to say "book my commute" in any conversation. Keep their journeys in the agent's store.

1. `save_journey` saves one under its label, in place of any with that label. `list_journeys` gives one line
   for each, sorted by label, or "No saved journeys." A traveller sees only their own. Assume that nobody
   saves more than 50; you need not enforce that.
2. `forget_journey` removes one and returns "Forgot commute.", or "No journey called commute." if this
   traveller has none with exactly that label.
3. Some travellers sign in with an e-mail address as their id. Make the tools work for them too, and never
   let two different ids share journeys. With the same store, each finds theirs after the program restarts.

    save_journey(label="commute", origin="Suzhou", destination="Shanghai")
    list_journeys()  ->  "commute: Suzhou to Shanghai"
"""

from dataclasses import dataclass

from langchain.tools import ToolException, ToolRuntime, tool


@dataclass(frozen=True)
class Traveller:
    id: str


def namespace(traveller: Traveller) -> tuple[str, ...]:
    """Where this traveller's journeys are kept."""
    raise NotImplementedError


@tool
def save_journey(label: str, origin: str, destination: str, runtime: ToolRuntime[Traveller]) -> str:
    """Save a journey that the traveller often makes, under a label such as "commute"."""
    return f"Saved {label}."


@tool
def list_journeys(runtime: ToolRuntime[Traveller]) -> str:
    """List the traveller's saved journeys."""
    raise NotImplementedError


@tool
def forget_journey(label: str, runtime: ToolRuntime[Traveller]) -> str:
    """Forget one of the traveller's saved journeys."""
    raise NotImplementedError


forget_journey.handle_tool_error = True
