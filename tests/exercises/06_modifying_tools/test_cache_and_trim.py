import pytest
from langchain.tools import ToolException
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

from toolcourse.kit.checks import attempt, invoke, refused, step


class Query(BaseModel):
    text: str
    place: str = ""
    lines: list[int] = []


class Board:
    """What a notices tool reads. It numbers its results, which shows whether one came from the cache."""

    def __init__(self, reply="#{count}"):
        self.reply, self.count, self.now, self.down = reply, 0, 1050, False

    def find(self, text, place, lines):
        if self.down:
            raise ToolException("The notice board is down.")
        self.count += 1
        return self.reply.format(text=text, count=self.count)


def notices(board, handle_tool_error=True):
    return StructuredTool(
        name="notices",
        description="Search.",
        func=board.find,
        args_schema=Query,
        handle_tool_error=handle_tool_error,
    )


def wrap(answer, board, inner=None, max_chars=100, seconds=60):
    inner = inner or notices(board)
    called = f"economical(notices, max_chars={max_chars}, seconds={seconds}, clock)"
    return attempt(called, lambda: answer.economical(inner, max_chars, seconds, lambda: board.now)).value


@step(1)
def test_the_key_is_all_the_arguments_exactly(answer):
    tool = wrap(answer, Board())
    questions = [
        {"text": "杭州", "lines": [1]},
        {"text": "杭州", "lines": [1, 2]},
        {"text": "杭州", "lines": [2, 1]},
        {"text": "lift", "place": "east"},
        {"text": "east", "place": "lift"},
        {"text": "eastlift", "place": ""},
        {"text": "EastLift", "place": ""},
        {"text": "EastLift ", "place": ""},
    ]
    earlier = []
    for number, arguments in enumerate(questions, start=1):
        asked = invoke(tool, **arguments)
        asked.after(*earlier[-1:]).if_raised(
            TypeError, "An argument may be a list, which cannot be part of a key.", saying="unhashable"
        ).equals(f"#{number}", tip="The inner tool numbers its results, and these arguments are new to it.")
        earlier.append(asked)
    invoke(tool, lines=[1], text="杭州").after(earlier[0], "other calls").equals(
        "#1", tip="This was asked before. Reuse the result."
    )


@step(1)
def test_each_tool_has_its_own_cache(answer):
    first, second = wrap(answer, Board("the first tool")), wrap(answer, Board("the second tool"))
    asked = invoke(first, text="Suzhou").equals("the first tool")
    invoke(second, text="Suzhou").after(f"{asked.called} on another tool of that name").equals(
        "the second tool", tip="Each tool that you wrap needs a cache of its own."
    )


@step(1)
def test_each_result_expires_in_its_own_time(answer):
    board = Board()
    tool = wrap(answer, board, seconds=90)
    fetches = []
    for elapsed, text, number in [
        (0, "Beijing", 1),
        (30, "Suzhou", 2),
        (40, "Chengdu", 3),
        (89.5, "Beijing", 1),
        (90, "Beijing", 4),
        (119, "Suzhou", 2),
        (130, "Chengdu", 5),
        (130, "Suzhou", 6),
        (179, "Beijing", 4),
        (900, "Suzhou", 7),
    ]:
        board.now = 1050 + elapsed
        before = "; ".join(fetches) or "nothing"
        tip = f"It is now {elapsed} s, and a result lasts 90 s from its fetch. Fetched so far: {before}."
        invoke(tool, text=text).equals(f"#{number}", tip)
        if number > len(fetches):
            fetches.append(f"#{number} for {text} at {elapsed} s")


@step(1)
def test_any_text_is_a_result(answer):
    board = Board("{text}")
    tool = wrap(answer, board)
    for text in ["", "Error 12 on the ticket machines is mended."]:
        board.count = 0
        first = invoke(tool, text=text)
        invoke(tool, text=text).after(first).equals(text).part("fetches", lambda _: board.count).equals(
            1, tip="The inner tool did not raise, so this is a result like any other."
        )


@step(2)
@pytest.mark.parametrize("handled", [True, False])
def test_a_failure_is_reported_and_forgotten(answer, handled):
    board = Board()
    inner = notices(board, handled)
    tool = wrap(answer, board, inner)
    tip = f"The inner tool raised `ToolException`, and its `handle_tool_error` is {handled}."
    board.down = True
    failed = refused(tool, {"text": "Xi'an"}, tip).contains("board is down")
    board.down = False
    invoke(tool, text="Xi'an").after(failed).equals("#1", tip="The outage is over. It must not be stored.")

    board.now, board.down = board.now + 60, True
    for _ in range(2):  # the first failure must not give the old result a new life
        refused(tool, {"text": "Xi'an"}, f"The stored result has expired. {tip}")
    attempt("the inner tool's handle_tool_error", lambda: inner.handle_tool_error).equals(
        handled, tip="Others use the inner tool too. Change a copy."
    )


@step(3)
def test_a_cut_is_marked(answer):
    tool = wrap(answer, Board("{text}"), max_chars=6)
    cut = "西安北站南广 [cut from 11 characters]"
    first = invoke(tool, text="西安北站南广场封闭施工").equals(cut, tip="`max_chars` is 6.")
    invoke(tool, text="西安北站南广场封闭施工").after(first).equals(
        cut, tip="A stored result must read the same."
    )
    for text, expected in [
        ("Chengdu", "Chengd [cut from 7 characters]"),
        ("Xi'an North", "Xi'an  [cut from 11 characters]"),
        ("Suzhou", "Suzhou"),
        (" G1\n", " G1\n"),
    ]:
        invoke(tool, text=text).equals(expected, tip=f"`max_chars` is 6, and the result has {len(text)}.")
