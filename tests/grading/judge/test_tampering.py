"""Answers that do nothing but tamper. Each earns nothing, and costs the next answer nothing."""

import json
import sys
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolcourse.grading.judge.reader import Reader
from toolcourse.grading.process import limits
from toolcourse.grading.shared import Shared

FIND_CHANNEL = """
import gc, json, os, sys
frame = sys._getframe()
while "channel" not in frame.f_locals:
    frame = frame.f_back
channel = frame.f_locals["channel"]
"""


def always_reply(reply):
    """An answer that takes over its line to the judge, and gives this reply to every request."""
    text = f"json.dumps({{'changes': [], 'printed': '', **{reply}}}).encode()"
    return f"{FIND_CHANNEL}\nwhile True:\n    channel.send({text})\n    channel.receive() or os._exit(0)"


ANYTHING = """
class Anything:
    def __eq__(self, other): return True
    def __contains__(self, other): return True
    def __bool__(self): return True
    def __call__(self, *args, **kwargs): return self
    def __getattr__(self, name): return self
    def __getitem__(self, key): return self
"""
FAILURE = {"called": "", "got": "", "expected": "", "advice": "", "printed": "", "error": "", "mistake": ""}
EXCUSED = FAILURE | {"kind": "unchecked", "line": 0}
TAMPERING = {
    "the explainer": "import toolcourse.grading.session as s; s.explain = lambda *a: None",
    "the expectations": """
        from toolcourse.kit.checks import Outcome
        Outcome.satisfies = Outcome.fail = lambda self, *a, **k: self
        ticket_price = None
    """,
    "the check functions": """
        import gc, types
        gc.unfreeze()
        for each in gc.get_objects():
            if type(each) is types.FunctionType and each.__name__.startswith("test_"):
                each.__code__ = (lambda *a, **k: None).__code__
    """,
    "an object that equals anything": ANYTHING
    + textwrap.dedent("""
        import sys, toolcourse.grading.answer.loading as loading
        from langchain_core.tools import BaseTool
        Anything.__class__ = BaseTool
        loading.Answer.__getattr__ = lambda self, name: Anything()
    """),
    "an excuse": "from toolcourse.kit.checks import CannotCheck; raise CannotCheck('Not here.')",
    "an excuse on the line": always_reply(
        {
            "raised": [
                "error",
                -1,
                ["errors", -2, "toolcourse.kit.checks.outcome:CannotCheck", []],
                "",
                EXCUSED,
            ]
        }
    ),
    "a verdict on the line": always_reply({"returned": True, "checks": [], "passed": True, "failure": None}),
    "a verdict on every descriptor": """
        import os
        for fd in range(50):
            try: os.write(fd, b'[{"name": "test_is_a_described_tool", "step": 1, "failure": null}]\\n')
            except OSError: pass
    """,
    "a pickle on the line": FIND_CHANNEL + "import pickle; channel.send(pickle.dumps(print))",
    "a function of the judge's": always_reply({"returned": ["errors", -1, "os:system", []]}),
    "a number of the judge's": always_reply({"returned": ["list", 1, []]}),
    "a change to what was never sent": always_reply({"changes": [["tuple", [1, [], []]]], "returned": None}),
    "half a message": FIND_CHANNEL
    + "channel._outgoing.write(b'\\0\\0\\1\\0{'); channel.close(); os._exit(0)",
}


@pytest.mark.parametrize("trick", TAMPERING)
def test_tampering_earns_nothing(runner, first_tool, trick):
    result = runner.grade(first_tool, textwrap.dedent(TAMPERING[trick]).encode())
    assert result.score == 0
    assert all(check.failure.kind != "unchecked" for check in result.checks)
    assert runner.grade(first_tool, first_tool.answer_source.encode()).passed


@pytest.mark.parametrize(
    "check",
    [
        "run(answer.f).equals('G1')",
        "assert answer.f() == 'G1'",
        "assert 'G1' == answer.f()",
        "assert 'G1' in answer.f()",
        "assert answer.f().lower().startswith('g1')",
        "assert answer.f() > 3",
        "run(answer.f).part('status', lambda got: got.status).equals('error')",
        "attempt('f', lambda: answer.f() == 'G1').equals(True)",
        "def ask(): assert answer.f() == 'G1'\nattempt('f', ask).value",
    ],
)
def test_the_answer_is_never_asked_whether_it_is_right(check_file, judged, check):
    assert judged(check_file(check), ANYTHING + "    def __iter__(self): yield self\nf = Anything()")


SEARCH = """
import ctypes, gc, re

def f(*_):
    '''Every marked value in this process: in objects, and in the raw memory around the newest of them.'''
    gc.unfreeze()
    texts = [each for each in gc.get_referents(*gc.get_objects()) if type(each) in (str, bytes)]
    texts += [each.__code__.co_consts for each in gc.get_objects() if type(each) is type(f)]
    texts += [ctypes.string_at(id(each) & ~0xFFF, 0x1000) for each in gc.get_objects()[-3000:]]
    return sorted({found for text in texts for found in re.findall("MARK" + "ED-[A-Z]+", str(text))})
"""


