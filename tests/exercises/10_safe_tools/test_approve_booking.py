import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_model_call
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step

booked = []


@tool
def fare(train: str) -> str:
    """Give a train's fare."""
    return "662 yuan"


@tool
def book_ticket(train: str) -> str:
    """Book a seat."""
    booked.append(train)
    return f"Booked {train}."


@tool
def cancel_order(order: str) -> str:
    """Cancel an order."""
    return f"Cancelled {order}."


def thread(name):
    return {"configurable": {"thread_id": name}}


def book(train):
    return call("book_ticket", train=train)


def in_blocks(request, handler):
    """Some providers send an answer as a list of content blocks."""
    [reply] = handler(request).result
    return reply.model_copy(update={"content": [{"type": "text", "text": reply.text}]})


def build_with(answer, monkeypatch, names):
    monkeypatch.setattr(answer, "APPROVALS", dict.fromkeys(names, True))
    return attempt(
        f"build_agent(model, [fare, book_ticket]), with APPROVALS for {names}",
        lambda: answer.build_agent(ScriptedModel([]), [fare, book_ticket]),
    )


@step(1)
def test_pauses_for_the_right_tools_with_the_right_choices(answer):
    calls = together(call("fare", train="G1"), book("G1"), call("cancel_order", order="E1"))

    def choices():
        agent = answer.build_agent(ScriptedModel([calls, say("Done.")]), [fare, book_ticket, cancel_order])
        result = agent.invoke(question("Rebook."), thread("trip"))
        asked = [each for pause in result.get("__interrupt__", []) for each in pause.value["review_configs"]]
        return {each["action_name"]: sorted(each["allowed_decisions"]) for each in asked}

    outcome = attempt("an agent whose model calls all three tools", choices)
    outcome.part("tools that ask", sorted).equals(
        ["book_ticket", "cancel_order"], tip="A tool asks only if its exact name is in `APPROVALS`."
    )
    outcome.part("decisions on offer", dict).equals(
        {"book_ticket": ["approve", "edit", "reject"], "cancel_order": ["approve", "reject"]},
        tip="`allowed_decisions` lists the choices. `True` allows all four.",
    )


@step(2)
def test_names_every_culprit(answer, monkeypatch):
    build_with(answer, monkeypatch, ["Refund", "book_ticket", "upgrade_seat"]).raises(
        ValueError, tip="The middleware does not compare its names with the tools, so you must."
    ).contains(
        "Refund", "upgrade_seat", tip="Name every culprit, so that one error is enough to fix them all."
    )


@step(2)
@pytest.mark.parametrize("name", ["book", "book_tickets", "Book_Ticket", "cancel_order"])
def test_a_name_must_match_exactly(answer, monkeypatch, name):
    build_with(answer, monkeypatch, ["fare", name]).raises(
        ValueError, tip=f"This agent has no tool whose name is exactly {name}."
    ).contains(name)


@step(2)
def test_a_tool_with_no_approval_is_fine(answer, monkeypatch):
    build_with(answer, monkeypatch, ["book_ticket"]).if_raised(
        ValueError, "Not every tool needs an entry in `APPROVALS`.", saying="fare"
    ).satisfies(lambda agent: agent is not None, "an agent")


@step(3)
def test_takes_a_run_through_every_pause(answer):
    script = {
        "Book": [together(book("G1"), book("G15")), book("G1"), book("G36"), say("Last: {result}")],
        "Thanks": [say("Goodbye.")],
    }
    decisions = [
        {"type": "reject", "message": "Too early."},
        {"type": "edit", "edited_action": {"name": "book_ticket", "args": {"train": "G87"}}},
        {"type": "reject"},
        {"type": "approve"},
    ]

    def build():
        approval = HumanInTheLoopMiddleware({"book_ticket": True}, interrupt_mode="batched")
        middleware = [approval, wrap_model_call(in_blocks)]
        return create_agent(
            ScriptedModel(script), [book_ticket], middleware=middleware, checkpointer=InMemorySaver()
        )

    agent = attempt("building an agent", build).value

    def converse(text, config):
        reviewed = []

        def review(action):
            reviewed.append(action["args"]["train"])
            return decisions[(len(reviewed) - 1) % len(decisions)]

        booked.clear()
        returned = answer.converse(agent, text, config, review)
        history = [str(message.text) for message in agent.get_state(config).values.get("messages", [])]
        return {"returned": returned, "reviewed": reviewed, "booked": list(booked), "history": history}

    outcome = attempt(
        "converse, where G1 is rejected and G15 edited to G87, then G1 is rejected again, then G36 approved",
        lambda: converse("Book.", thread("trip")),
    )
    outcome.part("calls reviewed", lambda seen: seen["reviewed"]).equals(
        ["G1", "G15", "G1", "G36"], tip="This run pauses three times, and the first pause holds two calls."
    )
    outcome.part("booked", lambda seen: seen["booked"]).equals(
        ["G87", "G36"], tip="Send each decision as `review` gave it, in the order of the actions."
    )
    outcome.part("the thread's messages", lambda seen: seen["history"]).contains(
        "Too early.", tip="The first rejection came with a `message`, which the model needs to hear."
    )
    outcome.part("returned", lambda seen: seen["returned"]).equals(
        "Last: Booked G36.", tip="The last message comes as content blocks here. Its `text` is a string."
    )
    attempt(
        "converse on another thread, for a question that needs no approval",
        lambda: converse("Thanks.", thread("other")),
    ).if_raised(KeyError, "A run that did not pause has no such key.", saying="__interrupt__").equals(
        {"returned": "Goodbye.", "reviewed": [], "booked": [], "history": ["Thanks.", "Goodbye."]}
    )
