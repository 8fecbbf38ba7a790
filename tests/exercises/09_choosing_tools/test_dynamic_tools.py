from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, step

NAMES = ["find_hotels", "get_fare", "get_delay", "book_taxi", "get_help"]
NO_ARGUMENTS = {"type": "object", "properties": {}}
TOOLS = [
    StructuredTool(name=name, description="A tool.", args_schema=NO_ARGUMENTS, func=lambda: "Found.")
    for name in NAMES
]
INDEX = {
    "Hotels?": ["find_hotels"],
    "G1 晚点吗？多少钱？": ["get_delay", "retired_tool", "get_fare", "get_help"],
}


def search(text):
    return INDEX.get(text, [])


def turn(text, *called):
    calls = [{"name": name, "args": {}, "id": name} for name in called]
    results = [ToolMessage("Found.", tool_call_id=name, name=name) for name in called]
    return [HumanMessage(text), AIMessage("", tool_calls=calls), *results, AIMessage("Here you are.")]


def offered(answer, story, messages, script, search=search):
    """The names that each request offered."""
    model = ScriptedModel(script)

    def converse():
        middleware = answer.load_per_request(search, ["get_help"])
        create_agent(model, TOOLS, middleware=[middleware]).invoke({"messages": messages})
        return [seen.tool_names for seen in model.requests]

    return attempt(f"an agent with {NAMES} and always=['get_help'], when {story}", converse)


@step(1)
def test_offers_what_was_found(answer):
    asked = "G1 晚点吗？多少钱？"
    messages = [HumanMessage("Hotels?"), AIMessage("Where?"), HumanMessage(asked)]
    story = f"the search finds {INDEX[asked]} for the latest message"
    outcome = offered(answer, story, messages, [call("get_fare"), say("Done.")])
    outcome.part("tools in each request", list).equals(
        [["get_fare", "get_delay", "get_help"]] * 2,
        tip="Filter `request.tools`. After a call, the last message is not the traveller's.",
    )


@step(1)
def test_serves_the_first_question(answer):
    outcome = offered(
        answer, "the first question finds find_hotels", [HumanMessage("Hotels?")], [say("Yes.")]
    )
    outcome.part("tools", lambda requests: requests[0]).equals(["find_hotels", "get_help"])


@step(2)
def test_keeps_the_last_turns_tools(answer):
    messages = [*turn("One.", "get_fare"), *turn("Two.", "book_taxi", "get_delay"), HumanMessage("Hotels?")]
    story = "turn 1 called get_fare, turn 2 called book_taxi and get_delay, and turn 3 finds find_hotels"
    offered(answer, story, messages, [say("Yes.")]).part("tools", lambda requests: requests[0]).equals(
        ["find_hotels", "get_delay", "book_taxi", "get_help"],
        tip="Collect every call from the last HumanMessage but one onwards.",
    )


@step(3)
def test_survives_a_broken_search(answer):
    def broken(text):
        raise TimeoutError("the index did not answer")

    outcome = offered(answer, "the search raises", [HumanMessage("Hotels?")], [say("Yes.")], broken)
    outcome.part("tools", lambda requests: requests[0]).equals(
        NAMES, tip="A dearer request is better than no answer. Pass the request on as it came."
    )
