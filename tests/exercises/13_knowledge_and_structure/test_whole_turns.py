from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step


def turn(name, calls=0, answered=True):
    """A question, any calls in one reply with their results, and an answer. Each text names its message."""
    ids = [f"result {name}{number}" for number in range(1, calls + 1)]
    asks = AIMessage(f"calls {name}", tool_calls=[{"name": "fare", "args": {}, "id": each} for each in ids])
    work = [asks, *(ToolMessage(each, tool_call_id=each) for each in ids)] if calls else []
    return [HumanMessage(f"human {name}"), *work, *([AIMessage(f"answer {name}")] if answered else [])]


def texts(messages):
    return [str(message.text) for message in messages]


def expect_kept(answer, messages, limit, expected, tip):
    def observe():
        given = list(messages)
        return texts(answer.recent(given, limit)), texts(given)

    outcome = attempt(f"recent({texts(messages)}, limit={limit})", observe)
    outcome.part("kept", lambda seen: seen[0]).equals(texts(expected), tip)
    outcome.part("the list that was given", lambda seen: seen[1]).equals(texts(messages), "Make a new list.")


@tool
def fare() -> str:
    """Give the fare."""
    return "73 yuan"


@step(1)
def test_keeps_the_latest_turns_that_fit(answer):
    a, b, c, d = turn("A"), turn("B", calls=2), turn("C"), turn("D", answered=False)
    for limit, expected in [(2, d), (3, c + d), (5, c + d), (7, c + d), (8, b + c + d), (50, a + b + c + d)]:
        tip = "The turns have 2, 5, 2 and 1 messages. Count back, and stop at one that does not fit."
        expect_kept(answer, a + b + c + d, limit, expected, tip)
    again = c + b + c + d
    expect_kept(answer, again, 4, c + d, "A traveller can say the same thing twice, so go by position.")


@step(2)
def test_keeps_the_last_turn_whole(answer):
    last = turn("B", calls=3, answered=False)
    for limit in (1, 4):
        expect_kept(
            answer, turn("A") + last, limit, last, "The model needs the question that it is working on."
        )


@step(2)
def test_keeps_a_system_message_for_free(answer):
    system, a, b, c = [SystemMessage("system")], turn("A"), turn("B"), turn("C", calls=1, answered=False)
    for limit, expected in [(2, c), (5, b + c), (7, a + b + c), (50, a + b + c)]:
        tip = "The system message comes first, once, and takes none of the places."
        expect_kept(answer, system + a + b + c, limit, system + expected, tip)
    aside = [*a, SystemMessage("about A")]
    expect_kept(answer, aside + c, 3, c, "A system message that is not at the start belongs to its turn.")


@step(3)
def test_shortens_each_request_and_not_the_state(answer):
    history = turn("A", calls=1) + turn("B") + turn("C", answered=False)

    def converse():
        model = ScriptedModel([together(call("fare"), call("fare")), say("Done.")])
        agent = create_agent(model, [fare], middleware=[answer.send_recent(4)])
        state = agent.invoke({"messages": history})
        return [len(request.messages) for request in model.requests], len(state["messages"])

    outcome = attempt(
        f"an agent with send_recent(4) that gets {texts(history)} and makes two calls", converse
    )
    outcome.part("the number of messages in each request", lambda seen: seen[0]).equals(
        [3, 4], "Turns B and C fit at first. Once C has its calls and results, only C does."
    )
    outcome.part("the number of messages in the state", lambda seen: seen[1]).equals(
        11, "Change the request, and leave the state alone."
    )
