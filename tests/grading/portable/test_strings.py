"""Our reading of f-strings, against the running Python's."""

import ast
import sys
import warnings

from hypothesis import example, given, settings
from hypothesis import strategies as st

from toolcourse.grading.portable import strings, syntax

QUOTES = st.sampled_from(['"', "'", '"""', "'''"])
LITERAL = st.sampled_from(["", "a", "{{", "}}", "#", r"\n", "'", '"', ":", "\n", r"\N{DIGIT ONE}", "\\\n"])
ENDINGS = st.sampled_from(
    ["", "", "!r", "!r ", "=", ":>3", ":{w}", ":{w:{p}}", " # c\n", "\n", " != 1", ":\\n"]
)
PLAIN = st.sampled_from(["x", "x[1:2]", " {1: 2} ", "(lambda: 1)", "'#'", '"}"', r"'\n'", "[x for x in y]"])


def f_strings(expressions):
    prefixes = st.sampled_from(["f", "F", "rf", "fR", ""])
    return st.builds(
        "{0}{1}{2}{{{3}{4}}}{5}{1}".format, prefixes, QUOTES, LITERAL, expressions, ENDINGS, LITERAL
    )


def readable(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError:
        return False
    return True


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(f_strings(st.recursive(PLAIN, f_strings, max_leaves=3)))
@example("f\"{'#'}\"")
def test_nothing_that_python_3_11_reads_is_refused_and_nothing_newer_is_lost_track_of(source):
    if not readable(source):
        return
    if sys.version_info < (3, 12):
        assert syntax.first_problem(source) is None
    assert strings.blanked(f"{source}\nend", strings.scan(f"{source}\nend").spans).endswith("\nend")


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.text("f t'\"{}[]():!#\\\n,x", max_size=30))
def test_any_text_gets_a_line_within_it_or_no_problem(source):
    problem = syntax.first_problem(source)
    assert problem is None or 1 <= problem.line <= source.count("\n") + 1
