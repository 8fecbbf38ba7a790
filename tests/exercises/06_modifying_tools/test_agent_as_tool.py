from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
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


def introduce(seen):
    return say(f"Message {len(seen.messages)} was {seen.question}")


SCRIPT = {
    "umbrella": [
        together(call("shelf", item="伞"), call("hours")),
        call("shelf", item="hat"),
        say("At {result}."),
    ],
    "": [introduce],
}
OFFICE = create_agent(ScriptedModel(SCRIPT), [shelf, hours])
LIMITED = create_agent(
    ScriptedModel(SCRIPT),
    [shelf, hours],
    middleware=[ModelCallLimitMiddleware(run_limit=2, exit_behavior="error")],
)


def specialist(answer, agent=OFFICE, name="lost_property", description="Find lost things."):
    called = f"as_tool(agent, {name!r}, {description!r})"
    return attempt(called, lambda: answer.as_tool(agent, name, description)).value


@step(1)
def test_what_the_model_is_told(answer):
    spec(specialist(answer, name="refunds", description="办理退票。")).part(
        "name, description and arguments",
        lambda got: (got["name"], got["description"], list(got["parameters"]["properties"])),
    ).equals(("refunds", "办理退票。", ["request"]), tip="`@tool` takes a name, and a `description`.")


@step(1)
def test_each_request_is_a_new_conversation(answer):
    lost_property = specialist(answer)
    for request in ["你好", "Hello"]:
        invoke(lost_property, request=request).equals(
            f"Message 1 was {request}", tip="Send only the request, and return only the last message's text."
        )


@step(2)
def test_the_artifact_lists_the_calls(answer):
    lost_property = specialist(answer)
    tip = 'Use `response_format="content_and_artifact"`. One reply can hold several calls.'
    for request, text, names in [
        ("My umbrella and hat", "At hat: shelf 9.", ["shelf", "hours", "shelf"]),
        ("Thanks", "Message 1 was Thanks", []),
    ]:
        reply_to_call(lost_property, request=request).part(
            "text and artifact", lambda message: (message.text, message.artifact)
        ).equals((text, names), tip)


@step(3)
def test_a_runaway_is_stopped(answer):
    limits = []

    def never_finish(state, config):
        limits.append(config.get("recursion_limit"))
        raise GraphRecursionError("Recursion limit reached without hitting a stop condition.")

    runaway = specialist(answer, RunnableLambda(never_finish))
    tip = "An agent that reaches its limit raises `GraphRecursionError`. Turn that into a handled error."
    refused(runaway, {"request": "Find everything"}, tip).contains("simpler")
    attempt("the recursion_limit of each run", lambda: limits).equals(
        [40], tip='Pass `{"recursion_limit": MAX_STEPS}` as the second argument of `invoke`.'
    )


@step(3)
def test_an_agent_that_reaches_its_own_limit(answer):
    tip = "This agent allows itself two model calls, and then raises `ModelCallLimitExceededError`."
    refused(specialist(answer, LIMITED), {"request": "My umbrella and hat"}, tip).contains("simpler")


@step(3)
def test_a_bug_is_not_hidden(answer):
    invoke(specialist(answer, RunnableLambda(lambda state: 1 / 0)), request="Hello").raises(
        ZeroDivisionError, tip="A simpler request will not fix a bug. Catch only the two limits' errors."
    )
