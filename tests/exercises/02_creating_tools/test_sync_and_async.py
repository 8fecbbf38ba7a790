import asyncio

import pytest

from toolcourse.kit.checks import ainvoke, attempt, invoke, run, spec, step

# The stub returns a coroutine that nobody awaits, and the feedback already says so.
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")

MINUTES = {"G2": 7, "D1911": 0, "G87": 3}
TRAINS = ["G2", "D1911", "G87"]
REPORT = "G2: 7 min late, D1911: 0 min late, G87: 3 min late"


class Board:
    """A stand-in that records which methods were used, and how many requests were open at once."""

    def __init__(self, minutes):
        self.minutes = dict(minutes)
        self.used = []
        self.open = self.most_open = 0

    def delay(self, train):
        self.used.append("delay")
        return self.minutes[train]

    async def adelay(self, train):
        self.used.append("adelay")
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        for _ in range(self.minutes[train] + 1):  # the later the train, the later its answer
            await asyncio.sleep(0)
        self.open -= 1
        return self.minutes[train]


def methods_used(outcome, board):
    return outcome.part("methods used", lambda _: sorted(set(board.used)))


def expect_fresh_report(ask, tool, board, earlier):
    board.minutes["G87"] = 9
    ask(tool, trains=["G87", "G2", "G87"]).after(earlier).equals(
        "G87: 9 min late, G2: 7 min late, G87: 9 min late",
        tip="G87's delay grew to 9 minutes between the two calls, and the second call names it twice.",
    )


@step(1)
def test_invoke_uses_the_blocking_method(answer):
    board = Board(MINUTES)
    tool = run(answer.make_delays_tool, board).value
    first = invoke(tool, trains=TRAINS).satisfies(
        lambda got: isinstance(got, str),
        "the report, as text",
        tip="`invoke` gives whatever `func` returns, and does not await it.",
    )
    methods_used(first, board).equals(
        ["delay"], tip="`invoke` needs an ordinary function that calls `delay`."
    )
    first.equals(REPORT)
    expect_fresh_report(invoke, tool, board, first)

    seen = spec(tool)
    seen.part("name", lambda s: s["name"]).equals(
        "train_delays", tip="The name comes from `func`, unless you pass `name`."
    )
    seen.part("description", lambda s: s["description"]).satisfies(bool, "a description")
    seen.part("arguments", lambda s: list(s["parameters"]["properties"])).equals(["trains"])


@step(2)
def test_ainvoke_uses_the_async_method(answer):
    board = Board(MINUTES)
    tool = run(answer.make_delays_tool, board).value
    first = ainvoke(tool, trains=TRAINS)
    methods_used(first, board).equals(
        ["adelay"], tip="`ainvoke` runs the tool's `coroutine`. With none, it runs `func` in a thread."
    )
    first.equals(REPORT, tip="On this board, the later the train, the later its answer arrives.")
    expect_fresh_report(ainvoke, tool, board, first)

    async def two_travellers():
        return list(
            await asyncio.gather(tool.ainvoke({"trains": ["G2"]}), tool.ainvoke({"trains": ["D1911"]}))
        )

    attempt('train_delays(trains=["G2"]) and train_delays(trains=["D1911"]) at once', two_travellers).equals(
        ["G2: 7 min late", "D1911: 0 min late"], tip="One tool serves many calls, and they can overlap."
    )


@step(3)
def test_asks_about_every_train_at_once(answer):
    trains = [f"G{number}" for number in range(1, 25)]
    board = Board(dict.fromkeys(trains, 1))
    outcome = ainvoke(run(answer.make_delays_tool, board).value, trains=trains)
    methods_used(outcome, board).satisfies(lambda got: "adelay" in got, "adelay among them")
    outcome.part("requests open at once", lambda _: board.most_open).equals(
        len(trains), tip="Some requests finished before others had started. See `asyncio.gather`."
    )
