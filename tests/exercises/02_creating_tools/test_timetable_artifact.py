from itertools import count

from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit import rail
from toolcourse.kit.checks import attempt, reply_to_call, run, step

OLD, NEW = rail.trains_from("Suzhou"), rail.trains_from("Chengdu")
ASKED, ANSWERED = HumanMessage("What leaves?"), AIMessage("There you are.")
PAIR = "With `response_format`, every `return` has to give a pair."
call_numbers = count(1)


def expect(answer, station, summary):
    message = reply_to_call(answer.timetable, station=station).if_raised(ValueError, PAIR, saying="two-tuple")
    message.part("artifact", lambda m: m.artifact).satisfies(
        lambda got: got is not None,
        "a list as the artifact",
        tip="The artifact is the second of a pair, and is kept only if `@tool` has the `response_format`.",
    ).equals(rail.trains_from(station))
    message.part("content", lambda m: m.text).equals(summary)


def result(artifact, name="timetable", status="success"):
    call_id = f"call_{next(call_numbers)}"
    return ToolMessage("...", tool_call_id=call_id, name=name, artifact=artifact, status=status)


def exchange(*results):
    """A reply with a call for each of these results, followed by the results."""
    calls = [{"name": each.name, "args": {}, "id": each.tool_call_id} for each in results]
    return [AIMessage("", tool_calls=calls), *results]


def drawn_after(answer, story, *messages):
    conversation = [ASKED, *messages]
    return attempt(f"table_to_draw, after {story}", lambda: answer.table_to_draw(conversation))


@step(1)
def test_summary_for_the_model_and_trains_for_the_app(answer):
    expect(answer, "Shanghai", "4 trains leave Shanghai, from 07:30 to 13:40.")
    expect(answer, "Xi'an", "2 trains leave Xi'an, from 14:20 to 16:00.")
    expect(answer, "Chengdu", "1 train leaves Chengdu, at 09:10.")


@step(2)
def test_no_trains(answer):
    expect(answer, "拉萨", "No trains leave 拉萨.")
    expect(answer, "lhasa", "No trains leave lhasa.")


@step(3)
def test_finds_the_latest_table(answer):
    tip = "Chengdu's is the last result of `timetable`."
    in_turn = [*exchange(result(OLD)), *exchange(result(NEW)), ANSWERED]
    drawn_after(answer, "timetables for Suzhou, then Chengdu, then an answer", *in_turn).equals(NEW, tip=tip)
    at_once = exchange(result(OLD), result(NEW))
    drawn_after(answer, "timetables for Suzhou and Chengdu in one reply", *at_once).equals(NEW, tip=tip)
    drawn_after(answer, "a timetable and then an empty one", *at_once, *exchange(result([]))).equals(
        [], tip="An empty table is still the latest result."
    )


@step(3)
def test_skips_other_results(answer):
    for name in ("seat_map", "bus_timetable", "timetable_changes"):
        messages = [*exchange(result(NEW)), *exchange(result(["1A"], name)), ANSWERED]
        drawn_after(answer, f"a timetable and then a result of {name}", *messages).equals(
            NEW, tip="Other tools have artifacts too. A message's `name` says whose it is."
        )
    for artifact in (None, OLD):
        messages = [*exchange(result(NEW)), *exchange(result(artifact, status="error")), ANSWERED]
        drawn_after(answer, "a timetable and then a failed one", *messages).equals(
            NEW, tip="Whatever its artifact, a message's `status` says whether the call succeeded."
        )


@step(3)
def test_looks_only_at_the_latest_turn(answer):
    tip = "The app also asks before anyone has spoken."
    run(answer.table_to_draw, []).if_raised((IndexError, ValueError), tip).equals(None, tip=tip)
    drawn_after(answer, "an answer that used no tool", ANSWERED).equals(None)
    earlier = [*exchange(result(OLD)), ANSWERED, ASKED]
    for story, latest in [("no reply", []), ("a failed call", exchange(result(None, status="error")))]:
        drawn_after(answer, f"a timetable, then a new question with {story}", *earlier, *latest).equals(
            None, tip="The only table belongs to an earlier question."
        )
    drawn_after(answer, "two questions, each with a timetable", *earlier, *exchange(result(NEW))).equals(NEW)


@step(3)
def test_leaves_the_conversation_as_it_was(answer):
    conversation = [ASKED, *exchange(result(NEW)), ANSWERED]
    run(answer.table_to_draw, conversation).part(
        "messages afterwards", lambda _: [message.type for message in conversation]
    ).equals(["human", "ai", "tool", "ai"], tip="The app still needs the conversation, in its order.")
