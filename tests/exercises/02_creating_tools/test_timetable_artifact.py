from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit import rail
from toolcourse.kit.checks import attempt, reply_to_call, run, step

OLD, NEW = rail.trains_from("Suzhou"), rail.trains_from("Chengdu")
ASKED = HumanMessage("What leaves?")


def expect(answer, station, summary, tip):
    message = reply_to_call(answer.timetable, station=station)
    message.part("content", lambda m: m.content).equals(summary, tip=tip)
    message.part("artifact", lambda m: m.artifact).equals(rail.trains_from(station), tip=tip)


def result(artifact, name="timetable", status="success"):
    """A call and its result."""
    return [
        AIMessage("", tool_calls=[{"name": name, "args": {}, "id": "1"}]),
        ToolMessage("...", tool_call_id="1", name=name, artifact=artifact, status=status),
    ]


def drawn_after(answer, story, *messages):
    conversation = [ASKED, *messages, AIMessage("There you are.")]
    return attempt(f"table_to_draw, after {story}", lambda: answer.table_to_draw(conversation))


@step(1)
def test_summary_for_the_model_and_trains_for_the_app(answer):
    tip = "Return a pair, and tell `@tool` so with `response_format`."
    expect(answer, "Shanghai", "4 trains leave Shanghai, from 07:30 to 13:40.", tip)
    expect(answer, "Xi'an", "2 trains leave Xi'an, from 14:20 to 16:00.", tip)
    expect(answer, "Chengdu", "1 train leaves Chengdu, at 09:10.", "One train has a sentence of its own.")


@step(2)
def test_no_trains(answer):
    expect(answer, "拉萨", "No trains leave 拉萨.", "Every `return` needs a pair, this one too.")


@step(3)
def test_finds_the_latest_table(answer):
    drawn_after(answer, "timetables for Suzhou and then Chengdu", *result(OLD), *result(NEW)).equals(
        NEW, tip="The last message is the model's answer. Look for the last result before it."
    )
    drawn_after(answer, "a timetable and then an empty one", *result(OLD), *result([])).equals(
        [], tip="An empty table is still the latest result."
    )


@step(3)
def test_skips_other_results(answer):
    drawn_after(answer, "a timetable and then a seat map", *result(NEW), *result(["1A"], "seat_map")).equals(
        NEW, tip="Other tools have artifacts too. Check the message's `name`."
    )
    drawn_after(answer, "a timetable and a refused call", *result(NEW), *result(None, status="error")).equals(
        NEW, tip="A refused call has no artifact. Check the message's `status`."
    )


@step(3)
def test_looks_only_at_the_latest_turn(answer):
    run(answer.table_to_draw, []).equals(None, tip="The app also asks before anyone has spoken.")
    drawn_after(answer, "an answer that used no tool").equals(None)
    drawn_after(answer, "a timetable and then a new question", *result(OLD), ASKED).equals(
        None, tip="That table belongs to an earlier question."
    )
    drawn_after(answer, "two questions, each with a timetable", *result(OLD), ASKED, *result(NEW)).equals(NEW)
