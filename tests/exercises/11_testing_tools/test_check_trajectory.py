from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit.checks import attempt, run, step

FARE, SEATS = ("get_fare", {"train": "G2"}), ("count_seats", {"train": "G2"})
BOOK = ("book", {"train": "G2", "passengers": ["王芳"]})
OTHER_FARE = ("get_fare", {"train": "G87"})
RULES, HOTEL = ("get_fare_rules", {"train": "G2"}), ("book_hotel", {})
CALLS = {
    "fare": FARE,
    "fare2": OTHER_FARE,
    "seats": SEATS,
    "book": BOOK,
    "book2": BOOK,
    "rules": RULES,
    "hotel": HOTEL,
}
NEXT_TURN = [AIMessage("Shall I go on?"), HumanMessage("Yes.")]


def asks(*ids):
    calls = [{"name": CALLS[i][0], "args": CALLS[i][1], "id": i} for i in ids]
    return AIMessage("One moment.", tool_calls=calls)


def result(call_id, status="success"):
    return ToolMessage("A result.", tool_call_id=call_id, name=CALLS[call_id][0], status=status)


def answered(*ids, status="success"):
    """A reply with these calls, and their results."""
    return [asks(*ids), *(result(call_id, status) for call_id in ids)]


def with_id_1(key, status):
    """A reply whose one call has the id "1", as some servers number them, and its result."""
    name, args = CALLS[key]
    reply = AIMessage("", tool_calls=[{"name": name, "args": args, "id": "1"}])
    return [reply, ToolMessage("A result.", tool_call_id="1", name=name, status=status)]


def conversation(*messages):
    return [HumanMessage("Book the G2."), *messages, AIMessage("Booked!")]


@step(1)
def test_lists_what_succeeded(answer):
    def expect(story, messages, calls, tip):
        attempt(
            f"succeeded(messages) where {story}", lambda: list(answer.succeeded(conversation(*messages)))
        ).part("calls", lambda pairs: [tuple(pair) for pair in pairs]).equals(calls, tip=tip)

    expect(
        "two calls are answered in the other order, and then a third is made",
        [asks("fare", "seats"), result("seats"), result("fare"), *answered("book")],
        [FARE, SEATS, BOOK],
        "All three succeeded. Their order is that of each reply's `tool_calls`.",
    )
    expect(
        "get_fare fails for G2 and succeeds for G87, and the results come in the other order",
        [asks("fare", "fare2"), result("fare2"), result("fare", "error")],
        [OTHER_FARE],
        "Only `tool_call_id` says whose result it is, and only `status` how it went.",
    )
    expect(
        "one of two calls has no result",
        [asks("book", "fare"), result("fare")],
        [FARE],
        "A call with no result has not succeeded.",
    )
    expect(
        "three replies use one id: get_fare fails for G87 and succeeds for G2, and book fails",
        [*with_id_1("fare2", "error"), *with_id_1("fare", "success"), *with_id_1("book", "error")],
        [FARE],
        "An id counts only among the results that come straight after its reply.",
    )
    expect(
        "book has no result, and two later calls succeed with its id",
        [with_id_1("book", "success")[0], *with_id_1("fare", "success"), *with_id_1("seats", "success")],
        [FARE, SEATS],
        "An id counts only among the results that come straight after its reply.",
    )
    expect(
        "the same booking succeeds in two turns",
        [*answered("book"), *NEXT_TURN, *answered("book2")],
        [BOOK, BOOK],
        "Every call counts, in every turn. A booking that was made twice is what a test should find.",
    )
    expect(
        "a successful result has no name, and its text begins with 'Error'",
        [asks("fare"), ToolMessage("Error margin: 2 yuan.", tool_call_id="fare")],
        [FARE],
        "The name is in the call, and the outcome is in the result's `status`.",
    )
    expect("no tool is called", [], [], "No call means an empty list.")


