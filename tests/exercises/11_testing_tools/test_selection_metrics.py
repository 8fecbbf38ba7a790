import pytest
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, raw_call, say, together
from toolcourse.kit.checks import attempt, step

ran = []


@tool
def fare(train: str) -> str:
    """Give a fare."""
    ran.append("fare")
    return "73 yuan"


@tool
def book(train: str) -> str:
    """Book a seat."""
    ran.append("book")
    return "Booked."


FARE, BOOK = call("fare", train="G1"), call("book", train="G1")


def sets(**rows):
    return {question: set(names.split()) for question, names in rows.items()}


def shown(rows):
    """Sets in a fixed order, so that the feedback is the same on every run."""
    return "{" + ", ".join(f"{key}: {{{', '.join(sorted(names))}}}" for key, names in rows.items()) + "}"


@step(1)
@pytest.mark.parametrize(
    ("reply", "what_it_does", "names", "tip"),
    [
        (together(FARE, BOOK, FARE), "calls fare, book and fare", ["book", "fare"], "Read every call."),
        (say("Hello!"), "answers in words", [], "No call is the empty set."),
        (
            together(FARE, raw_call("book", "train=G1")),
            "calls fare, and book with arguments that are not JSON",
            ["book", "fare"],
            "Such a call is in `invalid_tool_calls`.",
        ),
    ],
)
def test_reads_the_choice(answer, reply, what_it_does, names, tip):
    ran.clear()
    model = ScriptedModel([reply, say("Done.")])
    outcome = attempt(
        f"choose(model, [fare, book], '订 G1') with a model that {what_it_does}",
        lambda: answer.choose(model, [fare, book], "订 G1"),
    )
    outcome.part("tools that ran", lambda _: sorted(ran)).equals(
        [], tip="Bind the tools. An agent runs them."
    )
    outcome.part("names", sorted).equals(names, tip=tip)
    outcome.part("questions sent", lambda _: [seen.question for seen in model.requests]).equals(["订 G1"])


@step(2)
@pytest.mark.parametrize(
    ("labels", "choices", "expected"),
    [
        (
            sets(q1="fare", q2="fare book", q3="fare", q4="", q5="book"),
            sets(q5="book", q4="book", q3="book", q2="book fare", q1=""),
            {"book": (2 / 4, 2 / 2), "fare": (1 / 1, 1 / 3)},
        ),
        (
            sets(q1="delay", q2="stops", q3=""),
            sets(q1="cancel", q2="", q3="stops"),
            {"cancel": (0.0, None), "delay": (None, 0.0), "stops": (0.0, 0.0)},
        ),
    ],
)
def test_scores_each_tool(answer, labels, choices, expected):
    outcome = attempt(
        f"per_tool({shown(labels)}, {shown(choices)})", lambda: answer.per_tool(labels, choices)
    )
    outcome.part("tools", sorted).equals(list(expected), tip="Score every name that is needed or chosen.")
    for name, scores in expected.items():
        outcome.part(name, lambda got, name=name: tuple(got[name])).satisfies(
            lambda got, scores=scores: got == pytest.approx(scores),
            f"{name}: {scores}",
            "Precision divides by the times chosen, and recall by the times needed. Pair by question.",
        )


@step(3)
def test_lists_what_changed(answer):
    labels = sets(q7="fare", q2="", q3="fare book", q4="book", q5="fare", q6="book", q1="fare")
    before = sets(q1="", q2="book", q3="fare book", q4="book", q5="fare", q6="", q7="book")
    after = sets(q1="fare", q2="", q3="fare", q4="book fare", q5="fare", q6="fare", q7="fare")
    outcome = attempt(
        f"compare({shown(labels)}, {shown(before)}, {shown(after)})",
        lambda: answer.compare(labels, before, after),
    )
    outcome.part("fixed", lambda got: got[0]).equals(
        ["q7", "q2", "q1"],
        tip="Fixed is wrong before and right after. One wrong choice for another is neither.",
    )
    outcome.part("broken", lambda got: got[1]).equals(
        ["q3", "q4"],
        tip="Broken is right before and wrong after. An extra tool is as wrong as a missing one.",
    )
