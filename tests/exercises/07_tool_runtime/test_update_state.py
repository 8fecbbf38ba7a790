from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import agent_run, attempt, question, results, step

THREAD = {"configurable": {"thread_id": "one"}}


def choosing(answer, *trains):
    steps = [call("choose_train", train=train) for train in trains]
    state = {"train": "G87", "seat": "3F"}
    return agent_run([answer.choose_train], *steps, state=state, state_schema=answer.BookingState)


def choice(state):
    return {"train": state.get("train"), "seat": state.get("seat")}


@step(1)
def test_the_choice_lasts_into_the_next_turn(answer):
    def two_turns():
        script = {"Choose": [call("choose_train", train="D3125"), say("Done.")], "Thanks": [say("Welcome.")]}
        agent = answer.build_agent(ScriptedModel(script))
        return agent.invoke(question("Choose D3125."), THREAD), agent.invoke(question("Thanks."), THREAD)

    turns = attempt('build_agent(model), whose model calls choose_train(train="D3125")', two_turns)
    turns.part("train after that turn", lambda both: both[0].get("train")).equals(
        "D3125", tip="A change needs a `Command`, and an agent whose `state_schema` declares the key."
    )
    turns.part("tool results", lambda both: results(both[0])).equals(
        ["D3125 Shanghai 13:40 to Hangzhou 14:58, 56 yuan"]
    )
    turns.part("train a turn later", lambda both: both[1].get("train")).equals(
        "D3125", tip="What saves a thread's state between turns?"
    )


@step(2)
def test_another_train_clears_the_seat(answer):
    choosing(answer, "G36").part("the state", choice).equals(
        {"train": "G36", "seat": None}, tip="One `Command` can update several keys."
    )


@step(2)
def test_the_same_train_keeps_the_seat(answer):
    choosing(answer, "G87").part("the state", choice).equals(
        {"train": "G87", "seat": "3F"}, tip="Compare the new train with the one in `runtime.state`."
    )


@step(3)
def test_a_train_that_cannot_be_chosen_changes_nothing(answer, monkeypatch):
    monkeypatch.setitem(answer.TRAINS["G90"], "seats", 0)
    refused = choosing(answer, "K404", "G90")
    refused.part("tool results", results).equals(
        ["No train K404.", "G90 is sold out."], tip="With nothing to change, a tool can return plain text."
    )
    refused.part("the state", choice).equals({"train": "G87", "seat": "3F"})
