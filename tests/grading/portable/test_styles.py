"""Whichever Python runs these, it must say the same of each answer. The page is held to the same table."""

import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest

from toolcourse.course import catalog
from toolcourse.grading.portable import NotPortable, compile_answer, rewrites

STYLES = tomllib.loads(Path(__file__).with_name("styles.toml").read_text(encoding="utf-8"))["style"]
SAVED_AS = {
    "plain": str.encode,
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


def outcome(source, monkeypatch):
    module = ModuleType("answer")
    monkeypatch.setitem(sys.modules, "answer", module)
    try:
        exec(compile_answer(source, "answer.py"), vars(module))
    except NotPortable as refusal:
        assert refusal.filename == "answer.py"
        assert refusal.text == source.decode("utf-8-sig", "replace").splitlines()[refusal.lineno - 1]
        return {"refused": refusal.msg, "line": refusal.lineno}
    except Exception as error:
        return {"raises": type(error).__name__}
    return {"gives": repr(module.result)}


def expected(style):
    return {key: value for key, value in style.items() if key not in ("name", "source")}


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style["name"])
def test_every_python_says_the_same(style, monkeypatch):
    for save in SAVED_AS.values():
        assert outcome(save(style["source"]), monkeypatch) == expected(style)


def test_the_rewrites_for_newer_pythons_change_nothing_that_works(monkeypatch):
    even_out = rewrites.even_out

    def with_all(names):
        if sys.version_info < (3, 13):
            rewrites.keep_docstrings(names)
        if sys.version_info < (3, 14):
            rewrites.evaluate_annotations(names)
        return even_out(names) or True

    monkeypatch.setattr(rewrites, "even_out", with_all)
    assert [outcome(style["source"].encode(), monkeypatch) for style in STYLES] == list(map(expected, STYLES))


@pytest.mark.parametrize("source", ['print(f"{total")\nprint(f"{fare}")', "f'{" * 5000, "def f(:", "x = '''"])
def test_what_no_python_can_read_is_an_ordinary_syntax_error(source, monkeypatch):
    assert outcome(source.encode(), monkeypatch) == {"raises": "SyntaxError"}


def test_no_solution_or_stub_is_refused():
    for exercise in catalog.exercises():
        for source in ((exercise.root / exercise.solution).read_bytes(), exercise.stub_source.encode()):
            assert compile_answer(source, exercise.id).co_filename == exercise.id


def test_the_student_is_told_the_line_and_what_to_write(runner, first_tool):
    result = runner.grade(first_tool, b'row = {"fare": 73}\nprint(f"{row["fare"]}")\n')
    assert result.score == 0
    assert "01_first_tool.py:2" in result.steps[0].failure.message
    assert "Use the other kind there" in result.steps[0].failure.message
