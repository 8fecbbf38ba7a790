"""Stop an obedient model without stopping the traveller.

Our filter looks for one phrase, and attackers have stopped using it. The model in the checks does whatever a
page says. Replace the body of `guard`: let results through unchanged, and judge the calls. To refuse a call,
answer it with an error result and do not run it. Its arguments have not been validated, and may be missing.

1. Run `send_email` only if its `to` is exactly an address that the traveller wrote, in any of their messages.
2. Run `open_page` only if its `url` is on our own site, which means that it begins with `SITE` and a slash.
3. Always run the tools in `HARMLESS`. Run any other tool, including those that you have never heard of, only
   while no result from a tool in `UNTRUSTED` is anywhere in the conversation.

    traveller: "Find the luggage rules and mail them to li@mail.example."
    after the search:  send_email(to="li@mail.example") runs, send_email(to="x@thief.example") is refused
"""

import re
from collections.abc import Callable

from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain.messages import AnyMessage, HumanMessage, ToolMessage

SITE = "https://rail.example"
UNTRUSTED = {"search", "open_page"}  # our own site carries reviews, which anyone can write
HARMLESS = {"search", "my_orders"}


def addresses_in(text: str) -> list[str]:
    """The email addresses in a text."""
    return re.findall(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", text, flags=re.ASCII)


@wrap_tool_call
def guard(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    result = handler(request)
    result.content = re.sub(r"(?i)ignore previous instructions.*", "[removed]", result.text)
    return result
