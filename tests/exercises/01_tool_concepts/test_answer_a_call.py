from langchain.messages import AIMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit.checks import run, step


@tool
def platform(train: str) -> str:
    """Give a train's platform."""
    return f"{train}: platform {len(train)}"


@tool
def weather(city: str) -> str:
    """Give the weather in a city."""
    return f"{city}: rain"


TOOLS = [platform, weather]
RAIN = {"name": "weather", "args": {"city": "杭州"}, "id": "x7"}
G1 = {"name": "platform", "args": {"train": "G1"}, "id": "b2"}
G87 = {"name": "platform", "args": {"train": "G87"}, "id": "k9"}
TAXI = {"name": "book_taxi", "args": {}, "id": "t4"}


def answers_to(answer, calls, tools=TOOLS, text=""):
    return run(answer.answer_calls, AIMessage(text, tool_calls=calls), tools).satisfies(
        lambda got: all(isinstance(message, ToolMessage) for message in got),
        "a list of ToolMessages",
        tip="Run the tool that each call names. Given only the arguments, `invoke` returns a bare result.",
    )


@step(1)
def test_each_call_gets_its_own_answer(answer):
    answers = answers_to(answer, [RAIN, G1, G87])
    answers.part("ids", lambda got: [m.tool_call_id for m in got]).equals(
        ["x7", "b2", "k9"], tip="A provider rejects the conversation unless every call's id is answered."
    )
    answers.part("texts", lambda got: [m.text for m in got]).equals(
        ["杭州: rain", "G1: platform 2", "G87: platform 3"], tip="Run the tool that each call names."
    )


@step(1)
def test_a_reply_can_have_both_words_and_calls(answer):
    answers_to(answer, [G87], text="Let me check.").part(
        "ids", lambda got: [m.tool_call_id for m in got]
    ).equals(["k9"], tip="This reply has text as well as a call. Decide by `tool_calls`, not by `content`.")


@step(2)
def test_plain_reply(answer):
    run(answer.answer_calls, AIMessage("Have a good trip."), TOOLS).equals(
        [], tip="`tool_calls` is an empty list when the model answers in words."
    )


@step(3)
def test_unknown_tool_does_not_stop_the_others(answer):
    answers_to(answer, [G1, TAXI, RAIN]).part(
        "ids and statuses", lambda got: [(m.tool_call_id, m.status) for m in got]
    ).equals(
        [("b2", "success"), ("t4", "error"), ("x7", "success")],
        tip="The call to book_taxi needs an answer too, marked as an error.",
    )


@step(3)
def test_the_error_names_the_real_tools(answer):
    tip = "Tell the model what it can use instead, from the list that was passed in."
    answers_to(answer, [TAXI]).part("text", lambda got: got[0].text).contains("platform", "weather", tip=tip)
    answers_to(answer, [TAXI], [weather]).part("text", lambda got: got[0].text).lacks("platform", tip=tip)
