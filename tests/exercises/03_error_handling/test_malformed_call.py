from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, raw_call, say, together
from toolcourse.kit.checks import attempt, question, step, tool_messages

CUT_OFF = '{"train": "G8'
UNQUOTED = "{train: 和谐号}"
LONG = "{train: " + " or ".join(f"G{n}" for n in range(40))
GOOD = call("fare", train="G1")
BAD = raw_call("fare", CUT_OFF)
looked_up = []


@tool
def fare(train: str) -> str:
    """Give a train's fare."""
    looked_up.append(train)
    return f"{train} costs 662"


def converse(answer, script, what_it_sends, history=()):
    """The messages that a run adds after the question."""

    def added():
        agent = create_agent(ScriptedModel(script), [fare], middleware=[answer.repair])
        return agent.invoke({"messages": [*history, HumanMessage("Fare?")]})["messages"][len(history) + 1 :]

    looked_up.clear()
    return attempt(f"an agent whose model sends {what_it_sends}", added)


def expect_complaint(outcome, call_id, sent):
    answers = outcome.part(
        f"answers to {call_id}", lambda got: [m for m in tool_messages(got) if m.tool_call_id == call_id]
    )
    answers.satisfies(
        lambda got: [message.status for message in got] == ["error"],
        'one ToolMessage, with status "error"',
        tip="Each entry of `reply.invalid_tool_calls` needs one error result, under its own id.",
    ).part(f"the answer to {call_id}", lambda got: got[0].text).contains(
        "JSON", sent, tip="A broken call's `args` is the text that was sent. Put all of it in your answer."
    )


def last_text(outcome):
    return outcome.part("last text", lambda got: got[-1].text)


@step(1)
def test_the_model_sees_its_mistakes_and_tries_again(answer):
    broken = together(say("Let me look."), raw_call("fare", UNQUOTED), raw_call("fare", LONG))
    outcome = converse(answer, [broken, GOOD, say("{result}.")], "two broken calls at once, then a good one")
    expect_complaint(outcome, "call_1", UNQUOTED)
    expect_complaint(outcome, "call_2", LONG)
    last_text(outcome).equals("G1 costs 662.", tip="With no good call, the run ends unless you jump.")


@step(2)
def test_good_calls_beside_broken_ones_still_run(answer):
    mixed = together(BAD, GOOD, raw_call("fare", UNQUOTED), call("fare", train="G2"))
    outcome = converse(answer, [mixed, say("Done.")], "two broken calls and two good ones at once")
    outcome.part("trains looked up", lambda _: sorted(looked_up)).equals(
        ["G1", "G2"], tip="The agent runs each good call, once, unless a jump skips the tools."
    )
    expect_complaint(outcome, "call_1", CUT_OFF)
    expect_complaint(outcome, "call_3", UNQUOTED)
    last_text(outcome).equals("Done.")


@step(3)
def test_gives_up_on_the_third_broken_reply_to_this_question(answer):
    earlier = [
        HumanMessage("Fare?"),
        AIMessage("", invalid_tool_calls=[{"name": "fare", "args": "{", "id": "old", "error": None}]),
        ToolMessage("Not JSON.", tool_call_id="old", status="error"),
        AIMessage("I don't know."),
    ]
    twice = together(BAD, raw_call("fare", UNQUOTED))
    script = [twice, GOOD, together(GOOD, BAD), together(say("Sorry."), BAD), twice, say("A sixth try.")]
    sends = "broken, good, partly broken and two broken replies, and a broken one for an earlier question"
    outcome = converse(answer, script, sends, earlier)
    outcome.part("last message", lambda got: got[-1]).satisfies(
        lambda message: message.type == "ai" and message.text == answer.GIVE_UP,
        "AIMessage(GIVE_UP)",
        tip="The fifth reply is the third with only broken calls. They need not come in a row.",
    )
    outcome.part("replies before giving up", lambda got: sum(m.type == "ai" for m in got[:-1])).equals(
        5, tip="Count replies and not calls, only those with no good call, and only since the last question."
    )
    expect_complaint(outcome, "call_8", CUT_OFF)
    expect_complaint(outcome, "call_9", UNQUOTED)


@step(3)
def test_each_conversation_has_its_own_count(answer):
    def overlapping():
        endings = []

        def while_another_traveller_asks(seen):
            endings.append(agent.invoke(question("Platform?"))["messages"][-1].text)
            return BAD

        script = {
            "Fare": [BAD, BAD, while_another_traveller_asks, say("A fourth try.")],
            "Platform": [BAD, say("Platform 4.")],
        }
        agent = create_agent(ScriptedModel(script), [fare], middleware=[answer.repair])
        endings.append(agent.invoke(question("Fare?"))["messages"][-1].text)
        return endings

    called = "a conversation with one broken reply, in the middle of another with three"
    attempt(called, overlapping).part("last texts", list).equals(
        ["Platform 4.", answer.GIVE_UP], tip="Each conversation's own count is in `state['messages']`."
    )
