import asyncio

from langchain.tools import ToolException

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import agent_run, attempt, question, results, step

THREAD = {"configurable": {"thread_id": "one"}}


def choosing(answer, *trains, chosen):
    steps = [call("choose_train", train=train) for train in trains]
    state = {"train": chosen, "seat": "3F"}
    return agent_run([answer.choose_train], *steps, state=state, state_schema=answer.BookingState)


def choice(state):
    return {"train": state.get("train"), "seat": state.get("seat")}


@step(1)
def test_the_choice_lasts_into_the_next_turn(answer):
    def turn(agent, text):
        if answer.choose_train.coroutine:
            return asyncio.run(agent.ainvoke(question(text), THREAD))
        return agent.invoke(question(text), THREAD)

    def two_turns():
        script = {"Choose": [call("choose_train", train="D3125"), say("Done.")], "Thanks": [say("Welcome.")]}
        agent = answer.build_agent(ScriptedModel(script))
        first, second = turn(agent, "Choose D3125."), turn(agent, "Thanks.")
        another = turn(answer.build_agent(ScriptedModel(script)), "Thanks.")
        return {"results": results(first), "trains": [each.get("train") for each in (first, second, another)]}

    turns = attempt('build_agent(model), whose model calls choose_train(train="D3125")', two_turns).if_raised(
        KeyError, "A key is missing from the state until something writes to it.", saying="'train'"
    )
    turns.part("train after that turn", lambda seen: seen["trains"][0]).equals(
        "D3125", tip="A change needs a `Command`, and an agent whose `state_schema` declares the key."
    )
    turns.part("tool results", lambda seen: seen["results"]).equals(
        ["D3125 Shanghai 13:40 to Hangzhou 14:58, 56 yuan"]
    )
    turns.part("train a turn later", lambda seen: seen["trains"][1]).equals(
        "D3125", tip="What saves a thread's state between turns?"
    )
    turns.part("train in another agent's thread of the same id", lambda seen: seen["trains"][2]).equals(
        None, tip="Each agent that is built keeps threads of its own."
    )


@step(2)
def test_another_train_clears_the_seat(answer):
    choosing(answer, "G1", chosen="G15").part("the state", choice).equals(
        {"train": "G1", "seat": None}, tip="G1 is another train than G15, so both keys change."
    )


@step(2)
def test_the_same_train_keeps_the_seat(answer):
    again = choosing(answer, "G87", chosen="G87")
    again.part("the state", choice).equals(
        {"train": "G87", "seat": "3F"}, tip="Compare the new train with the one in `runtime.state`."
    )
    again.part("tool results", results).contains(
        "G87 Beijing 08:30 to Xi'an 12:41, 578 yuan", tip="Choosing a train again gets the usual answer."
    )


@step(2)
def test_no_seat_has_been_chosen_yet(answer):
    choose = call("choose_train", train="G87")
    again = agent_run([answer.choose_train], choose, state={"train": "G87"}, state_schema=answer.BookingState)
    again.if_raised(
        KeyError, "A key is missing from the state until something writes to it.", saying="seat"
    ).part("the state", choice).equals({"train": "G87", "seat": None})


@step(3)
def test_a_train_that_cannot_be_chosen_changes_nothing(answer, monkeypatch):
    monkeypatch.setitem(answer.TRAINS["G90"], "seats", 0)
    refused = choosing(answer, "G8", "G90", chosen="G87").if_raised(
        ToolException, "A `ToolException` ends the run unless the tool has `handle_tool_error`."
    )
    refused.part("tool results", results).equals(
        ["No train G8.", "G90 is sold out."], tip="In this check, `TRAINS` has no G8, and G90 has 0 seats."
    )
    refused.part("the state", choice).equals({"train": "G87", "seat": "3F"})
