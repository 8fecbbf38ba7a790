from langchain.messages import AIMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit.checks import run, step

booked = []


@tool
def weather(city: str) -> str:
    """Give the weather in a city."""
    return f"{city}: rain"


@tool("book")
def book_seats(train: str, passenger: str, seats: int = 1) -> str:
    """Book seats on a train."""
    booked.append(train)
    return f"{seats} on {train} for {passenger}"


@tool
def delays() -> int:
    """Count the late trains."""
    return 0


@tool
def platform() -> str:
    """Give the platform. This tool has a bug."""
    raise KeyError("number")


def asks(call_id, name, **arguments):
    return {"name": name, "args": arguments, "id": call_id}


TOOLS = [book_seats, weather, delays]
RAIN = asks("x7", "weather", city="杭州")
SEAT = asks("b2", "book", passenger="Li Wei", train="G1")
TAXI = asks("t4", "taxi")


def answers_to(answer, calls, tools=TOOLS, text=""):
    return run(answer.answer_calls, AIMessage(text, tool_calls=calls), tools)


def listed(answers, attribute):
    """One attribute of each answer, once the answers are known to be messages."""
    return answers.satisfies(
        lambda got: isinstance(got, list | tuple) and all(isinstance(each, ToolMessage) for each in got),
        "a list of ToolMessages",
        tip="`invoke` returns a `ToolMessage` for a whole call, and a bare result for the arguments alone.",
    ).part(f"each {attribute}", lambda got: [getattr(message, attribute) for message in got])


@step(1)
def test_each_call_gets_its_own_answer(answer):
    answers = answers_to(answer, [RAIN, SEAT, asks("k9", "delays"), asks("a1", "weather", city="Suzhou")])
    listed(answers, "tool_call_id").equals(
        ["x7", "b2", "k9", "a1"], tip="Each call needs one answer, under its own id and in the same order."
    )
    listed(answers, "text").equals(["杭州: rain", "1 on G1 for Li Wei", "0", "Suzhou: rain"])
    listed(answers, "status").equals(["success"] * 4)


@step(1)
def test_each_call_runs_once(answer):
    booked.clear()
    answers = answers_to(answer, [SEAT, {**SEAT, "id": "b3"}])
    listed(answers, "tool_call_id").equals(
        ["b2", "b3"], tip="These calls are alike, but each has its own id."
    )
    answers.part("bookings made", lambda _: len(booked)).equals(2, tip="Every `invoke` makes one booking.")


@step(1)
def test_a_reply_can_have_both_words_and_calls(answer):
    listed(answers_to(answer, [RAIN], text="Let me check."), "tool_call_id").equals(
        ["x7"], tip="This reply has text as well as a call. Only `tool_calls` says what there is to answer."
    )


@step(2)
def test_plain_reply(answer):
    tip = "`tool_calls` is an empty list when the model answers in words."
    for text in ("Have a good trip.", ""):
        answers_to(answer, [], text=text).if_raised(IndexError, tip).equals([], tip=tip)


@step(3)
def test_unknown_tools_do_not_stop_the_others(answer):
    answers = answers_to(answer, [SEAT, TAXI, asks("t5", "taxi"), RAIN]).if_raised(
        KeyError, "There is no tool named taxi. Test the name before you look it up.", saying="taxi"
    )
    listed(answers, "tool_call_id").equals(
        ["b2", "t4", "t5", "x7"], tip="Every call needs an answer, in order."
    )
    listed(answers, "status").equals(
        ["success", "error", "error", "success"], tip="There is no tool named taxi. The other two exist."
    )


@step(3)
def test_a_name_must_match_exactly(answer):
    for name in ("Delays", "delay", "delays_today"):
        listed(answers_to(answer, [asks("d1", name)]), "status").equals(
            ["error"], tip=f"There is a tool named delays, and none named {name}."
        )


@step(3)
def test_the_error_names_the_tools_that_were_passed_in(answer):
    tip = "Tell the model what it can use instead, from the list that was passed in."
    first = answers_to(answer, [TAXI])
    listed(first, "text").contains("book", "weather", "delays", tip=tip)
    fewer = answers_to(answer, [TAXI, RAIN], [delays]).after(first)
    listed(fewer, "status").equals(["error", "error"], tip="This time, delays is the only tool.")
    fewer.part("the first text", lambda got: got[0].text).contains("delays").lacks("weather", tip=tip)


@step(3)
def test_a_tool_that_crashes_is_not_an_unknown_tool(answer):
    answers = answers_to(answer, [asks("p1", "platform")], [platform, weather])
    # The task leaves it open whether the tool's own error is raised or reported.
    if not isinstance(answers.error, KeyError):
        listed(answers, "text").lacks(
            "weather", tip="platform exists. It raised a KeyError of its own, which says nothing of its name."
        )
