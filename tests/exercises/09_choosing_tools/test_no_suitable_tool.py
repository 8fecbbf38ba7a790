from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, invoke, question, run, step


@tool
def list_stops(train: str) -> str:
    """List a train's stops."""
    return "Beijing, Shanghai"


@tool
def book_seat(train: str) -> str:
    """Book a seat."""
    return "Booked."


WORKS, FAILS = call("list_stops", train="G1"), call("list_stops")
EARLIER_TURN = [
    HumanMessage("Where does the G2 stop?"),
    AIMessage("", tool_calls=[{"name": "list_stops", "args": {"train": "G2"}, "id": "earlier"}]),
    ToolMessage("Shanghai, Beijing", tool_call_id="earlier"),
    AIMessage("At Shanghai and Beijing."),
]


def forced(model):
    return [seen.tool_choice == "required" for seen in model.requests]


@step(1)
def test_says_what_it_can_do(answer):
    for tools, request, names in [
        ([list_stops, book_seat], "flights", "list_stops, book_seat"),
        ([book_seat], "订酒店", "book_seat"),
    ]:
        invoke(run(answer.decline_tool, tools).value, request=request).equals(
            f"I can't help with {request}. I can use: {names}.", tip="Take the names from `tools`."
        )


@step(1)
def test_is_named_and_ends_the_run(answer):
    made = run(answer.decline_tool, [list_stops])
    made.part("name", lambda got: got.name).equals("no_suitable_tool")
    made.part("return_direct", lambda got: got.return_direct).equals(
        True, tip="Otherwise the model gets another turn, in which it may answer from memory after all."
    )


@step(2)
def test_forces_until_a_call_succeeds(answer):
    model = ScriptedModel([FAILS, together(WORKS, FAILS), FAILS, say("Done.")])
    agent = create_agent(model, [list_stops], middleware=[answer.until_a_result])
    outcome = attempt(
        "a second turn, in which a call fails, then one of two succeeds, then another fails",
        lambda: agent.invoke({"messages": [*EARLIER_TURN, HumanMessage("And the G1?")]}),
    )
    tip = "Look at every result since the latest HumanMessage, and at none before it."
    outcome.satisfies(lambda _: True, "a model that is free to answer once a call has succeeded", tip)
    outcome.part("which requests forced a call", lambda _: forced(model)).equals(
        [True, True, False, False], tip=tip
    )


@step(3)
def test_puts_the_parts_together(answer):
    tools = [list_stops, book_seat]
    model = ScriptedModel([call("no_suitable_tool", request="taxis"), say("Try a taxi rank.")])
    outcome = attempt(
        "build_agent(model, [list_stops, book_seat]) with a model that declines",
        lambda: answer.build_agent(model, tools).invoke(question("Call me a taxi.")),
    )
    outcome.part("tools offered", lambda _: sorted(model.requests[0].tool_names)).equals(
        ["book_seat", "list_stops", "no_suitable_tool"], tip="Offer it beside the other tools."
    )
    outcome.part("your list afterwards", lambda _: [each.name for each in tools]).equals(
        ["list_stops", "book_seat"], tip="The list is the caller's. Make a new one."
    )
    outcome.part("first request forced", lambda _: forced(model)[0]).equals(True, tip="Add the middleware.")
    outcome.part("first message sent", lambda _: model.requests[0].messages[0]).contains(
        "no_suitable_tool", tip="The system prompt should say when to decline."
    )
    outcome.part("tool result", lambda result: result["messages"][2]).contains("list_stops, book_seat.")


@step(3)
def test_stops_when_every_call_fails(answer):
    model = ScriptedModel([*[FAILS] * 5, call("no_suitable_tool", request="stops")])
    attempt(
        "build_agent(model, [list_stops]) with a model whose calls keep failing",
        lambda: answer.build_agent(model, [list_stops]).invoke(question("Where does it stop?")),
    ).part("requests to the model", lambda _: len(model.requests)).equals(
        4, tip="A model that must call can never stop by itself. Which middleware ended the lesson's loop?"
    )