@step(2)
def test_matches_loosely(answer):
    no_date = ("get_fare", {"date": None})
    route = ("search", {"origin": "Xi'an", "to": "Beijing"})
    for calls, expected, verdict, tip in [
        ([SEATS, FARE, SEATS, BOOK, SEATS], [FARE, BOOK], True, "Other calls may come anywhere."),
        ([OTHER_FARE, FARE], [FARE], True, "A call with other arguments is passed over."),
        ([BOOK], [("book", {"passengers": ["王芳"]})], True, "Compare only the expected arguments."),
        ([BOOK, FARE], [FARE, BOOK], False, "The order matters."),
        ([BOOK, FARE, BOOK, FARE], [FARE, BOOK], True, "The second and third calls match."),
        ([FARE, BOOK], [FARE, BOOK, SEATS], False, "Every expected pair must be met."),
        ([OTHER_FARE], [FARE], False, "The values of the expected arguments must match."),
        ([("get_fare", {"train": "G21"})], [FARE], False, "G21 is not G2."),
        ([("get_fare", {"train": "g2"})], [FARE], False, "g2 is not G2."),
        ([("book", {"seats": "2"})], [("book", {"seats": 2})], False, "Text is not a number."),
        ([BOOK], [("book", {"train": "G2", "passengers": []})], False, "Every expected value must match."),
        ([("search", {"origin": "Beijing", "to": "Xi'an"})], [route], False, "The values have swapped."),
        ([SEATS, RULES], [FARE], False, "The whole name must match."),
        ([("get_fare", {})], [FARE], False, "Every expected argument must be there."),
        ([FARE], [no_date], False, "A missing argument is not None, though `get` gives None for it."),
        ([no_date], [no_date], True, "None is a value like any other."),
        ([FARE], [FARE, FARE], False, "One call cannot match two pairs."),
        ([FARE, FARE], [FARE, FARE], True, "Two calls can match two pairs."),
        ([], [FARE], False, "Nothing was called."),
        ([FARE], [], True, "Nothing was expected, so nothing is missing."),
        ([], [], True, "Nothing was expected, so nothing is missing."),
    ]:
        run(answer.follows, calls, expected).equals(verdict, tip=tip)


def expect_waited(answer, story, messages, verdict, first="get_fare", then="book"):
    attempt(
        f"waited(messages, {first!r}, {then!r}) where {story}",
        lambda: answer.waited(conversation(*messages), first, then),
    ).equals(verdict, tip=f"Has {first} succeeded before each reply that asks for {then}, if there is one?")


@step(3)
def test_calls_that_waited(answer):
    fare, book = answered("fare"), answered("book")
    for story, messages in {
        "book is asked for after the fare": [*fare, *book],
        "neither is asked for": answered("seats"),
        "only book_hotel is asked for": answered("hotel"),
        "count_seats and get_fare both succeed first": [*answered("seats", "fare"), *book],
        "count_seats comes between": [*fare, *answered("seats"), *book],
        "the fare came in the turn before": [*fare, *NEXT_TURN, *book],
        "two bookings follow one fare": [*fare, *book, *answered("book2")],
        "get_fare succeeds, and then fails": [*fare, *answered("fare2", status="error"), *book],
        "get_fare fails, and then succeeds": [*answered("fare2", status="error"), *fare, *book],
        "get_fare succeeds, and is asked for again beside book": [*fare, *answered("fare2", "book")],
        "the fare's result has no name": [asks("fare"), ToolMessage("662", tool_call_id="fare"), *book],
    }.items():
        expect_waited(answer, story, messages, True)


@step(3)
def test_calls_that_did_not_wait(answer):
    fare, book = answered("fare"), answered("book")
    same_id = [*with_id_1("fare", "error"), *with_id_1("seats", "success")]
    for story, messages in {
        "both are asked for in one reply": answered("fare", "book"),
        "get_fare fails first": [*answered("fare", status="error"), *book],
        "get_fare has no result": [asks("fare"), *book],
        "get_fare fails, and count_seats succeeds with the same id": [*same_id, *book],
        "only get_fare_rules comes first": [*answered("rules"), *book],
        "book is asked for at once, and has no result": [asks("book")],
        "book fails, and is tried again after the fare": [
            *answered("book", status="error"),
            *fare,
            *answered("book2"),
        ],
    }.items():
        expect_waited(answer, story, messages, False)


@step(3)
def test_takes_the_names_that_it_is_given(answer):
    story, messages = "get_fare is asked for after count_seats", [*answered("seats"), *answered("fare")]
    expect_waited(answer, story, messages, True, first="count_seats", then="get_fare")
    expect_waited(answer, story, messages, False, first="get_fare", then="count_seats")
