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
        (
            "import sqlite3\nrun(answer.f, sqlite3.connect(':memory:'))",
            r":11: .* inside the function that you give",
        ),
        ("def test_unmarked(answer): pass", r":8: test_unmarked needs a @step"),
    ],
)
def test_a_form_that_cannot_be_judged_is_refused_by_its_line(check_file, judged, check, advice):
    with pytest.raises(CourseError, match=advice):
        judged(check_file(check), "def f(x): pass")


def test_an_expectation_in_a_callback_is_never_sent(check_file, judged):
    failure = judged(check_file("def pay(amount): assert amount == 15\nanswer.refund(pay, 20)"), PAY[0])
    assert "Let it return or record what it sees" in failure.got


def test_a_failed_assert_is_quoted(check_file, judged):
    assert "assert answer.x == 2" in judged(check_file("assert answer.x == 2"), "x = 1").got


def test_a_step_that_cannot_be_checked_here_is_not_earned(check_file, judged):
    failure = judged(check_file("raise CannotCheck('This needs links.')"), "")
    assert (failure.kind, failure.advice) == ("unchecked", "This needs links.")
