import pytest
from langchain.messages import AIMessage, HumanMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step

looked_up = []


@tool
def fare(train: str) -> str:
    """Give the fare on a train."""
    looked_up.append(train)
    return f"{len(train)}0 yuan"


@tool(return_direct=True)
def ticket(train: str) -> str:
    """Show a ticket."""
    return f"TICKET {train}"


FARE, TICKET = call("fare", train="G1"), call("ticket", train="G1")


@pytest.fixture(autouse=True)
def forget_lookups():
    looked_up.clear()


def converse(answer, model, what_it_does, history=None, **options):
    history = history or [HumanMessage("Go ahead.")]
    settings = "".join(f", {name}={value}" for name, value in options.items())
    called = f"run_agent(model, [fare, ticket], history{settings}) with a model that {what_it_does}"
    return attempt(called, lambda: answer.run_agent(model, [fare, ticket], history, **options))


def texts(messages):
    return [message.text or "(calls)" for message in messages]


@step(1)
def test_runs_until_the_answer(answer):
    model = ScriptedModel([together(say("One moment."), FARE, call("fare", train="G87")), FARE, say("Done.")])
    converse(answer, model, "makes two calls, then one, then answers").part("texts", texts).equals(
        ["One moment.", "20 yuan", "30 yuan", "(calls)", "20 yuan", "Done."],
        tip="Return each reply followed by its results, and nothing from `history`.",
    )


@step(1)
def test_continues_the_history_without_changing_it(answer):
    history = [HumanMessage("Hello."), AIMessage("Hello!"), HumanMessage("Fare on G1?")]
    model = ScriptedModel([FARE, say("{result}")])
    outcome = converse(answer, model, "makes one call", history)
    outcome.part("history afterwards", lambda _: texts(history)).equals(
        ["Hello.", "Hello!", "Fare on G1?"], tip="The list is the caller's. Add to a list of your own."
    )
    outcome.part("the model's last request", lambda _: texts(model.requests[-1].messages)).equals(
        ["Hello.", "Hello!", "Fare on G1?", "(calls)", "20 yuan"],
        tip="The model remembers nothing: send it all.",
    )


@step(2)
@pytest.mark.parametrize(("options", "turns"), [({"max_turns": 1}, 1), ({"max_turns": 3}, 3), ({}, 5)])
def test_gives_up(answer, options, turns):
    model = ScriptedModel([FARE] * 10)
    outcome = converse(answer, model, "keeps calling fare", **options).raises(answer.OutOfTurns)
    outcome.part("requests", lambda _: len(model.requests)).equals(turns, tip="A turn is one request.")
    outcome.part("calls run", lambda _: len(looked_up)).equals(
        turns - 1, tip="The last reply's calls must not run. Test for the last turn before you run them."
    )


@step(2)
def test_an_answer_on_the_last_turn_counts(answer):
    model = ScriptedModel([FARE, say("Done.")])
    converse(answer, model, "answers on its second turn", max_turns=2).part(
        "last text", lambda added: added[-1].text
    ).equals("Done.", tip="Raise only if the last reply still has calls.")


@step(3)
def test_stops_after_direct_tools(answer):
    model = ScriptedModel([FARE, together(TICKET, call("ticket", train="G2")), say("Retold.")])
    converse(answer, model, "calls fare, then ticket twice at once").part(
        "last two texts", lambda added: texts(added[-2:])
    ).equals(["TICKET G1", "TICKET G2"], tip="Run all of the reply's calls, then stop.")


@step(3)
def test_goes_on_after_mixed_calls(answer):
    model = ScriptedModel([together(TICKET, FARE, TICKET), say("Done.")])
    converse(answer, model, "calls ticket and fare at once").part(
        "last text", lambda added: added[-1].text
    ).equals("Done.", tip="fare's result is meant for the model. Stop only if every call is return_direct.")
