from copy import deepcopy

from langchain.agents import create_agent
from langchain.messages import HumanMessage, ToolMessage
from langchain.tools import ToolRuntime, tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, reply_to_call, step

HIDDEN = "[REDACTED_PHONE]"
REMARK = "Our helpline is 19512345678."
BOOKINGS = {
    "E1": {
        "train": "G87",
        "seat": "12F",
        "note": "Needs a ramp",
        "id_number": "X555",
        "phone": "13900000000",
    },
    "E2": {
        "passenger": "Maya Singh",
        "train": "G36",
        "seat": "3A",
        "seat_mate": "Li Wei",
        "visa": {"no": "V77"},
    },
}


def read_by_model(answer, *results, said="Any news?"):
    """One reply fetches all of these results. Returns the conversation as the model then has it."""

    def converse():
        @tool
        def inbox(place: int, runtime: ToolRuntime) -> ToolMessage:
            """Read one message."""
            return ToolMessage(**deepcopy(results[place]), name="inbox", tool_call_id=runtime.tool_call_id)

        calls = together(say(REMARK), *(call("inbox", place=place) for place in range(len(results))))
        model = ScriptedModel([calls, say("Done.")])
        create_agent(model, [inbox], middleware=answer.privacy()).invoke({"messages": [HumanMessage(said)]})
        return model.requests[-1].messages

    return attempt(f"an agent that is told {said!r} and gets the results {list(results)}", converse)


def texts_of_results(messages):
    return [str(message.text) for message in messages if message.type == "tool"]


@step(1)
def test_only_the_listed_fields_leave_the_tool(answer):
    stored = deepcopy(BOOKINGS)
    get_booking = attempt("make_get_booking(bookings)", lambda: answer.make_get_booking(stored)).value
    for number, shown, private in [
        ("E1", ["G87", "12F", "Needs a ramp"], ["X555", "13900000000"]),
        ("E2", ["G36", "3A"], ["Maya", "Li Wei", "V77"]),
    ]:
        reply = reply_to_call(get_booking, number=number).after(f"with the booking {BOOKINGS[number]}")
        reply.if_raised(KeyError, "Not every booking has a note.", saying="note").contains(*shown)
        everything = reply.part("text and artifact", lambda message: f"{message.text} {message.artifact}")
        everything.lacks(*private, tip="Name the fields that may leave, and not those that may not.")
    attempt("the bookings after those calls", lambda: stored).equals(
        BOOKINGS, "Build a new dict for the result."
    )


@step(2)
def test_every_phone_number_is_hidden(answer):
    blocks = [{"type": "text", "text": "First. "}, {"type": "text", "text": "Ring 15012345678."}]
    outcome = read_by_model(
        answer,
        {"content": "请致电13800138000联系, or tel_10987654321"},
        {"content": "13800138000,19900000001"},
        {"content": "No reply from 18611112222.", "status": "error"},
        {"content": blocks},
    ).if_raised(TypeError, "A result's `content` can be a list of blocks.", saying="expected string")
    outcome.part("the results that the model read", texts_of_results).equals(
        [
            f"请致电{HIDDEN}联系, or tel_{HIDDEN}",
            f"{HIDDEN},{HIDDEN}",
            f"No reply from {HIDDEN}.",
            f"First. Ring {HIDDEN}.",
        ],
        "Every result counts, and a phone number may touch anything but a digit.",
    )


@step(3)
def test_nothing_else_changes(answer):
    others = "Parcels 138001380001 and 913800138000, codes 1380013800 and 23800138000."
    picture = {"type": "image", "url": "https://rail.example/map.png"}
    said = "Text me on 13700001111 please."
    outcome = read_by_model(
        answer,
        {"content": others},
        {"content": "Busy: 18611112222", "status": "error", "artifact": ["18611112222"]},
        {"content": [{"type": "text", "text": "Ring 15012345678."}, picture]},
        said=said,
    )
    outcome.part("the traveller's message", lambda seen: seen[0].text).equals(
        said, "The traveller gave this number on purpose, and a tool may need it."
    )
    outcome.part("the model's first reply", lambda seen: seen[1].text).equals(REMARK, "Only results change.")
    outcome.part("the first result", lambda seen: seen[-3].text).equals(
        others, "None of these is a phone number."
    )
    details = outcome.part(
        "the second result", lambda seen: (seen[-2].name, seen[-2].status, seen[-2].artifact)
    )
    details.equals(
        ("inbox", "error", ["18611112222"]), "A result keeps its name, its status and its artifact."
    )
    outcome.part("the third result's last block", lambda seen: seen[-1].content[-1]).equals(
        picture, "Blocks that are not text stay as they are."
    )
