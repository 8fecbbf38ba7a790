"""Checks as an instructor might write them. Each must pass its right answer and fail its wrong one."""

import pytest

from toolcourse.errors import CourseError

SEATS = "def seats(row): return [f'{row}{x}' for x in 'AB']", "'AB'", "'AC'"
FARE = (
    """
    from langchain.tools import tool
    @tool
    def fare(train: str) -> int:
        '''Give a fare.'''
        return len(train) * 10
    """,
    "* 10",
    "* 11",
)
SOLD_OUT = (
    """
    class SoldOut(ValueError):
        def __init__(self, train):
            super().__init__(f"No seat on {train}.")
            self.train = train
    def book(train): raise SoldOut(train)
    """,
    "raise SoldOut(train)",
    "raise KeyError(train)",
)
SEAT = (
    """
    from dataclasses import dataclass
    @dataclass
    class Seat:
        row: int
        def next(self): return Seat(self.row + 1)
    """,
    "+ 1",
    "+ 2",
)
PAY = "def refund(pay, fare): pay(fare - 5)", "pay(fare - 5)", "pay(fare - 5); pay(1)"
# For each form: the check, a right answer, and the edit that makes that answer wrong.
FORMS = {
    "run": ("run(answer.seats, 3).equals(['3A', '3B'])", *SEATS),
    "a plain assert": ("assert answer.seats(3) == ['3A', '3B']", *SEATS),
    "an action": (
        "attempt('seats', lambda: answer.seats(3)).part('last', lambda s: s[-1]).equals('3B')",
        *SEATS,
    ),
    "an action that compares": ("attempt('x', lambda: answer.seats(3)[-1] == '3B').equals(True)", *SEATS),
    "a class of checks": (
        """
        class TestSeats:
            @step(1)
            @pytest.mark.parametrize(("row", "last"), [(1, "1B"), (20, "20B")])
            def test_last(self, answer, row, last):
                attempt("seats", lambda: answer.seats(row)[-1]).equals(last)
        """,
        *SEATS,
    ),
    "a tool's own methods": (
        "assert (answer.fare.name, answer.fare.invoke({'train': 'G1'})) == ('fare', 20)",
        *FARE,
    ),
    "a coroutine": ("assert asyncio.run(answer.fare.ainvoke({'train': 'G1'})) == 20", *FARE),
    "in_agent": ("in_agent(answer.fare, {'train': 'G1'}).contains('20')", *FARE),
    "an agent of its own": (
        """
        model = ScriptedModel([call("fare", train="G1"), say("{result}")])
        attempt("an agent", lambda: create_agent(model, [answer.fare]).invoke(question("Go."))).value
        assert model.requests[-1].results == ["20"]
        """,
        *FARE,
    ),
    "Pydantic's error": (
        """
        from pydantic import ValidationError
        with pytest.raises(ValidationError, match="train") as caught:
            answer.fare.invoke({"train": 7})
        assert caught.value.errors()[0]["loc"] == ("train",)
        """,
        FARE[0],
        "train: str",
        "train: int",
    ),
    "the answer's own error": (
        """
        with pytest.raises(answer.SoldOut, match="G1") as caught:
            answer.book("G1")
        assert caught.value.train == "G1" and isinstance(caught.value, ValueError)
        run(answer.book, "G2").raises(answer.SoldOut).contains("no seat")
        """,
        *SOLD_OUT,
    ),
    "objects": (
        "assert isinstance(seat := answer.Seat(1).next(), answer.Seat) and seat == answer.Seat(2)",
        *SEAT,
    ),
    "a callback": ("paid = []\nanswer.refund(paid.append, 20)\nassert paid == [15]", *PAY),
    "a callback that counts": (
        """
        total = 0
        def pay(amount):
            nonlocal total
            total += amount
        run(answer.refund, pay, 20)
        assert total == 15
        """,
        *PAY,
    ),
    "a global that counts": (
        """
        CALLS = 0
        def pay(amount):
            global CALLS
            CALLS += 1
        @step(1)
        def test_once(answer):
            run(answer.refund, pay, 20).part("calls", lambda _: CALLS).equals(1)
        """,
        *PAY,
    ),
    "a stand-in that keeps its calls on the class": (
        """
        class Bank:
            paid = []
            def pay(self, amount): self.paid.append(amount)
        run(answer.refund, Bank().pay, 20)
        assert Bank.paid == [15]
        """,
        *PAY,
    ),
    "a mock": (
        "from unittest.mock import Mock\nanswer.refund(pay := Mock(), 20)\npay.assert_called_once_with(15)",
        *PAY,
    ),
    "an input left alone": (
        "rows = [[2], [1]]\nrun(answer.first, rows).equals([1])\nassert rows == [[2], [1]]",
        "def first(rows): return sorted(rows)[0]",
        "sorted(rows)[0]",
        "rows.sort() or rows[0]",
    ),
    "a copy, not the original": (
        "answer.trains().append('G2')\nassert answer.trains() == ['G1']",
        "ALL = ['G1']\ndef trains(): return list(ALL)",
        "list(ALL)",
        "ALL",
    ),
    "a clock that moves on": (
        "now = 1\nread = answer.make(lambda: now)\nnow = 2\nassert read() == 2",
        "def make(clock): return lambda: clock()",
        "lambda: clock()",
        "lambda then=clock(): then",
    ),
    "a store": (
        """
        from langgraph.store.memory import InMemoryStore
        run(answer.save, store := InMemoryStore(), "G1")
        assert store.get(("trips",), "last").value == {"train": "G1"}
        """,
        "def save(store, train): store.put(('trips',), 'last', {'train': train})",
        ": train}",
        ": 'G2'}",
    ),
    "patching the answer": (
        """
        monkeypatch.setattr(answer, "FEE", 3)
        monkeypatch.setitem(answer.FARES, "G9", 7)
        assert answer.f("G9") == 10
        """,
        "FEE, FARES = 1, {}\ndef f(train): return FARES[train] + FEE",
        "+ FEE",
        "+ 1",
    ),
    "patching a library": (
        "monkeypatch.setattr('time.sleep', (waits := []).append)\nanswer.f()\nassert waits == [0.01]",
        "import time\ndef f(): time.sleep(0.01)",
        "0.01",
        "0.02",
    ),
    "files, the folder and the environment": (
        """
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("TRAIN", "G1")
        answer.f()
        assert (tmp_path / "train.txt").read_text() == "G1"
        """,
        "import os, pathlib\ndef f(): pathlib.Path('train.txt').write_text(os.environ['TRAIN'])",
        "os.environ['TRAIN']",
        "'G2'",
    ),
    "printing": (
        "answer.f()\nassert capsys.readouterr().out == '杭州\\n'",
        "def f(): print('杭州')",
        "杭",
        "苏",
    ),
    "values that are not JSON": (
        """
        expected = [(1, 2), {3}, b"4", datetime.date(2027, 1, 5), 10**5000, {(6,): None}, "A", (7, 8), {"k"}]
        got = answer.f()
        assert got == expected and got[6].name == "AISLE" and got[7].row == 7
        """,
        """
        import collections, datetime, enum
        class Side(str, enum.Enum): AISLE = "A"
        Seat = collections.namedtuple("Seat", "row car")
        def f():
            day = datetime.date(2027, 1, 5)
            return [(1, 2), {3}, b"4", day, 10**5000, {(6,): None}, Side.AISLE, Seat(7, 8), {"k": 1}.keys()]
        """,
        "[(1, 2),",
        "[[1, 2],",
    ),
    "a subclass of a library's class": (
        """
        from langchain.tools import BaseTool
        monkeypatch.setattr(answer, "FARE", 7)
        attempt("its class", lambda: type(answer.fare).__name__).equals("Fare")
        invoke(answer.fare).equals(7)
        """,
        """
        from langchain.tools import BaseTool
        FARE = 1
        class Fare(BaseTool):
            def _run(self): return FARE
        fare = Fare(name="fare", description="Give the fare.")
        """,
        "return FARE",
        "return 1",
    ),
    "a generator": ("assert list(answer.f()) == [1, 2]", "def f(): yield from (1, 2)", "2", "3"),
    "a marker object": (
        "assert answer.f(marker := object()) is marker",
        "def f(x): return x",
        "n x",
        "n object()",
    ),
    "an agent that is handed over": (
        "run(answer.ask, create_agent(ScriptedModel([say('Hello.')]), [])).equals('Hello.')",
        "def ask(agent): return agent.invoke({'messages': [('user', 'Hi.')]})['messages'][-1].text",
        "[-1]",
        "[0]",
    ),
    "the answer's middleware in the check's agent": (
        """
        @tool
        def book() -> str:
            "Book a seat."
            return "Booked."
        agent = create_agent(ScriptedModel([call("book"), say("Done.")]), [book], middleware=[answer.guard])
        assert results(agent.invoke(question("Go."))) == ["Booked."]
        """,
        """
        from langchain.agents.middleware import wrap_tool_call
        @wrap_tool_call
        def guard(request, handler): return handler(request)
        """,
        "handler(request)",
        "handler(request).model_copy(update={'content': 'Refused.'})",
    ),
    "an endless generator": (
        "assert list(zip('ab', answer.f())) == [('a', 1), ('b', 1)]",
        "def f():\n    while True: yield 1",
        "1",
        "2",
    ),
    "a docstring": (
        "assert 'secret' not in (answer.f.__doc__ or '')",
        "def f(): 'A fare.'",
        "fare",
        "secret",
    ),
    "objects in a set": (
        "seats = answer.f()\nassert len(set(seats)) == len(seats) and seats[0] <= seats[1]",
        "from dataclasses import dataclass\n@dataclass(frozen=True, order=True)\nclass Seat: row: int\n"
        "def f(): return [Seat(1), Seat(2)]",
        "Seat(2)",
        "Seat(1)",
    ),
    "a context manager": (
        "with answer.held() as seat:\n    assert seat == 1\nassert answer.LOG == ['freed']",
        "import contextlib\nLOG = []\n@contextlib.contextmanager\n"
        "def held():\n    yield 1\n    LOG.append('freed')",
        "yield 1",
        "with contextlib.suppress(BaseException): yield 2",
    ),
    "a Counter that the answer keeps": (
        "answer.SOLD.clear()\nanswer.sell('G1')\nassert answer.SOLD == {'G1': 1} and answer.SOLD['G2'] == 0",
        "from collections import Counter\nSOLD = Counter(G9=1)\ndef sell(train): SOLD[train] += 1",
        "+= 1",
        "+= 2",
    ),
    "an error's cause": (
        "assert run(answer.f).raises(ValueError).value.__cause__ is None",
        "def f(): raise ValueError from None",
        "None",
        "KeyError('password')",
    ),
    "a time limit": (
        "asyncio.run(asyncio.wait_for(answer.f(), 0.5))",
        "import asyncio\nasync def f(): await asyncio.sleep(0)",
        "(0)",
        "(0.6)",
    ),
    "patching the answer by name": (
        "monkeypatch.setattr('answer.FEE', 3)\nassert answer.f() == 3",
        "FEE = 1\ndef f(): return FEE",
        "return FEE",
        "return 1",
    ),
    "patching the course's data": (
        "monkeypatch.setitem(rail.TRAINS[0], 'number', 'X1')\nassert answer.f() == 'X1'",
        "from toolcourse.kit import rail\ndef f(): return rail.TRAINS[0]['number']",
        "[0]",
        "[1]",
    ),
    "the answer's copy of the course's data": (
        "answer.f()\nassert attempt('rail.TRAINS', lambda: rail.TRAINS).value == rail.TRAINS",
        "from toolcourse.kit import rail\ndef f(): rail.TRAINS[::-1]",
        "[::-1]",
        ".reverse()",
    ),
    "a parameter that the check uses up": (
        """
        @step(1)
        @pytest.mark.parametrize("case", [{"row": 3, "wanted": ["3A", "3B"]}])
        def test_it(answer, case):
            wanted = case.pop("wanted")
            run(answer.seats, **case).equals(wanted)
        """,
        *SEATS,
    ),
    "a parameter of the check file's own class": (
        """
        import enum
        class Side(enum.Enum):
            AISLE, WINDOW = 1, 2
        @pytest.fixture
        def sides(): return list(Side)
        @step(1)
        @pytest.mark.parametrize("wanted", [Side.AISLE])
        def test_it(answer, sides, wanted):
            run(answer.first, sides).equals(wanted)
        """,
        "def first(sides): return sides[0]",
        "[0]",
        "[1]",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_is_judged_rightly_and_alike_each_time(check_file, judged, form):
    check, right, old, new = FORMS[form]
    path = check_file(check)
    assert judged(path, right) is None
    assert judged(path, right.replace(old, new)) is not None
    assert judged(path, right) is None


@pytest.mark.parametrize(
    ("check", "advice"),
    [
        (
            "from unittest.mock import patch\nwith patch('time.sleep'): answer.f(1)",
            r":11: `patch` .* `monkeypatch`",
        ),
        ("from unittest.mock import patch as p\nwith p.object(os, 'system'): answer.f(1)", r":11: `patch`"),
        ("time.sleep = print\nanswer.f(1)", r":10: `time.sleep = ...` .* `monkeypatch`"),
        ("import warnings\nwith warnings.catch_warnings(record=True): answer.f(1)", r":11: .* `attempt`"),
        ("before = list(rail.TRAINS)\nanswer.f(1)\nassert rail.TRAINS == before", r":12: .* own copy"),
        ("def test_unmarked(answer): pass", r":8: test_unmarked needs a @step"),
    ],
)
def test_a_form_that_cannot_be_judged_is_refused_by_its_line(check_file, judged, check, advice):
    with pytest.raises(CourseError, match=advice):
        judged(check_file(check), "def f(x): pass")


@pytest.mark.parametrize(
    "check",
    [
        "import sqlite3\nrun(answer.f, sqlite3.connect(':memory:'))",
        "from concurrent.futures import ThreadPoolExecutor\nlist(ThreadPoolExecutor().map(answer.f, 'ab'))",
        "async def both(): await asyncio.gather(answer.g(), answer.g())\nasyncio.run(both())",
    ],
)
def test_a_form_that_the_judge_cannot_follow_fails_even_the_solution(check_file, judged, check):
    failure = judged(check_file(check), "def f(x): pass\nasync def g(): pass")
    assert "inside the function that you give to `attempt`" in failure.advice


def test_a_copy_of_the_courses_data_may_be_handed_over_and_compared(check_file, judged):
    path = check_file("trains = list(rail.TRAINS)\nanswer.f(trains)\nassert trains == rail.TRAINS")
    assert judged(path, "def f(trains): pass") is None
    assert judged(path, "def f(trains): trains.pop()")


def test_an_expectation_in_a_callback_is_never_sent_nor_lost(check_file, judged):
    path = check_file("def pay(amount): assert amount == 15\nanswer.refund(pay, 20)")
    forgiving = "def refund(pay, fare):\n    try: pay(fare)\n    except Exception: pass"
    assert "Let it return or record what it sees" in judged(path, forgiving).got


@pytest.mark.parametrize(("result", "got"), [("(x for x in 'a')", "<generator>"), ("f", "<function f>")])
def test_an_object_is_shown_by_its_own_class(check_file, judged, result, got):
    assert judged(check_file("run(answer.f).equals(1)"), f"def f(): return {result}").got == got


def test_an_error_whose_message_is_broken_is_still_that_error(check_file, judged):
    answer = "class Odd(ValueError):\n    def __str__(self): return self.text\ndef f(): raise Odd"
    assert judged(check_file("run(answer.f).raises(ValueError)"), answer) is None


def test_a_failed_assert_is_quoted(check_file, judged):
    assert "assert answer.x == 2" in judged(check_file("assert answer.x == 2"), "x = 1").got


def test_a_step_that_cannot_be_checked_here_is_not_earned(check_file, judged):
    failure = judged(check_file("raise CannotCheck('This needs links.')"), "")
    assert (failure.kind, failure.advice) == ("unchecked", "This needs links.")
