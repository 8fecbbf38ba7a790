from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, run, step

THREAD = {"configurable": {"thread_id": "trip"}}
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


@step(1)
def test_pauses_for_the_right_tools_with_the_right_choices(answer):
    calls = together(
        call("fare", train="G1"), call("book_ticket", train="G1"), call("cancel_order", order="E1")
    )
    model = ScriptedModel([calls, say("Done.")])

    def choices():
        result = answer.build_agent(model, [fare, book_ticket, cancel_order]).invoke(
            question("Rebook."), THREAD
        )
        asked = [each for pause in result.get("__interrupt__", []) for each in pause.value["review_configs"]]
        return {each["action_name"]: sorted(each["allowed_decisions"]) for each in asked}

    attempt("the decisions on offer when a model calls all three tools", choices).equals(
        {"book_ticket": ["approve", "edit", "reject"], "cancel_order": ["approve", "reject"]},
        tip="A name must match its tool exactly, and `True` allows all four decisions.",
    )


@step(2)
def test_a_name_with_no_tool_is_an_error(answer, monkeypatch):
    monkeypatch.setattr(answer, "APPROVALS", {"Refund": True, "book_ticket": True, "upgrade_seat": True})
    attempt(
        "build_agent(model, [fare, book_ticket]), with APPROVALS for Refund, book_ticket and upgrade_seat",
        lambda: answer.build_agent(ScriptedModel([]), [fare, book_ticket]),
    ).raises(
        ValueError, tip="The middleware does not compare its names with the tools, so you must."
    ).contains(
        "Refund", "upgrade_seat", tip="Name every culprit, so that one error is enough to fix them all."
    )


@step(2)
def test_a_tool_with_no_approval_is_fine(answer, monkeypatch):
    monkeypatch.setattr(answer, "APPROVALS", {"book_ticket": True})
    run(answer.build_agent, ScriptedModel([]), [fare, book_ticket]).satisfies(
        lambda agent: agent is not None, "an agent", tip="Not every tool needs an entry in APPROVALS."
    )


@step(3)
def test_takes_a_run_through_every_pause(answer):
    script = {
        "Book": [
            together(call("book_ticket", train="G1"), call("book_ticket", train="G15")),
            call("book_ticket", train="G36"),
            say("Last: {result}"),
        ],
        "Thanks": [say("Goodbye.")],
    }
    decisions = {
        "G1": {"type": "reject"},
        "G15": {"type": "edit", "edited_action": {"name": "book_ticket", "args": {"train": "G87"}}},
        "G36": {"type": "approve"},
    }
    approval = HumanInTheLoopMiddleware({"book_ticket": True}, interrupt_mode="batched")
    agent = create_agent(
        ScriptedModel(script), [book_ticket], middleware=[approval], checkpointer=InMemorySaver()
    )
    booked.clear()

    def converse(text):
        return answer.converse(agent, text, THREAD, lambda action: decisions[action["args"]["train"]])

    outcome = attempt(
        "converse, where G1 is rejected, G15 edited to G87, then G36 approved", lambda: converse("Book.")
    )
    outcome.part("booked", lambda _: booked).equals(
        ["G87", "G36"], tip="Send one decision for each action, in order. A resumed run can pause again."
    )
    outcome.equals("Last: Booked G36.", tip="Return the last message of the last result.")
    attempt("converse, for a question that needs no approval", lambda: converse("Thanks.")).equals(
        "Goodbye.", tip="A run that did not pause has no `__interrupt__` key."
    )
