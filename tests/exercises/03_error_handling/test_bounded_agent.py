from langchain.tools import ToolException, tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step, tool_messages

THREAD = {"configurable": {"thread_id": "trip"}}


def numbered(count):
    return "\n".join(f"G{n}" for n in range(count))


@tool
def book() -> str:
    """Book a seat."""
    return "booked"


@tool
def trains(count: int, fail: bool = False) -> str:
    """List this many trains."""
    if fail:
        raise ToolException(numbered(count))
    return numbered(count)


trains.handle_tool_error = True


def converse(answer, model, questions, what_it_does):
    def results():
        agent = answer.build_agent(model, [book, trains])
        # Saving once at the end of each question is quicker, and the agent behaves the same.
        states = [agent.invoke(question(text), THREAD, durability="exit") for text in questions]
        return tool_messages(states[-1]["messages"])

    return attempt(f"an agent whose model {what_it_does}", results)


@step(1)
def test_three_requests_for_each_question(answer):
    model = ScriptedModel({"Hello": [say("Hello.")], "Search": [*[call("trains", count=1)] * 5, say("Oh.")]})
    converse(
        answer, model, ["Hello.", "Search."], "answers one question, then calls a tool over and over"
    ).part("requests for the second question", lambda _: len(model.requests) - 1).equals(
        3, tip="Limit the model, not the tools. Does your limit count a run or a thread?"
    )


@step(2)
def test_two_bookings_in_a_conversation(answer):
    search = call("trains", count=1)
    model = ScriptedModel(
        {
            "One": [call("book"), say("Done.")],
            "More": [together(search, call("book"), call("book"), search), say("Done.")],
        }
    )
    outcome = converse(
        answer, model, ["One seat.", "More."], "books once, and twice more after a new question"
    )
    outcome.part("statuses of book", lambda got: sorted(m.status for m in got if m.text != "G0")).equals(
        ["error", "success", "success"],
        tip="Limit only `book`, count across the thread, and keep the default `exit_behavior`.",
    )


@step(3)
def test_long_results_are_cut(answer):
    calls = [call("trains", count=40), call("trains", count=5), call("trains", count=6, fail=True)]
    model = ScriptedModel([together(*calls), say("Done.")])
    results = converse(answer, model, ["Search."], "gets results of 40 and 5 lines, and an error of 6")
    five = numbered(5)
    results.part("the first result", lambda got: got[0].text).equals(
        f"{five}\n[35 more not shown]",
        tip="Change the result in `wrap_tool_call`, after the handler has run.",
    )
    results.part("the second result", lambda got: got[1].text).equals(five, tip="Five lines fit as they are.")
    results.part("the third result", lambda got: (got[2].status, got[2].text)).equals(
        ("error", f"{five}\n[1 more not shown]"),
        tip="A new `ToolMessage` is a success unless you say otherwise.",
    )
