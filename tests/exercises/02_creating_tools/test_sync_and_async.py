import asyncio

import pytest

from toolcourse.kit.checks import ainvoke, invoke, run, spec, step

# The stub returns a coroutine that nobody awaits, and the feedback already says so.
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")

MINUTES = {"G2": 7, "D1911": 0, "G87": 3}
TRAINS = ["G2", "D1911", "G87"]
REPORT = "G2: 7 min late, D1911: 0 min late, G87: 3 min late"


class Board:
    """A stand-in that records which methods were used, and how many requests were open at once."""

    def __init__(self):
        self.used = set()
        self.open = self.most_open = 0

    def delay(self, train):
        self.used.add("delay")
        return MINUTES[train]

    async def adelay(self, train):
        self.used.add("adelay")
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        for _ in range(MINUTES[train] + 1):  # the later the train, the later its answer
            await asyncio.sleep(0)
        self.open -= 1
        return MINUTES[train]


@pytest.fixture
def board():
    return Board()


@step(1)
def test_invoke_uses_the_blocking_method(answer, board):
    tool = run(answer.make_delays_tool, board).value
    invoke(tool, trains=TRAINS).equals(
        REPORT, tip="`invoke` runs `func`, and does not await it. It has to be an ordinary function."
    ).part("methods used", lambda _: sorted(board.used)).equals(["delay"])
    invoke(tool, trains=["G87"]).equals("G87: 3 min late")

    seen = spec(tool)
    seen.part("name", lambda s: s["name"]).equals(
        "train_delays", tip="The name comes from `func`, unless you pass `name`."
    )
    seen.part("description", lambda s: s["description"]).satisfies(bool, "a description")
    seen.part("arguments", lambda s: list(s["parameters"]["properties"])).equals(["trains"])


@step(2)
def test_ainvoke_uses_the_async_method(answer, board):
    tool = run(answer.make_delays_tool, board).value
    ainvoke(tool, trains=TRAINS).equals(
        REPORT, tip="Pass the async function as `coroutine`, and keep the minutes in the order of `trains`."
    ).part("methods used", lambda _: sorted(board.used)).equals(
        ["adelay"], tip="With no `coroutine`, `ainvoke` runs the blocking function in a thread."
    )


@step(3)
def test_asks_about_every_train_at_once(answer, board):
    tool = run(answer.make_delays_tool, board).value
    ainvoke(tool, trains=TRAINS).part("requests open at once", lambda _: board.most_open).equals(
        3, tip="An `await` in a loop finishes one request before it starts the next. See `asyncio.gather`."
    )
