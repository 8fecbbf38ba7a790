from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain.agents.middleware.tool_call_limit import ToolCallLimitExceededError
from langchain.tools import ToolException, tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step, tool_messages

booked = []


def numbered(count):
    return "\n".join(f"G{n}" for n in range(count))


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


@tool
def book(train: str) -> str:
    """Book a seat."""
    booked.append(train)
    if train == "G15":
        raise ToolException("The confirmation was lost.")
    return "booked"


@tool
def bookings() -> str:
    """List the bookings."""
    return "listed"


@tool
def echo(content: str | list, fail: bool = False) -> str | list:
    """Give this content as the result, or as an error."""
    if fail:
        raise ToolException(content)
    return content


book.handle_tool_error = echo.handle_tool_error = True
LOOK = call("bookings")


def agent_for(answer, model):
    called = "build_agent(model, [book, bookings, echo])"
    return attempt(called, lambda: answer.build_agent(model, [book, bookings, echo])).value


def ask(agent, thread_id, text, what_it_does):
    """The messages that one question adds to a conversation."""

    def added():
        # Saving once at the end of each question is quicker, and the agent behaves the same.
        state = agent.invoke(question(text), {"configurable": {"thread_id": thread_id}}, durability="exit")
        asked = max(n for n, message in enumerate(state["messages"]) if message.type == "human")
        return state["messages"][asked + 1 :]

    return attempt(f"a question on thread {thread_id!r} where the model {what_it_does}", added).if_raised(
        (ModelCallLimitExceededError, ToolCallLimitExceededError), "Keep the default `exit_behavior`."
    )


def statuses(outcome):
    return outcome.part("statuses", lambda added: sorted(m.status for m in tool_messages(added)))


@step(1)
def test_three_requests_for_each_question(answer):
    model = ScriptedModel([together(LOOK, LOOK), *[LOOK] * 4, say("Oh.")])
    agent = agent_for(answer, model)
    first = ask(agent, "trip", "Search.", "calls a tool over and over")
    first.part("requests", lambda _: len(model.requests)).equals(
        3, tip="Count requests to the model. Its first reply here makes two calls."
    )
    ask(agent, "trip", "Again.", "does the same").after(first).part(
        "requests for the second question", lambda _: len(model.requests) - 3
    ).equals(3, tip="A run is one question, and a thread is the whole conversation.")


@step(2)
def test_two_bookings_in_a_conversation(answer):
    booked.clear()
    seat = call("book", train="G1")
    script = {
        "Many": [together(seat, seat, seat), seat, say("Done.")],
        "First": [call("book", train="G15"), say("Done.")],
        "More": [together(LOOK, seat, seat, LOOK, LOOK), say("Done.")],
    }
    agent = agent_for(answer, ScriptedModel(script))

    many = ask(agent, "group", "Many.", "books three times at once, then again")
    many.part("last text", lambda added: added[-1].text).equals(
        "Done.", tip="A refusal must not end the run."
    )
    many.part("times that book ran", lambda _: len(booked)).equals(2)
    statuses(many).equals(["error", "error", "success", "success"])

    booked.clear()
    first = ask(agent, "trip", "First.", "books once, which ends in an error")
    first.after(many).part("times that book ran on 'trip'", lambda _: len(booked)).equals(
        1, tip="Each conversation has two bookings of its own."
    )
    more = ask(agent, "trip", "More.", "calls book twice and bookings three times").after(first)
    more.part("times that book ran on 'trip'", lambda _: len(booked)).equals(
        2, tip="Count every run of `book` in the thread, whatever came of it, and no other tool's."
    )
    statuses(more).equals(["error"] + ["success"] * 4, tip="Only one call, of `book`, is over the limit.")


@step(3)
def test_long_results_are_cut(answer):
    five = numbered(5)
    cases = [
        ("40 lines", numbered(40), f"{five}\n[35 more not shown]"),
        ("5 lines", five, five),
        ("5 lines and a final line break", f"{five}\n", f"{five}\n"),
        ("7 lines, some empty", "A\n\nB\n\nC\n\nD", "A\n\nB\n\nC\n[2 more not shown]"),
        ("one block of 8 lines", blocks(numbered(8)), f"{five}\n[3 more not shown]"),
    ]
    calls = [call("echo", content=content) for _, content, _ in cases]
    error = call("echo", content=numbered(6), fail=True)
    short, long = blocks("A", "B"), blocks(numbered(4), numbered(4))
    script = [
        together(*calls),
        together(error, call("echo", content=short), call("echo", content=long)),
        say("Done."),
    ]
    model = ScriptedModel(script)

    outcome = ask(agent_for(answer, model), "trip", "Search.", "gets results of many lengths")
    # What counts is what the model is sent, and by now the first results have been sent twice.
    sent = outcome.part("results", lambda _: tool_messages(model.requests[-1].messages))
    for n, (story, _, expected) in enumerate(cases):
        sent.part(f"the result of {story}", lambda got, n=n: got[n].text).equals(expected)
    sent.part("the error of 6 lines", lambda got: got[-3].text).equals(f"{five}\n[1 more not shown]")
    sent.part("the status of that error", lambda got: got[-3].status).equals(
        "error", tip="A new `ToolMessage` is a success unless you say otherwise."
    )
    sent.part("the result of two short blocks", lambda got: got[-2].content).equals(short)
    sent.part("the result of two blocks of 4 lines", lambda got: got[-1].text).satisfies(
        lambda text: len(text.splitlines()) == 6 and text.endswith("more not shown]"),
        "five lines, and a sixth that counts the rest",
        tip="A message's `text` has the text of all its blocks.",
    )
