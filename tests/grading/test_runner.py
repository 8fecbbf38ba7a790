"""Answers as students really write and save them, by fork and by spawn."""

import codecs
import sys

import pytest

from toolcourse.grading import feedback
from toolcourse.grading.process import limits
from toolcourse.grading.runner import Runner

THE_LINE = "" if sys.platform == "win32" else "01_first_tool.py:24"  # Windows cannot be asked for a stack


@pytest.fixture(scope="module", params=["default", "spawn"])
def either(request, runner):
    if request.param == "default":
        yield runner
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_START_METHOD", "spawn")
        spawning = Runner()
    with spawning:
        assert spawning.method == "spawn"
        yield spawning


@pytest.fixture
def with_line(first_tool):
    """The solution, with one more line at the start of the tool's body."""
    marker = "    if train not in FARES:"
    return lambda line: first_tool.answer_source.replace(marker, f"    {line}\n{marker}").encode()


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("while True: pass", "Is there a loop that never ends?"),
        ("import time; time.sleep(999)", "Is the code sleeping"),
        ("import os; os._exit(0)", "The process ended before the checks had finished"),
        ("while True: print('x' * 999)", "Is a print inside a loop?"),
        ("kept = [b'x' * 10**7 for _ in range(200)]", "MB of memory"),
    ],
)
def test_a_runaway_answer_keeps_what_it_had_passed(
    either, first_tool, with_line, monkeypatch, line, explanation
):
    monkeypatch.setattr(either, "allowance", limits.Allowance(3 if "kept" in line else 0.7, 0.7))
    result = either.grade(first_tool, with_line(line))
    assert result.score == 2
    assert explanation in feedback.as_text(result)
    if "_exit" not in line and "kept" not in line:
        assert THE_LINE in feedback.as_text(result)


def test_the_next_answer_starts_clean(either, first_tool):
    meddler = b"import langchain.tools; langchain.tools.tool = None"
    assert either.grade(first_tool, meddler).score == 0
    assert either.grade(first_tool, first_tool.answer_source.encode()).passed


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("raise SystemExit(0)", "an exit at 01_first_tool.py:24"),
        ("raise KeyboardInterrupt", "an exit at"),
        ("import pytest; pytest.skip()", "an exit at"),
        ("import pytest; pytest.exit('done', returncode=0)", "an exit at"),
        ("import pytest; pytest.xfail()", "XFailed at"),
        ("input('Train? ')", "Nobody can type during a check"),
        ("again = lambda: again(); again()", "RecursionError"),
        ("return ticket_price(train)", "A likely cause: `@tool` replaces the function"),
        ("print('looking for', train); return ''", "printed   looking for G1"),
        ("import warnings; warnings.warn('hm'); return ''", "printed   01_first_tool.py:24: UserWarning: hm"),
        ("raise ValueError('\\x1b[2J\\ud800' + 'x' * 10**6)", "\ufffd[2J\ufffdxxx"),
    ],
)
def test_a_failure_is_short_and_names_its_cause(runner, first_tool, with_line, line, explanation):
    result = runner.grade(first_tool, with_line(line))
    text = feedback.as_text(result)
    assert result.score == 2
    assert explanation in text
    assert len(text) < 1500 and "site-packages" not in text and "Traceback" not in text


@pytest.mark.parametrize(
    ("source", "explanation"),
    [
        (b"x = 1\ndef broken(:\n", "SyntaxError at 01_first_tool.py:2"),
        ("x = （1）".encode(), "invalid character '（'"),
        (b"", "does not define `ticket_price`"),
        (b"import numpyy", "No module named 'numpyy'"),
        (b"x = 1\0", "Save it again as UTF-8"),
        (b"#" * (limits.SOURCE_BYTES + 1), "larger than 200 KB"),
        (b"x = " + b"(" * 5000, "too many nested parentheses"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_run(runner, first_tool, source, explanation):
    result = runner.grade(first_tool, source)
    assert result.score == 0
    assert explanation in feedback.as_text(result)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# coding: gbk\n{text}# 杭州".encode("gbk"),
        lambda text: f"{text}assert '杭州' == '\\u676d\\u5dde'".encode("gbk"),
        lambda text: f"{text}assert 'café' == 'caf\\xe9'".encode("cp1252"),
        lambda text: text.encode("utf-16"),
        lambda text: f"from __future__ import annotations\n{text}".encode(),
        lambda text: f"{text}\nif __name__ == '__main__':\n    input()".encode(),
        lambda text: f"{text}\nimport logging, warnings; logging.warning('hm'); warnings.warn('hm')".encode(),
        lambda text: f"{text}\nimport sys; sys.stdout.reconfigure(encoding='utf-8'); print('杭州')".encode(),
        lambda text: f"{text}\nimport dotenv; dotenv.load_dotenv()".encode(),
        lambda text: (
            f"{text}\nimport os; os.write(1, b'noise\\n'); open('notes.txt', 'w').write('x')".encode()
        ),
        lambda text: f"{text}\nimport threading; threading.Timer(999, print).start()".encode(),
    ],
)
def test_a_right_answer_passes_however_it_is_saved(runner, first_tool, save):
    result = runner.grade(first_tool, save(first_tool.answer_source))
    assert result.passed, feedback.as_text(result)


def test_checks_get_no_keys_settings_or_tracing(first_tool, monkeypatch):
    for name in ("OPENAI_API_KEY", "COURSE_MODEL", "LANGSMITH_TRACING", "PYTEST_ADDOPTS"):
        monkeypatch.setenv(name, "--not-for-checks")
    probe = "\nimport os; assert '--not-for-checks' not in os.environ.values()"
    with Runner() as runner:
        assert runner.grade(first_tool, (first_tool.answer_source + probe).encode()).passed


def test_feedback_as_html_keeps_a_students_text_as_text(runner, first_tool, with_line):
    html = feedback.as_html(runner.grade(first_tool, with_line("return '<script>'")))
    assert "&lt;script&gt;" in html and "<script>" not in html
