import asyncio

from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, invoke, question, results, run, spec, step
from toolcourse.kit.script import ScriptError


@tool
def list_stops(train: str) -> str:
    """List a train's stops."""
    if train != "G1":
        raise ToolException(f"There is no train {train}.")
    return "Error-free service: Beijing, Shanghai"  # only the status tells a success from a failure


list_stops.handle_tool_error = True
book_seat = list_stops.model_copy(update={"name": "book_seat"})

WORKS, FAILS = call("list_stops", train="G1"), call("list_stops", train="G0")
THREAD = {"configurable": {"thread_id": "one"}}
EARLIER_TURN = [
    HumanMessage("Where does the G2 stop?"),
    AIMessage("", tool_calls=[{"name": "list_stops", "args": {"train": "G2"}, "id": "earlier"}]),
    ToolMessage("Shanghai, Beijing", tool_call_id="earlier"),
    AIMessage("At Shanghai and Beijing."),
]


def send(agent, given, config=None):
    """Run an agent, and await it if the middleware or a tool has only an async form."""
    try:
        return agent.invoke(given, config)
    except NotImplementedError as error:
        if "sync" not in str(error):
            raise
    return asyncio.run(agent.ainvoke(given, config))


def choices(model):
    """Each request's tool_choice, in the words of the lesson."""
    words = {"required": "any", "None": "auto"}
    return [words.get(str(seen.tool_choice), seen.tool_choice) for seen in model.requests]


@step(1)
def test_says_what_it_can_do(answer):
    both = run(answer.decline_tool, [list_stops, book_seat])
    one = run(answer.decline_tool, [book_seat])
    tip = "Each tool names the tools that it was made for, in their order."
    invoke(both.value, request="Flights").after(both, one).equals(
        "I can't help with Flights. I can use: list_stops, book_seat.", tip=tip
    )
    invoke(one.value, request="订酒店").after(one).equals(
        "I can't help with 订酒店. I can use: book_seat.", tip=tip
    )

    told = spec(one.value)
    told.part("name", lambda got: got["name"]).equals("no_suitable_tool")
    told.part("arguments", lambda got: list(got["parameters"]["properties"])).equals(["request"])
    one.part("return_direct", lambda got: got.return_direct).equals(
        True, tip="Otherwise the model gets another turn, in which it may answer from memory after all."
    )


@step(2)
def test_forces_until_a_call_succeeds(answer):
    def converse():
        script = {
            "And the G1?": [FAILS, together(FAILS, WORKS, FAILS), FAILS, say("Done.")],
            "Stops?": [WORKS, say("Done.")],
        }
        model = ScriptedModel(script)
        agent = create_agent(model, [list_stops], middleware=[answer.until_a_result])
        send(agent, {"messages": [*EARLIER_TURN, HumanMessage("And the G1?")]})
        send(agent, question("Stops?"))
        return choices(model)

    called = (
        "a second turn, in which a call fails, then one of three succeeds, then another fails; "
        "then a new conversation, in which a call succeeds"
    )
    tip = "A call has succeeded in this turn, and the model is still not free to answer."
    outcome = attempt(called, converse).if_raised(ScriptError, tip, saying="tool_choice='required'")
    outcome.part("tool_choice in each request of the second turn", lambda got: got[:-2]).equals(
        ["any", "any", "auto", "auto"],
        tip="Look at the status of every result since the latest HumanMessage, and at none before it.",
    )
    outcome.part("tool_choice in the new conversation", lambda got: got[-2:]).equals(
        ["any", "auto"], tip="One agent serves many conversations, so decide from `request.messages` alone."
    )


@step(3)
def test_puts_the_parts_together(answer):
    def converse():
        tools = [list_stops, book_seat]
        model = ScriptedModel([call("no_suitable_tool", request="taxis"), say("Try a taxi rank.")])
        final = send(answer.build_agent(model, tools), question("Call me a taxi."), THREAD)
        first = model.requests[0]
        return {
            "tools offered": sorted(first.tool_names),
            "your list afterwards": [each.name for each in tools],
            "first tool_choice": choices(model)[0],
            "system prompt": " ".join(each.text for each in first.messages if each.type == "system"),
            "tool result": results(final)[0],
        }

    outcome = attempt("build_agent(model, [list_stops, book_seat]) with a model that declines", converse)

    def the(key):
        return outcome.part(key, lambda got: got[key])

    the("tools offered").equals(["book_seat", "list_stops", "no_suitable_tool"])
    the("your list afterwards").equals(
        ["list_stops", "book_seat"], "The list is the caller's. Make a new one."
    )
    the("first tool_choice").equals("any", tip="`until_a_result` should force this request.")
    the("system prompt").contains("no_suitable_tool", tip="The system prompt should say when to decline.")
    the("tool result").contains("use: list_stops, book_seat.")


@step(3)
def test_each_run_stops_when_every_call_fails(answer):
    def converse():
        model = ScriptedModel(
            [together(FAILS, FAILS), *[FAILS] * 4, call("no_suitable_tool", request="stops")]
        )
        agent = answer.build_agent(model, [list_stops])
        agent.checkpointer = InMemorySaver()  # so that the second run is on the first one's thread
        send(agent, question("Where does it stop?"), THREAD)
        in_first_run = len(model.requests)
        send(agent, question("Try again."), THREAD)
        return in_first_run, len(model.requests) - in_first_run

    outcome = attempt(
        "build_agent(model, [list_stops]), run twice with a model whose calls keep failing", converse
    )
    outcome.part("requests to the model in the first run", lambda got: got[0]).equals(
        4, tip="A model that must call can never stop by itself. The limit is on requests to the model."
    )
    outcome.part("requests in the second run", lambda got: got[1]).equals(
        4, tip="Each run has a limit of its own."
    )
