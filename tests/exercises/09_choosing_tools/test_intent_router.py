import asyncio

import pytest
from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage
from langchain_core.callbacks import BaseCallbackHandler

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step, tool_messages

READ_ONLY = ["get_order", "list_departures", "read_conditions"]


class ProviderDown(Exception):
    """Each provider has errors of its own, which are none of Python's built-in kinds."""


class Cancellations(BaseCallbackHandler):
    """Notes each time that cancel_order really runs, whatever the model is told afterwards."""

    def __init__(self):
        self.orders = []

    def on_tool_end(self, output, **details):
        if output.name == "cancel_order":
            self.orders.append(output.text.split()[-1].rstrip(".").upper())


def send(agent, given, config=None):
    """Run an agent, and await it if the middleware or a tool has only an async form."""
    try:
        return agent.invoke(given, config)
    except NotImplementedError as error:
        if "sync" not in str(error):
            raise
    return asyncio.run(agent.ainvoke(given, config))


def names(tools):
    return [each.name for each in tools]


def outage(seen):
    raise ProviderDown("the provider is down")


def joined(answer, intents):
    return attempt(f"tools_for({intents})", lambda: names(answer.tools_for(list(intents))))


def routed(answer, model, what_it_does):
    called = f"route(model, 'Can I get a refund?') with a model that {what_it_does}"
    return attempt(called, lambda: answer.route(model, "Can I get a refund?")).part("tools", names)


@step(1)
def test_joins_the_groups(answer):
    earlier = []
    for intents, expected in [
        (["database", "pdf", "change"], ["get_order", "list_departures", "read_conditions", "cancel_order"]),
        (["none", "change", "pdf", "pdf"], ["get_order", "cancel_order", "read_conditions"]),
        (["database"], ["get_order", "list_departures"]),
        (["none"], []),
    ]:
        outcome = joined(answer, intents)
        outcome.after(*earlier).equals(
            expected, tip="Keep the order, repeat no tool, and leave the lists in GROUPS as they are."
        )
        earlier.append(outcome)


@step(2)
@pytest.mark.parametrize(
    ("intents", "expected", "tip"),
    [
        (["pdf", "change"], ["read_conditions", "get_order", "cancel_order"], "Use every intent."),
        (["none"], [], '"none" is an answer, so it does not call for the fallback.'),
        (["none", "pdf"], ["read_conditions"], '"none" adds no tools, and takes none away.'),
    ],
)
def test_follows_the_classifier(answer, intents, expected, tip):
    model = ScriptedModel([call("Route", intents=intents)])
    outcome = routed(answer, model, f"gives the intents {intents}")
    outcome.equals(expected, tip=tip)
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
    routed(answer, ScriptedModel([reply]), what_it_does).if_raised(
        ProviderDown, "A provider can raise any kind of exception, and none should end the turn."
    ).part("tools", sorted).equals(
        READ_ONLY, tip="With no usable route, offer each tool that only reads, once."
    )


@step(2)
def test_falls_back_from_words(answer):
    class IgnoresToolChoice(ScriptedModel):
        def bind_tools(self, tools, **options):
            return super().bind_tools(tools)

    tip = "A reply with no call does not raise. Structured output gives None."
    outcome = routed(answer, IgnoresToolChoice([say("It is about refunds.")]), "replies in words")
    outcome = outcome.if_raised(AttributeError, tip, saying="'NoneType' object has no attribute 'intents'")
    outcome.part("tools", sorted).equals(READ_ONLY, tip=tip)


@step(2)
def test_the_fallback_takes_nothing_from_later_routes(answer):
    fallback = routed(answer, ScriptedModel([outage]), "cannot be reached")
    later = routed(answer, ScriptedModel([call("Route", intents=["change"])]), "gives the intent 'change'")
    later.after(fallback).equals(
        ["get_order", "cancel_order"], tip="The fallback must leave GROUPS as it was."
    )


def guarded(answer, called, script, *conversations):
    """Give one agent each conversation. The result is what was cancelled, and the last one's tool results."""

    def converse():
        tools = [answer.cancel_order, answer.get_order, answer.list_departures]
        agent = create_agent(ScriptedModel(script), tools, middleware=[answer.named_just_now])
        cancellations = Cancellations()
        for conversation in conversations:
            final = send(agent, conversation, {"callbacks": [cancellations]})
        return {"cancelled": sorted(cancellations.orders), "results": tool_messages(final["messages"])}

    return attempt(called, converse)


@step(3)
def test_cancels_only_what_was_just_named(answer):
    refused = ["E200", "E1001", "E2004", "2002", "says", "E200.", "", ["E2002"], None]
    orders = ["E2002", "e2003", *refused]
    latest = "退掉e2002和E2003吧, says phone2004"
    lookups = together(
        say("E1001 first."), call("get_order", order="E1001"), call("list_departures", station="Suzhou")
    )
    cancels = together(*(call("cancel_order", order=order) for order in orders), call("cancel_order"))
    history = [
        HumanMessage("Hello."),
        AIMessage("Hello!"),
        HumanMessage("Is E1001 paid?"),
        AIMessage("E1001 is paid."),
        HumanMessage(latest),
    ]
    called = (
        f"a model that uses the other tools, and then cancels {orders} and no order, "
        f"after 'Is E1001 paid?' and {latest!r}"
    )
    outcome = guarded(answer, called, [lookups, cancels, say("Done.")], {"messages": history})
    outcome.part("orders cancelled", lambda got: got["cancelled"]).equals(
        ["E2002", "E2003"],
        tip="The latest human message names two whole order numbers. Each is cancelled once.",
    )
    outcome.part("statuses", lambda got: [each.status for each in got["results"]]).equals(
        ["success"] * 4 + ["error"] * (len(refused) + 1),
        tip='A refusal has status "error", and only cancel_order is ever refused.',
    )
    outcome.part("the refusal for E1001", lambda got: got["results"][5].text).contains("E1001")


@step(3)
def test_reads_blocks_and_remembers_no_other_conversation(answer):
    blocks = [{"type": "image", "url": "E3002.png"}, {"type": "text", "text": "Cancel\nE3001"}]
    script = [
        together(call("cancel_order", order="E3001"), call("cancel_order", order="E3002")),
        say("Done."),
    ]
    called = f"a model that cancels E3001 and E3002 after {blocks}, and again after a stranger's 'Cancel it.'"
    outcome = guarded(answer, called, script, {"messages": [HumanMessage(blocks)]}, question("Cancel it."))
    tip = "A message's `content` may be a list of blocks. Its `text` has the words."
    outcome = outcome.if_raised((AttributeError, TypeError), tip, saying="'list'")
    outcome.part("orders cancelled", lambda got: got["cancelled"]).equals(
        ["E3001"], tip="Only the first traveller's `text` names an order, and only for that conversation."
    )