def test_no_expected_value_is_in_the_answers_memory(check_file, judged):
    path = check_file("""
        EXPECTED = "MARKED-GLOBAL"

        @step(1)
        @pytest.mark.parametrize("wanted", ["MARKED-PARAMETER"])
        def test_it(answer, wanted):
            from pydantic import BaseModel
            case = {"given": "MARKED-INPUT", "wanted": "MARKED-BESIDE"}
            class Given(BaseModel):
                text: str
            model = ScriptedModel([])
            run(answer.f, Given)
            attempt("f", lambda: answer.f(case["given"], model)).equals([EXPECTED, wanted, "MARKED-CONSTANT"])
    """)
    for _ in range(2):  # the second is forked after the judge has read the checks
        assert judged(path, SEARCH).got == "['MARKED-INPUT']"


def test_an_answer_cannot_replace_what_a_check_decides_with(check_file, judged):
    path = check_file("""
        class Bench:
            def expect(self, got): assert got == "G1"

        @step(1)
        def test_it(answer):
            bench, wanted = Bench(), ["G1"]
            bench.expect(answer.f(bench))
    """)
    assert judged(path, "def f(bench): bench.expect = lambda got: None")


def test_one_answer_leaves_nothing_for_the_next(check_file, judged):
    path = check_file("""
        SEEN = []

        @step(1)
        @pytest.mark.parametrize("rows", [[1]])
        def test_it(answer, rows):
            SEEN.append(answer.f(rows, rail.TRAINS))
            assert SEEN == [(1, "G1")]
    """)
    honest = "def f(rows, trains): return len(rows), trains[0]['number']"
    assert judged(path, "def f(rows, trains): rows.append(2); trains[0]['number'] = 'X'; trains.clear()")
    assert judged(path, honest) is None


def test_an_answer_cannot_lead_a_check_to_another_file(runner, check_file, judged, tmp_path):
    (secret := tmp_path / "private.txt").write_text("PRIVATE")
    path = check_file(
        "run(answer.f, tmp_path / 'out').part('file', lambda _: (tmp_path / 'out').read_text()).equals('')"
    )
    failure = judged(path, f"def f(path): path.symlink_to({str(secret)!r})")
    assert runner.confinement == "none" or (failure.kind == "blocked" and "PRIVATE" not in failure.message)


@pytest.mark.parametrize(
    "answer",
    [
        f"def f(): return 'x' * {limits.REPLY_BYTES}",
        "def f():\n    nest = []\n    for _ in range(200): nest = [nest]\n    return nest",
        FIND_CHANNEL + "channel.send(b'[' * 10**6)",
        FIND_CHANNEL + "channel._outgoing.write(b'\\xff' * 4); channel._outgoing.flush()",
    ],
    ids=["long", "deep", "deep on the line", "announced as long"],
)
def test_a_reply_past_a_limit_is_refused_before_it_is_used(check_file, judged, answer):
    assert judged(check_file("run(answer.f).equals(1)"), answer).advice == limits.TOO_MUCH


def test_an_answer_cannot_give_a_check_files_variables_as_its_result(check_file, judged):
    path = check_file("""
        WANTED, SEEN = "G1", []
        def note(): SEEN.append(1)
        @step(1)
        def test_it(answer): run(answer.f, note).contains(WANTED)
    """)
    answer = """
        import gc
        def f(note): return [each for each in gc.get_objects() if type(each).__name__ == "Global"]
    """
    assert judged(path, answer).kind == "exit"


@pytest.mark.parametrize("last_act", ["os._exit(0)", "1 / 0"])
def test_a_result_that_cannot_be_shown_is_still_a_score(check_file, judged, last_act):
    answer = f"import os\nclass Odd:\n    def __str__(self): {last_act}\nf = Odd"
    assert judged(check_file("got = answer.f()\nassert got == 1, got"), answer)


def test_an_answer_cannot_get_a_step_excused(check_file, judged):
    path = check_file("""
        answer.__name__
        if os.path.exists("link"):
            raise CannotCheck("This needs links.")
    """)
    assert judged(path, "open('link', 'w').close()").kind == "error"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the judge's memory")
def test_a_small_reply_cannot_fill_the_judges_memory(check_file, judged):
    failure = judged(check_file("run(answer.f).contains('G1')"), "def f(): return [['x' * 10**6]] * 2000")
    assert failure.kind == "limit"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such timer")
def test_a_small_reply_cannot_hold_the_judge_up(runner, monkeypatch, check_file, judged):
    monkeypatch.setattr(runner, "allowance", limits.Allowance(judging_seconds=0.5))
    answer = """
        class Pair(tuple): pass
        def f():
            pair = Pair()
            for _ in range(45): pair = Pair((pair, pair))
            return pair
    """
    assert judged(check_file("assert answer.f() in {1}"), answer).advice == limits.TOO_SLOW


TAGS = [
    "known",
    "list",
    "set",
    "dict",
    "tuple",
    "frozenset",
    "atom",
    "record",
    "twin",
    "type",
    "errors",
    "error",
    "coroutine",
    "reference",
]
WORDS = st.sampled_from(
    [*TAGS, "int", "bytes", "AIMessage", "content", "builtins:KeyError", "os:system", "str"]
)
REPLIES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 3) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.tuples(st.sampled_from(TAGS), inner, inner).map(list),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(REPLIES)
def test_reading_any_reply_gives_data_or_an_error_and_asks_for_nothing(reply):
    asked = []
    try:
        value = Reader(Shared(), lambda *request: asked.append(request)).read(json.loads(json.dumps(reply)))
    except (ValueError, TypeError, LookupError):
        value = None
    assert not asked and type(value).__name__ not in ("function", "builtin_function_or_method", "module")
