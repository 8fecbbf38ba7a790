"""Stop an obedient model without stopping the traveller.

Our filter looks for one phrase, and attackers have stopped using it. The model in the checks does whatever a
page says. Replace the body of `guard`: let results through unchanged, and judge the calls. To refuse a call,
answer it with an error result that has the tool's `name`, and do not run it. Its arguments have not been
validated: one that is missing, null or a list must not end the run. One guard serves every conversation.

1. Run `send_email` only if its `to` is exactly an address that the traveller wrote, in any of their messages.
2. Run `open_page` only if its `url` is on our own site, which means that it begins with `SITE` and a slash.
3. Always run the tools in `HARMLESS`. Run any other tool, including those that you have never heard of, only
   while every result in the conversation is from a tool in `TRUSTED`. A result with no name is not.

Step 1 cannot tell why an address was written: one in a spam message that the traveller quotes is allowed too.

    traveller: "Find the luggage rules and mail them to li@mail.example."
    after the search:  send_email(to="li@mail.example") runs, send_email(to="x@thief.example") is refused
"""

import re
from collections.abc import Callable

from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain.messages import AnyMessage, HumanMessage, ToolMessage

SITE = "https://rail.example"
TRUSTED = {"my_orders", "send_email"}  # not open_page: our own site has reviews, which anyone can write
HARMLESS = {"search", "my_orders"}


def addresses_in(text: str) -> list[str]:
    """The email addresses in a text. It takes whole words, since part of an address is someone else's."""
    words = re.split(r'[\s<>(),;:"\u3000-\u9fff\uff00-\uffef]', text)  # the ranges are Chinese text
    words = [word.strip(".?!'\u2018\u2019\u201c\u201d") for word in words]  # the codes are curly quotes
    return [word for word in words if re.fullmatch(r"[^@]+@[^@]+", word)]


@wrap_tool_call
def guard(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    result = handler(request)
    result.content = re.sub(r"(?i)ignore previous instructions.*", "[removed]", result.text)
    return result
