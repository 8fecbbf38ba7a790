from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, raw_call, say, together
from toolcourse.kit.checks import attempt, step, tool_messages

CUT_OFF = '{"train": "G8'
UNQUOTED = "{train: 和谐号}"
GOOD = call("fare", train="G1")
BAD = raw_call("fare", CUT_OFF)


@tool
def fare(train: str) -> str:
    """Give a train's fare."""
    return f"{train} costs 662"


def converse(answer, script, what_it_sends, history=()):
    """The messages that a run adds after the question."""

    def added():
        agent = create_agent(ScriptedModel(script), [fare], middleware=[answer.repair])
        return agent.invoke({"messages": [*history, HumanMessage("Fare?")]})["messages"][len(history) + 1 :]

    return attempt(f"an agent whose model sends {what_it_sends}", added)


def expect_complaint(outcome, call_id, sent):
    outcome.satisfies(
        lambda got: any(m.tool_call_id == call_id and m.status == "error" for m in tool_messages(got)),
        f'a ToolMessage for {call_id} with status "error"',
        tip="Each entry of `reply.invalid_tool_calls` needs an answer under its own id.",
    ).part(
        f"the answer to {call_id}",
        lambda got: next(m.text for m in tool_messages(got) if m.tool_call_id == call_id),
    ).contains(
        "JSON", sent, tip="Write the answer yourself. A broken call's `args` is the text that was sent."
    )


def last_text(outcome):
    return outcome.part("last text", lambda got: got[-1].text)


@step(1)
def test_the_model_sees_its_mistakes_and_tries_again(answer):
    script = [together(BAD, raw_call("fare", UNQUOTED)), GOOD, say("{result}.")]
    outcome = converse(answer, script, "two broken calls at once, then a good one")
    expect_complaint(outcome, "call_1", CUT_OFF)
    expect_complaint(outcome, "call_2", UNQUOTED)
    last_text(outcome).equals("G1 costs 662.", tip="With no good call, the run ends unless you jump.")


@step(2)
def test_good_calls_beside_a_broken_one_still_run(answer):
    outcome = converse(answer, [together(GOOD, BAD), say("Done.")], "a good call and a broken one at once")
    outcome.satisfies(
        lambda got: [m.text for m in got].count("G1 costs 662") == 1,
        "the result of the good call",
        tip="A jump to the model skips the tools. Where does the agent go if you do not jump?",
    )
    expect_complaint(outcome, "call_2", CUT_OFF)


@step(3)
def test_gives_up_on_the_third_broken_reply_to_this_question(answer):
    earlier = [
        HumanMessage("Platform?"),
        AIMessage("", invalid_tool_calls=[{"name": "fare", "args": "{", "id": "old", "error": None}]),
        ToolMessage("Not JSON.", tool_call_id="old", status="error"),
        AIMessage("I don't know."),
    ]
    script = [BAD, together(GOOD, BAD), BAD, BAD, say("A fifth try.")]
    sends = "broken, partly broken, broken and broken replies, and sent a broken one for an earlier question"
    outcome = converse(answer, script, sends, earlier)
    last_text(outcome).equals(answer.GIVE_UP, tip="Count the broken replies in `state['messages']`.")
    outcome.part("replies before giving up", lambda got: sum(m.type == "ai" for m in got[:-1])).equals(
        4, tip="Count only replies with no good call, and only since the last `HumanMessage`."
    )
    expect_complaint(outcome, "call_6", CUT_OFF)
