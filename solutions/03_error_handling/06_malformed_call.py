"""Show the model its broken call, and know when to give up.

A small model often sends arguments that are not JSON, and the traveller gets an empty answer. The agent's own
complaint does not say what the model wrote. Finish `repair`, which runs after each of the model's replies.
One agent serves many conversations at once, and is run with `invoke`.

1. Answer each broken call with an error result that has the word "JSON" and the text that the model sent as
   its arguments, and let the model try again.
2. If the same reply has good calls as well, they still run. The broken ones get the same answer.
3. On the third reply since the traveller's last message that has only broken calls, answer them as usual and
   then end the run with `AIMessage(GIVE_UP)`.

    the model sends  fare {train: G2}
    and then reads   "These arguments are not JSON: {train: G2}"
"""

from langchain.agents.middleware import AgentState, after_model
from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langgraph.runtime import Runtime

GIVE_UP = "Sorry, I could not look that up. Please try asking another way."


# --- answer
def broken_replies(messages: list[AnyMessage]) -> int:
    """Count the replies with only broken calls since the traveller last spoke."""
    count = 0
    for message in reversed(messages):
        if isinstance(message, HumanMessage):
            break
        if isinstance(message, AIMessage) and message.invalid_tool_calls and not message.tool_calls:
            count += 1
    return count


# --- end
@after_model(can_jump_to=["model", "end"])
def repair(state: AgentState, runtime: Runtime) -> dict | None:
    reply = next(message for message in reversed(state["messages"]) if isinstance(message, AIMessage))
    # --- answer
    errors = [
        ToolMessage(f"These arguments are not JSON: {bad['args']}", tool_call_id=bad["id"], status="error")
        for bad in reply.invalid_tool_calls
    ]
    if reply.tool_calls or not errors:
        return {"messages": errors}
    if broken_replies(state["messages"]) < 3:
        return {"messages": errors, "jump_to": "model"}
    return {"messages": [*errors, AIMessage(GIVE_UP)], "jump_to": "end"}
    # --- stub
    # return None
    # --- end
