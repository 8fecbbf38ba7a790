import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain.tools import tool
from langchain_core.runnables import RunnableLambda
from langgraph.errors import GraphRecursionError

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, invoke, refused, reply_to_call, spec, step


@tool
def shelf(item: str) -> str:
    """Find an item's shelf."""
    return f"{item}: shelf 9"


@tool
def hours() -> str:
    """Give the office's hours."""
    return "open until 18:00"


@tool(return_direct=True)
def form() -> str:
    """Give the traveller the claim form."""
    return "Fill in form 7."


def introduce(seen):
    return say(f"Message {len(seen.messages)} was {seen.question}")


SCRIPT = {
    "umbrella": [
        together(call("shelf", item="伞"), call("hours")),
        call("shelf", item="hat"),
        say("At {result}."),
    ],
    "claim": [call("form")],
    "": [introduce],
}


def office(*middleware):
    """An agent whose model, like many, gives its content as a list of blocks."""
    model = ScriptedModel(SCRIPT, output_version="v1")
    return create_agent(model, [shelf, hours, form], middleware=middleware)


def limited_office():
    return office(ModelCallLimitMiddleware(run_limit=2, exit_behavior="error"))


def failing(error):
    def fail(state):
        raise error

    return RunnableLambda(fail)


def specialist(answer, make_agent, name="lost_property", description="Find lost things."):
    called = f"as_tool(agent, {name!r}, {description!r})"
    return attempt(called, lambda: answer.as_tool(make_agent(), name, description)).value


@step(1)
def test_what_the_model_is_told(answer):
    spec(specialist(answer, lambda: RunnableLambda(dict), name="refunds", description="办理退票。")).part(
        "name, description and arguments",
        lambda got: (got["name"], got["description"], list(got["parameters"]["properties"])),
    ).equals(("refunds", "办理退票。", ["request"]), tip="`@tool` takes a name, and a `description`.")


@step(1)
def test_each_request_is_a_new_conversation(answer):
    lost_property = specialist(answer, office)
    earlier = []
    for request, text, tip in [
        ("你好", "Message 1 was 你好", "The agent counts its messages, and replies in content blocks."),
        ("Hello", "Message 1 was Hello", "The agent counts its messages, and should get only this one."),
        ("I want to claim", "Fill in form 7.", "The last message of this run is a tool's result."),
    ]:
        asked = invoke(lost_property, request=request)
        asked.after(*earlier[-1:]).equals(text, tip)
        earlier.append(asked)


@step(2)
def test_the_artifact_lists_the_calls(answer):
    lost_property = specialist(answer, office)
    first = reply_to_call(lost_property, request="My umbrella and hat")
    first.part("artifact", lambda message: message.artifact).satisfies(
        lambda artifact: artifact is not None, "an artifact", 'Use `response_format="content_and_artifact"`.'
    ).equals(["shelf", "hours", "shelf"], tip="The agent made two calls in one reply, and then a third.")
    first.part("text", lambda message: message.text).equals("At hat: shelf 9.")
    second = reply_to_call(lost_property, request="Thanks").after(first)
    second.part("artifact", lambda message: message.artifact).equals([], tip="This run made no calls.")


@step(3)
def test_a_runaway_is_stopped(answer):
    limits = []

    def never_finish(state, config):
        limits.append(config.get("recursion_limit"))
        raise GraphRecursionError("Recursion limit reached without hitting a stop condition.")

    runaway = specialist(answer, lambda: RunnableLambda(never_finish))
    tip = "An agent that reaches its limit raises `GraphRecursionError`. Turn that into a handled error."
    reply = refused(runaway, {"request": "Find everything"}, tip, escapes=GraphRecursionError)
    reply.contains("simpler").part("the recursion_limit of each run", lambda _: list(limits)).equals(
        [40], tip='Run the agent once, with `{"recursion_limit": MAX_STEPS}` as its config.'
    )


@step(3)
def test_an_agent_that_reaches_its_own_limit(answer):
    tip = "This agent allows itself two model calls, and then raises `ModelCallLimitExceededError`."
    limited, arguments = specialist(answer, limited_office), {"request": "My umbrella and hat"}
    refused(limited, arguments, tip, escapes=ModelCallLimitExceededError).contains("simpler")


@step(3)
@pytest.mark.parametrize("kind", [ZeroDivisionError, RecursionError, ValueError])
def test_a_bug_is_not_hidden(answer, kind):
    buggy = specialist(answer, lambda: failing(kind("A bug in the code that sets the limit.")))
    invoke(buggy, request="Hello").raises(
        kind, tip="A simpler request will not fix a bug. Catch only the two limits' errors."
    )
