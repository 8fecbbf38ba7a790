"""Write an agent loop that knows when to stop.

The lesson's loop answered one question and gave up in silence. This one has to serve a whole conversation.

1. Offer the tools, and loop from `history` until the model replies with no calls. Return only the messages
   that were added, and leave `history` as it was.
2. Ask the model at most `max_turns` times. If its last reply still has calls, to any tool, raise
   `OutOfTurns` without running them.
3. Stop after running a reply's calls if every one of them is to a `return_direct` tool.

    run_agent(model, [fare], [HumanMessage("Fare on G1?")])  ->  [AIMessage, ToolMessage, AIMessage]
"""

from langchain.chat_models import BaseChatModel
from langchain.messages import AnyMessage
from langchain.tools import BaseTool


class OutOfTurns(Exception):
    """The model was still asking for tools when its turns ran out."""


def run_agent(
    model: BaseChatModel, tools: list[BaseTool], history: list[AnyMessage], max_turns: int = 5
) -> list[AnyMessage]:
    # --- answer
    by_name = {each.name: each for each in tools}
    model_with_tools = model.bind_tools(tools)
    added = []
    for turn in range(1, max_turns + 1):
        reply = model_with_tools.invoke([*history, *added])
        added.append(reply)
        if not reply.tool_calls:
            return added
        if turn == max_turns:
            break
        added += [by_name[call["name"]].invoke(call) for call in reply.tool_calls]
        if all(by_name[call["name"]].return_direct for call in reply.tool_calls):
            return added
    raise OutOfTurns
    # --- stub
    # raise NotImplementedError
    # --- end
