import pytest
from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit.checks import attempt, run, step

FARE, SEATS = ("get_fare", {"train": "G2"}), ("count_seats", {"train": "G2"})
BOOK = ("book", {"train": "G2", "passengers": ["王芳"]})
OTHER_FARE = ("get_fare", {"train": "G87"})
CALLS = {"fare": FARE, "fare2": OTHER_FARE, "seats": SEATS, "book": BOOK, "book2": BOOK}


def asks(*ids):
    return AIMessage("", tool_calls=[{"name": CALLS[i][0], "args": CALLS[i][1], "id": i} for i in ids])


def result(call_id, status="success"):
    return ToolMessage("A result.", tool_call_id=call_id, name=CALLS[call_id][0], status=status)


def with_id_1(key, status):
    """A reply whose one call has the id "1", as some servers number them, and its result."""
    name, args = CALLS[key]
    reply = AIMessage("", tool_calls=[{"name": name, "args": args, "id": "1"}])
    return [reply, ToolMessage("A result.", tool_call_id="1", name=name, status=status)]


def conversation(*messages):
    return [HumanMessage("Book the G2."), *messages, AIMessage("Booked!")]


@step(1)
@pytest.mark.parametrize(
    ("story", "messages", "expected"),
    [
        (
            "two calls are answered in the other order, and then a third is made",
            [asks("fare", "seats"), result("seats"), result("fare"), asks("book"), result("book")],
            [FARE, SEATS, BOOK],
        ),
        (
            "get_fare fails for G2 and succeeds for G87",
            [asks("fare", "fare2"), result("fare2"), result("fare", "error")],
            [OTHER_FARE],
        ),
        ("a call has no result", [asks("book")], []),
        (
            "three replies use one id: get_fare fails for G87 and succeeds for G2, and book fails",
            [*with_id_1("fare2", "error"), *with_id_1("fare", "success"), *with_id_1("book", "error")],
            [FARE],
        ),
    ],
)
def test_lists_what_succeeded(answer, story, messages, expected):
    attempt(f"succeeded(messages) where {story}", lambda: answer.succeeded(conversation(*messages))).equals(
        expected,
        tip="Pair each call with its result by id, among the results that come straight after its reply.",
    )


@step(2)
@pytest.mark.parametrize(
    ("calls", "expected", "verdict", "tip"),
    [
        ([SEATS, FARE, SEATS, BOOK, SEATS], [FARE, BOOK], True, "Other calls may come anywhere."),
        ([OTHER_FARE, FARE], [FARE], True, "A call with other arguments is passed over."),
        ([BOOK], [("book", {"passengers": ["王芳"]})], True, "Compare only the expected arguments."),
        ([BOOK, FARE], [FARE, BOOK], False, "The order matters."),
        ([OTHER_FARE], [FARE], False, "The values of the expected arguments must match."),
        ([SEATS], [FARE], False, "The name must match."),
        ([("get_fare", {})], [FARE], False, "Every expected argument must be there."),
        ([FARE], [("get_fare", {"date": None})], False, "`get` gives None for a missing argument too."),
        (
            [("get_fare", {"date": None})],
            [("get_fare", {"date": None})],
            True,
            "None is a value like any other.",
        ),
        ([FARE], [FARE, FARE], False, "One call cannot match two pairs."),
        ([FARE], [FARE], True, "An exact match counts too."),
        ([FARE], [], True, "Nothing was expected, so nothing is missing."),
    ],
)
def test_matches_loosely(answer, calls, expected, verdict, tip):
    run(answer.follows, list(calls), list(expected)).equals(verdict, tip=tip)


@step(3)
@pytest.mark.parametrize(
    ("story", "messages", "verdict"),
    [
        (
            "book is asked for after the fare",
            [asks("fare"), result("fare"), asks("book"), result("book")],
            True,
        ),
        ("book is never asked for", [asks("seats"), result("seats")], True),
        ("both are asked for in one reply", [asks("fare", "book"), result("fare"), result("book")], False),
        (
            "get_fare fails first",
            [asks("fare"), result("fare", "error"), asks("book"), result("book")],
            False,
        ),
        (
            "get_fare fails, and count_seats succeeds with the same id",
            [*with_id_1("fare", "error"), *with_id_1("seats", "success"), asks("book"), result("book")],
            False,
        ),
        (
            "only count_seats comes first",
            [asks("seats"), result("seats"), asks("book"), result("book")],
            False,
        ),
        (
            "book is tried and fails, and is tried again after the fare",
            [
                asks("book"),
                result("book", "error"),
                asks("fare"),
                result("fare"),
                asks("book2"),
                result("book2"),
            ],
            False,
        ),
        (
            "get_fare and count_seats both succeed first",
            [asks("fare", "seats"), result("fare"), result("seats"), asks("book"), result("book")],
            True,
        ),
    ],
)
def test_knows_who_waited(answer, story, messages, verdict):
    attempt(
        f"waited(messages, 'get_fare', 'book') where {story}",
        lambda: answer.waited(conversation(*messages), "get_fare", "book"),
    ).equals(verdict, tip="What had succeeded in the messages before the first reply that asks for book?")


@step(3)
def test_takes_the_names_that_it_is_given(answer):
    messages = conversation(asks("seats"), result("seats"), asks("fare"), result("fare"))
    for first, then, verdict in [("count_seats", "get_fare", True), ("get_fare", "count_seats", False)]:
        attempt(
            f"waited(messages, {first!r}, {then!r}) where get_fare is asked for after count_seats",
            lambda first=first, then=then: answer.waited(messages, first, then),
        ).equals(verdict)
