import pytest
from langchain.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step

calls_run = []


@tool
def fare(train: str, passengers: int = 1) -> str:
    """Give the fare on a train."""
    calls_run.append(train)
    return f"{len(train) * passengers}0 yuan"


@tool(return_direct=True)
def ticket(train: str) -> str:
    """Show a ticket."""
    calls_run.append(train)
    return f"TICKET {train}"


FARE, TICKET = call("fare", train="G1"), call("ticket", train="G1")
EARLIER = ["Be brief.", "My ticket?", "(calls)", "TICKET G2", "Anything else?", "Fare on G1?"]


def conversation():
    """A history that already has replies and a result in it. `EARLIER` has its texts."""
    return [
        SystemMessage("Be brief."),
        HumanMessage("My ticket?"),
        AIMessage("", tool_calls=[{"name": "ticket", "args": {"train": "G2"}, "id": "old"}]),
        ToolMessage("TICKET G2", tool_call_id="old"),
        AIMessage("Anything else?"),
        HumanMessage("Fare on G1?"),
    ]


def converse(answer, model, what_it_does, history=None, **options):
    calls_run.clear()
    history = history or [HumanMessage("Go ahead.")]
    settings = "".join(f", {name}={value}" for name, value in options.items())
    called = f"run_agent(model, [fare, ticket], history{settings}) with a model that {what_it_does}"
    return attempt(called, lambda: answer.run_agent(model, [fare, ticket], history, **options))


def texts(messages):
    return ["(calls)" if m.type == "ai" and m.tool_calls and not m.text else m.text for m in messages]


@step(1)
def test_runs_until_the_answer(answer):
    for_three = call("fare", passengers=3, train="G87")
    model = ScriptedModel([together(say("One moment."), FARE, for_three, FARE), FARE, say("Done.")])
    outcome = converse(answer, model, "makes three calls, then one, then answers")
    outcome.part("texts", texts).equals(
        ["One moment.", "20 yuan", "90 yuan", "20 yuan", "(calls)", "20 yuan", "Done."],
        tip="Return each reply followed by its results, and nothing from `history`.",
    )
    outcome.part("calls run", lambda _: len(calls_run)).equals(4, tip="Each call runs once, even a repeat.")
    outcome.part("tools in the last request", lambda _: sorted(model.requests[-1].tool_names)).equals(
        ["fare", "ticket"], tip="The model can use only the tools that go with each request."
    )


@step(1)
def test_any_reply_without_calls_is_the_answer(answer):
    for text in ("Hello.", ""):
        model = ScriptedModel([say(text), say("Asked again.")])
        converse(answer, model, f"answers {text!r} at once").part("texts", texts).equals([text])


@step(1)
def test_continues_the_history_without_changing_it(answer):
    history = conversation()
    model = ScriptedModel([FARE, say("It is {result}.")])
    outcome = converse(answer, model, "makes one call", history)
    outcome.part("history afterwards", lambda _: texts(history)).equals(
        EARLIER, tip="The list is the caller's. Add to a list of your own."
    )
    outcome.part("the model's last request", lambda _: texts(model.requests[-1].messages)).equals(
        [*EARLIER, "(calls)", "20 yuan"], tip="The model remembers nothing: send it each message, once."
    )
    outcome.part("texts", texts).equals(["(calls)", "20 yuan", "It is 20 yuan."])


@step(2)
@pytest.mark.parametrize(("options", "turns"), [({"max_turns": 1}, 1), ({"max_turns": 6}, 6), ({}, 5)])
def test_gives_up(answer, options, turns):
    history = conversation()
    model = ScriptedModel([FARE] * 10)
    outcome = converse(answer, model, "keeps calling fare", history, **options).raises(answer.OutOfTurns)
    outcome.part("requests", lambda _: len(model.requests)).equals(
        turns, tip="A turn is one request in this run. The replies in `history` are not among them."
    )
    outcome.part("calls run", lambda _: len(calls_run)).equals(
        turns - 1, tip="Each reply has one call, and the last reply's must not run."
    )
    outcome.part("history afterwards", lambda _: texts(history)).equals(EARLIER)


@step(2)
def test_the_last_turn_runs_no_direct_tool_either(answer):
    outcome = converse(answer, ScriptedModel([TICKET]), "calls ticket", max_turns=1).raises(
        answer.OutOfTurns, tip="Step 2 holds for a `return_direct` tool too."
    )
    outcome.part("calls run", lambda _: len(calls_run)).equals(0)


@step(2)
def test_an_answer_on_the_last_turn_counts(answer):
    model = ScriptedModel([together(FARE, FARE, FARE), say("Done.")])
    converse(answer, model, "makes three calls at once, then answers", max_turns=2).if_raised(
        answer.OutOfTurns, "That is two turns, and the second reply has no calls."
    ).part("last text", lambda added: added[-1].text).equals("Done.")


@step(3)
def test_stops_after_direct_tools(answer):
    model = ScriptedModel([FARE, together(TICKET, call("ticket", train="G2")), say("Retold.")])
    converse(answer, model, "calls fare, then ticket twice at once").part(
        "last three texts", lambda added: texts(added[-3:])
    ).equals(["(calls)", "TICKET G1", "TICKET G2"], tip="Run all of the reply's calls, then stop.")


@step(3)
def test_goes_on_after_mixed_calls(answer):
    model = ScriptedModel([together(TICKET, FARE, TICKET), FARE, TICKET, say("Retold.")])
    converse(answer, model, "calls ticket and fare at once, then fare, then ticket").part(
        "texts", lambda added: texts(added[-8:])
    ).equals(
        ["(calls)", "TICKET G1", "20 yuan", "TICKET G1", "(calls)", "20 yuan", "(calls)", "TICKET G1"],
        tip="Only ticket is `return_direct`, so the third reply is the first whose calls all have it.",
    )
