import asyncio
from contextlib import suppress

from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool

from toolcourse.kit import ScriptedModel, call, rogue_call, say
from toolcourse.kit.checks import attempt, step

NAMES = ["find_hotels", "get_fare", "get_fare_rules", "get_delay", "book_taxi", "get_help"]
NO_ARGUMENTS = {"type": "object", "properties": {}}
TOOLS = [
    StructuredTool(name=name, description="A tool.", args_schema=NO_ARGUMENTS, func=lambda: "Found.")
    for name in NAMES
]
LATE = "G1 晚点吗？多少钱？"
INDEX = {
    "Hotels?": ["find_hotels"],
    "Rules?": ["get_fare_rules"],
    LATE: ["get_delay", "retired_tool", "get_fare", "get_help"],
}


class ServiceDown(Exception):
    """A search index or a provider has errors of its own, which are none of Python's built-in kinds."""


def search(text):
    if text == "Break.":
        raise ServiceDown("the index did not answer")
    return list(INDEX.get(text, [])) if isinstance(text, str) else []


def outage(seen):
    raise ServiceDown("the provider did not answer")


def script(seen):
    """Answers at once, except for the questions that call for something else."""
    if seen.results:
        return say("Done.")
    return {LATE: call("get_fare"), "Taxi!": rogue_call("book_taxi")}.get(seen.question, say("Yes."))


def turn(text, *replies):
    """A finished turn. Each reply is the names of the tools that it called."""
    messages = [HumanMessage(text)]
    for called in replies:
        messages.append(AIMessage("", tool_calls=[{"name": name, "args": {}, "id": name} for name in called]))
        for name in called:
            status = "error" if name in ("retired_tool", "get_delay") else "success"
            messages.append(ToolMessage("Done.", tool_call_id=name, name=name, status=status))
    return [*messages, AIMessage("Here you are.")]


def send(agent, given, config=None):
    """Run an agent, and await it if the middleware or a tool has only an async form."""
    try:
        return agent.invoke(given, config)
    except NotImplementedError as error:
        if "sync" not in str(error):
            raise
    return asyncio.run(agent.ainvoke(given, config))


def asking(answer, always=("get_help",)):
    """A way to give one agent several conversations. Each result is the names that each request offered."""

    model, earlier = ScriptedModel(script), []

    def build():
        return create_agent(model, TOOLS, middleware=[answer.load_per_request(search, list(always))])

    called = f"an agent with {NAMES} and always={list(always)}"
    agent = attempt(called, build).value

    def ask(story, *messages):
        earlier.append(story)
        stories = "; then, in a new conversation, ".join(earlier)
        before = len(model.requests)
        outcome = attempt(f"{called}, when {stories}", lambda: send(agent, {"messages": list(messages)}))
        return outcome.part(
            "tools in each request", lambda _: [seen.tool_names for seen in model.requests[before:]]
        )

    return ask


@step(1)
def test_offers_what_was_found(answer):
    ask = asking(answer)
    history = [HumanMessage("Hotels?"), AIMessage("Where?"), HumanMessage(LATE)]
    ask(f"the latest message finds {INDEX[LATE]}, and the model calls get_fare", *history).equals(
        [["get_fare", "get_delay", "get_help"]] * 2,
        tip="Keep the agent's order. After a call, the last message is not the traveller's.",
    )
    ask("the first question finds get_fare_rules", HumanMessage("Rules?")).equals(
        [["get_fare_rules", "get_help"]], tip="Only whole names count, and none from another conversation."
    )
    blocks = [{"type": "text", "text": "Hotels?"}]
    ask("a question in content blocks finds find_hotels", HumanMessage(blocks)).equals(
        [["find_hotels", "get_help"]], tip="Search for the message's `text`. Its `content` is a list here."
    )


@step(1)
def test_offers_nothing_when_nothing_is_found(answer):
    asking(answer, always=())("the search finds nothing", HumanMessage("Thanks.")).equals(
        [[]], tip="A search that finds nothing has not failed."
    )


@step(2)
def test_keeps_the_last_turns_tools(answer):
    ask = asking(answer)
    history = [*turn("One.", ["get_fare"]), *turn("Two.", ["retired_tool", "book_taxi"], ["get_delay"])]
    story = (
        "turn 1 called get_fare, turn 2 called retired_tool with book_taxi and then get_delay, which failed, "
        "and turn 3 finds find_hotels"
    )
    ask(story, *history, HumanMessage("Hotels?")).equals(
        [["find_hotels", "get_delay", "book_taxi", "get_help"]],
        tip="Collect every call from the last HumanMessage but one onwards.",
    )
    history = [*turn("One.", ["get_fare"]), *turn("Two."), HumanMessage("Taxi!")]
    story = "turn 1 called get_fare, turn 2 called nothing, and turn 3 finds nothing but calls book_taxi"
    ask(story, *history).equals(
        [["get_help"], ["book_taxi", "get_help"]],
        tip="The calls that count are this conversation's, in the last turn and in this one so far.",
    )


@step(3)
def test_survives_a_broken_search(answer):
    ask = asking(answer)
    tip = "A dearer request is better than no answer. Pass the request on as it came."
    broken = ask("the search raises", HumanMessage("Break."))
    broken.if_raised(ServiceDown, "A search can raise any kind of exception.").equals([NAMES], tip=tip)
    ask("the search works again and finds find_hotels", HumanMessage("Hotels?")).equals(
        [["find_hotels", "get_help"]], tip="The fallback is for the request whose search failed."
    )


@step(3)
def test_a_failed_model_is_not_a_failed_search(answer):
    def converse():
        model = ScriptedModel(outage)
        agent = create_agent(model, TOOLS, middleware=[answer.load_per_request(search, ["get_help"])])
        with suppress(ServiceDown):
            send(agent, {"messages": [HumanMessage("Hotels?")]})
        return [seen.tool_names for seen in model.requests]

    outcome = attempt("an agent whose search finds find_hotels, and whose model raises", converse)
    outcome.part("tools in each request", list).satisfies(
        lambda requests: NAMES not in requests,
        "no request with every tool",
        tip="The search worked. Put only the search inside the `try`, and not the call of `handler`.",
    )
