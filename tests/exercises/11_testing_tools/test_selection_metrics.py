from collections.abc import Set

import pytest
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, raw_call, rogue_call, say, together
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
        (say("I could book it."), "answers in words", [], "No call is the empty set."),
        (together(say("One moment."), BOOK), "speaks, and calls book", ["book"], "A reply can do both."),
        (rogue_call("Book_hotel"), "makes up a tool", ["Book_hotel"], "A wrong choice is still a choice."),
        (
            together(raw_call("fare", "G1"), raw_call("book", "G1")),
            "calls fare and book, both with arguments that are not JSON",
            ["book", "fare"],
            "Such calls are in `invalid_tool_calls`.",
        ),
        (
            together(FARE, raw_call("book", "train=G1")),
            "calls fare, and book with arguments that are not JSON",
            ["book", "fare"],
            "Such a call is in `invalid_tool_calls`.",
        ),
    ],
)
def test_reads_the_choice(answer, reply, what_it_does, names, tip):
    def observe():
        ran.clear()
        model = ScriptedModel([reply, say("Done.")])
        choice = answer.choose(model, [fare, book], "订 G1")
        requests = [(seen.question, sorted(seen.tool_names)) for seen in model.requests]
        return {"choice": choice, "ran": sorted(ran), "requests": requests}

    outcome = attempt(f"choose(model, [fare, book], '订 G1') with a model that {what_it_does}", observe)
    outcome.part("tools that ran", lambda seen: seen["ran"]).equals(
        [], tip="`bind_tools` offers the tools and runs none. An agent runs them."
    )
    outcome.part("questions and tools sent", lambda seen: seen["requests"]).equals(
        [("订 G1", ["book", "fare"])], tip="Ask once, with the question as it is and every tool on offer."
    )
    outcome.part("names", lambda seen: sorted(seen["choice"])).equals(names, tip=tip)
    outcome.part("the choice", lambda seen: seen["choice"]).satisfies(
        lambda choice: isinstance(choice, Set), "a set", tip="Only a set can equal a label."
    )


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
        (
            sets(q1="book", q2="book", q3="book_hotel", q4="book book_hotel", q5="book"),
            sets(q1="book", q2="book_hotel", q3="book_hotel book", q4="book_hotel book", q5=""),
            {"book": (2 / 3, 2 / 4), "book_hotel": (2 / 3, 2 / 2)},
        ),
        (sets(q1=""), sets(q1=""), {}),
    ],
)
def test_scores_each_tool(answer, labels, choices, expected):
    outcome = attempt(
        f"per_tool({shown(labels)}, {shown(choices)})", lambda: answer.per_tool(labels, choices)
    ).if_raised(ZeroDivisionError, "Where there is nothing to divide by, give None.")
    outcome.part("tools", sorted).equals(
        list(expected), tip="Score the names that are needed or chosen, and no others."
    )
    for name, scores in expected.items():
        outcome.part(name, lambda got, name=name: tuple(got[name])).satisfies(
            lambda got, scores=scores: got == pytest.approx(scores),
            f"{name}: {scores}",
            "Precision is hits over times chosen, and recall is hits over times needed: unrounded, or None.",
        )


@step(3)
def test_lists_what_changed(answer):
    labels = sets(q7="fare", q2="", q8="", q3="fare book", q4="book", q5="fare", q6="book", q1="fare", q9="")
    before = sets(q1="fare book", q2="book", q3="fare book", q4="book", q5="fare", q6="", q7="", q8="", q9="")
    after = sets(
        q9="", q1="fare", q2="", q3="fare", q4="book fare", q5="fare", q6="fare", q7="fare", q8="book"
    )
    outcome = attempt(
        f"compare({shown(labels)}, {shown(before)}, {shown(after)})",
        lambda: answer.compare(labels, before, after),
    )
    for position, name, questions, tip in [
        (0, "fixed", ["q7", "q2", "q1"], "Fixed is unequal to the label before, and equal to it after."),
        (1, "broken", ["q8", "q3", "q4"], "Broken is equal to the label before, and unequal to it after."),
    ]:
        listed = outcome.part(name, lambda got, position=position: list(got[position]))
        listed.part(f"{name}, sorted", sorted).equals(sorted(questions), tip=tip)
        listed.equals(questions, tip="Keep the order of `labels`.")


@step(3)
def test_a_choice_that_stays_wrong_is_neither(answer):
    labels, choices = sets(q1="fare"), sets(q1="book")
    attempt(
        f"compare({shown(labels)}, {shown(choices)}, {shown(choices)})",
        lambda: answer.compare(labels, choices, choices),
    ).part("fixed and broken", lambda got: [list(each) for each in got]).equals(
        [[], []], tip="This choice was wrong before the change too."
    )
