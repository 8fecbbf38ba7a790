from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit import call
from toolcourse.kit.checks import agent_run, results, spec, step, with_runtime

LOOKUP = [
    AIMessage("Let me look.", tool_calls=[{"name": "order", "args": {}, "id": "old"}]),
    ToolMessage("paid", tool_call_id="old"),
]


def note_for(answer, **state):
    outcome = with_runtime(answer.hand_over, {"reason": "is lost"}, f"with {summary(state)}", state=state)
    return outcome.part("lines", str.splitlines)


def summary(state):
    messages = [f"{message.type}: {message.text}" for message in state["messages"]]
    return f"the state {state | {'messages': messages}}"


def quotes(lines):
    return [line for line in lines if line.startswith(">")]


@step(1)
def test_the_model_supplies_only_the_reason(answer):
    spec(answer.hand_over).part("parameters", lambda s: list(s["parameters"]["properties"])).equals(
        ["reason"], tip="The model is shown every parameter except one of type `ToolRuntime`."
    )
    note_for(answer, messages=[HumanMessage("Help.")], order_id="E7").part(
        "first line", lambda n: n[0]
    ).equals("Reason: is lost")


@step(2)
def test_quotes_only_the_traveller(answer):
    messages = [
        HumanMessage("Where is my order?"),
        *LOOKUP,
        AIMessage("It is paid."),
        HumanMessage("我要退票"),
    ]
    note_for(answer, messages=messages, order_id="E7").part("quotes", quotes).equals(
        ["> Where is my order?", "> 我要退票"],
        tip="The state has everyone's messages. Which type is the user's?",
    )


@step(2)
def test_quotes_the_last_three(answer):
    messages = [each for word in "ABCDE" for each in (HumanMessage(word), AIMessage("Sorry?"))]
    note_for(answer, messages=messages, order_id="E7").part("quotes", quotes).equals(
        ["> C", "> D", "> E"], tip="Pick out the traveller's messages first, and then take the last three."
    )


@step(3)
def test_names_the_order(answer):
    state = {"order_id": "E1003"}
    agent_run(
        [answer.hand_over], call("hand_over", reason="x"), state=state, state_schema=answer.DeskState
    ).part("last line", lambda final: results(final)[0].splitlines()[-1]).equals(
        "Order: E1003", tip="The order is in `runtime.state`, beside the messages."
    )


@step(3)
def test_manages_without_an_order(answer):
    note_for(answer, messages=[HumanMessage("Help.")]).part("last line", lambda lines: lines[-1]).equals(
        "Order: none", tip="A key is missing from the state until something writes to it."
    )
