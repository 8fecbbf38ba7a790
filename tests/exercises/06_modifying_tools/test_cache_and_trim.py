from langchain.tools import ToolException
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

from toolcourse.kit.checks import attempt, invoke, refused, step


class Query(BaseModel):
    text: str
    lines: list[int] = []


class Bench:
    """A wrapped tool. The inner one numbers its results, which shows whether one came from the cache."""

    def __init__(self, answer, reply="{text} {lines} #{count}", max_chars=100):
        self.reply, self.count, self.now, self.down = reply, 0, 1050, False
        self.inner = StructuredTool(
            name="notices", description="Search.", func=self.find, args_schema=Query, handle_tool_error=True
        )
        self.tool = attempt(
            f"economical(notices, max_chars={max_chars}, seconds=60, clock)",
            lambda: answer.economical(self.inner, max_chars, 60, lambda: self.now),
        ).value

    def find(self, text, lines):
        if self.down:
            raise ToolException("The notice board is down.")
        self.count += 1
        return self.reply.format(text=text, lines=lines, count=self.count)


@step(1)
def test_the_key_is_all_the_arguments(answer):
    tool = Bench(answer).tool
    tip = "Every argument belongs in the key, and one may be a list, which cannot be hashed."
    invoke(tool, text="杭州", lines=[1]).equals("杭州 [1] #1", tip)
    invoke(tool, text="杭州", lines=[2]).equals("杭州 [2] #2", tip)
    invoke(tool, lines=[1], text="杭州").equals("杭州 [1] #1", tip="This was asked before. Reuse the result.")


@step(1)
def test_each_tool_has_its_own_cache(answer):
    invoke(Bench(answer).tool, text="Suzhou").equals("Suzhou [] #1")
    invoke(Bench(answer, reply="another tool").tool, text="Suzhou").equals(
        "another tool", tip="A cache at the top of the module is shared by every tool that you wrap."
    )


@step(1)
def test_results_expire(answer):
    bench = Bench(answer)
    for elapsed, count in [(0, 1), (59, 1), (60, 2), (119, 2), (500, 3)]:
        bench.now = 1050 + elapsed
        invoke(bench.tool, text="Beijing").equals(
            f"Beijing [] #{count}",
            tip=f"This is {elapsed} s after the first call. A result lasts 60 s from its fetch, used or not.",
        )


@step(2)
def test_a_failure_is_reported_and_forgotten(answer):
    bench = Bench(answer)
    bench.down = True
    tip = "The inner tool turns its own failure into ordinary text. Call a copy that lets it be raised."
    refused(bench.tool, {"text": "Xi'an"}, tip).contains("board is down")
    bench.down = False
    invoke(bench.tool, text="Xi'an").equals(
        "Xi'an [] #1", tip="The outage is over, so it must not be stored."
    )
    attempt("the inner tool's handle_tool_error", lambda: bench.inner.handle_tool_error).equals(
        True, tip="Others use the inner tool too. Change a copy."
    )


@step(3)
def test_a_cut_is_marked(answer):
    tool = Bench(answer, reply="{text}", max_chars=6).tool
    for _ in range(2):  # the second comes from the cache
        invoke(tool, text="西安北站南广场封闭施工").equals(
            "西安北站南广 [cut from 11 characters]",
            tip="Say that there was more, and cut a result only once.",
        )
    invoke(tool, text="Chengdu").equals("Chengd [cut from 7 characters]")
    invoke(tool, text="Suzhou").equals("Suzhou", tip="This is exactly `max_chars` long, so nothing is cut.")
