import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.course.markers import answer_of, check, stub_of
from toolcourse.errors import CourseError

LINES = ["x = 1", "# a comment", "print('# --- answer')", "站 = '杭州'", "# # twice", "y = '\x0c\u2028'"]
some_lines = st.lists(st.sampled_from(LINES), max_size=3)
indents = st.sampled_from(["", " " * 4, " " * 8])


@given(st.lists(st.tuples(indents, some_lines, some_lines, some_lines), max_size=5))
def test_each_side_gets_exactly_its_own_lines(blocks):
    source, stub, answer = ["start"], ["start"], ["start"]
    for indent, shared, ours, theirs in blocks:
        source += [*shared, f"{indent}# --- answer", *(indent + line for line in ours)]
        if theirs:
            source += [f"{indent}# --- stub", *(f"{indent}# {line}" for line in theirs)]
        source.append(f"{indent}# --- end")
        answer += [*shared, *(indent + line for line in ours)]
        stub += [*shared, *(indent + line for line in theirs)]
    assert stub_of("\n".join(source)) == "\n".join(stub) + "\n"
    assert answer_of("\n".join(source)) == "\n".join(answer) + "\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# --- answer\nx", "has no '# --- end'"),
        ("x\n# --- stub", "f.py:2: '# --- stub' is out of order"),
        ("# --- answer\n# --- answer", "f.py:2"),
        ("# --- answer\n# --- stub\nx\n# --- end", "f.py:3: every line of a stub part must be a comment"),
    ],
)
def test_bad_markers_name_their_line(source, message):
    with pytest.raises(CourseError, match=message):
        stub_of(source, "f.py")


SOUND = "def f():\n    # --- answer\n    return 1\n    # --- stub\n    # pass\n    # --- end\n"


@pytest.mark.parametrize(
    "slip",
    [
        "#--- answer",
        "# ---answer",
        "# -- answer",
        "#  --- Answer:",
        "## --- ANSWER ---",
        "# — answer",
        "# === answer 2",
        "x = 1  # --- answer",
        "### BEGIN SOLUTION",
    ],
)
def test_a_misspelt_marker_is_refused_at_its_line(slip):
    with pytest.raises(CourseError, match="f.py:8: .* is not quite a marker"):
        check(f"{SOUND}def g():\n    {slip}\n    return 'secret'\n", "f.py")


@pytest.mark.parametrize("line", ["# the answer", "# - answer in one line", "print('# --- end')", "# ------"])
def test_an_ordinary_comment_is_no_marker(line):
    check(SOUND + line, "f.py")
    assert line in stub_of(SOUND + line)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SOUND + "def g():\n    # --- answer\n    return 2\n    # --- end\n", "f.py:7: without its answer"),
        (SOUND.replace("# pass", "# return ("), "f.py:5: without its answer"),
        (SOUND.replace("return 1", "return ("), "f.py:3: the solution is not valid"),
    ],
)
def test_a_file_that_python_cannot_read_is_refused_at_its_line(source, message):
    with pytest.raises(CourseError, match=message):
        check(source, "f.py")
