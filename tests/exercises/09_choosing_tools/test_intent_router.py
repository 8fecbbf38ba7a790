import pytest
from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, run, step, tool_messages

cancelled = []


@tool
def cancel_order(order: str) -> str:
    """Cancel an order."""
    cancelled.append(order.upper())
    return "Cancelled."


@tool
def get_order(order: str) -> str:
    """Give the status of an order."""
    return "paid"


def names(tools):
    return [each.name for each in tools]


def outage(seen):
    raise ConnectionError("the provider is down")


def routed(answer, model, what_it_does):
    called = f"route(model, 'Can I get a refund?') with a model that {what_it_does}"
    return attempt(called, lambda: answer.route(model, "Can I get a refund?"))


@step(1)
@pytest.mark.parametrize(
    ("intents", "expected"),
    [
        (["database", "pdf", "change"], ["get_order", "list_departures", "read_conditions", "cancel_order"]),
        (["none", "pdf", "pdf"], ["read_conditions"]),
        (["database"], ["get_order", "list_departures"]),
    ],
)
def test_joins_the_groups(answer, intents, expected):
    run(answer.tools_for, intents).part("tools", names).equals(
        expected, tip="Keep the order, repeat no tool, and leave the lists in GROUPS as they are."
    )


@step(2)
@pytest.mark.parametrize(
    ("intents", "expected", "tip"),
    [
        (["pdf", "change"], ["read_conditions", "get_order", "cancel_order"], "Use every intent."),
        (["none"], [], '"none" is an answer, so it does not call for the fallback.'),
    ],
)
def test_follows_the_classifier(answer, intents, expected, tip):
    model = ScriptedModel([call("Route", intents=intents)])
    outcome = routed(answer, model, f"gives the intents {intents}")
    outcome.part("tools", names).equals(expected, tip=tip)
    outcome.part("what the model was asked", lambda _: model.requests[0].question).contains("a refund")


@step(2)
@pytest.mark.parametrize(
    ("reply", "what_it_does"),
    [
        (call("Route", intents=["refunds"]), "invents an intent"),
        (call("Route", intents=[]), "gives no intents"),
        (outage, "cannot be reached"),
    ],
)
def test_falls_back(answer, reply, what_it_does):
    routed(answer, ScriptedModel([reply]), what_it_does).part("tools", lambda got: sorted(names(got))).equals(
        ["get_order", "list_departures", "read_conditions"],
        tip="With no usable route, offer everything that only reads.",
    )


@step(2)
def test_falls_back_from_words(answer):
    class IgnoresToolChoice(ScriptedModel):
        def bind_tools(self, tools, **options):
            return super().bind_tools(tools)

    model = IgnoresToolChoice([say("It is about refunds.")])
    routed(answer, model, "replies in words").part("number of tools", len).equals(
        3, tip="A reply with no call does not raise. Structured output gives None."
    )


@step(3)
def test_cancels_only_what_was_just_named(answer):
    cancelled.clear()
    orders = ["E2002", "e2003", "E200", "E2001", "E2004", ["E2002"], None]
    latest = "退掉e2002和E2003吧, says phone2004"
    calls = [*(call("cancel_order", order=order) for order in orders), call("cancel_order")]
    calls.append(call("get_order", order="E2001"))
    model = ScriptedModel([together(*calls), say("Done.")])
    agent = create_agent(model, [cancel_order, get_order], middleware=[answer.named_just_now])
    history = [
        HumanMessage("Hello."),
        AIMessage("Hello!"),
        HumanMessage("Is E2001 paid?"),
        AIMessage("E2001 is paid."),
        HumanMessage(latest),
    ]
    outcome = attempt(
        f"a model that cancels {orders} and no order, and looks up E2001, "
        f"after 'Is E2001 paid?' and {latest!r}",
        lambda: tool_messages(agent.invoke({"messages": history})["messages"]),
    )
    outcome.part("orders cancelled", lambda _: sorted(cancelled)).equals(
        ["E2002", "E2003"],
        tip="Find the whole order numbers in the latest human message, and compare with those.",
    )
    outcome.part("statuses", lambda results: [each.status for each in results]).equals(
        ["success", "success", *["error"] * 6, "success"],
        tip='A refusal has status "error", and only cancel_order is ever refused.',
    )
    outcome.part("the refusal for E2001", lambda results: results[3]).contains("E2001")
