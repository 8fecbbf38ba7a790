import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.student.leaks import refuse_keys

KEY = "Zq81-LmXw07RtYv42-NcKd95Hb-Wxyz"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def refusal(root, exercise, source):
    with pytest.raises(CourseError) as caught:
        refuse_keys(root, {exercise: source})
    assert KEY[:8] not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "line",
    [
        "openai_api_key={}",
        "export My_Token = '{}'  # mine",
        "# OLD_KEY={}",
        "A_KEY={}\nA_KEY=none",
        '$env:A_KEY="{}"',
        "set A_KEY={}",
        '"A_KEY={}" ',
        "A_KEY: {}",
        "A_KEY=“{}”",
        'AUTHORIZATION="Bearer {}"',
        "DATABASE_URL=postgres://li:{}@db/rail",
        'COURSE_EXTRA_BODY={{"api_key": "{}"}}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_key_however_it_was_written_down(root, first_tool, line, encoding):
    (root / ".env").write_text(line.format(KEY), encoding=encoding)
    assert "on line 2" in refusal(root, first_tool, f"x = 1\nkey = '{KEY}'".encode())


@pytest.mark.parametrize(
    "name", ["../.env", "exercises/01/.env", "chapters/.env", ".env.txt", ".env.example", "keys.env"]
)
def test_a_key_wherever_it_was_kept(root, make, first_tool, name):
    make.folder(root, {name: f"A_KEY={KEY}"})
    assert "your A_KEY" in refusal(root, first_tool, KEY.encode())


@pytest.mark.parametrize(
    "source", [KEY.encode(), KEY.encode("utf-16"), f"('{KEY[:22]}'\n'{KEY[22:]}')".encode()], ids=range(3)
)
def test_a_key_of_the_environment_however_it_was_pasted(root, monkeypatch, first_tool, source):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    assert "your TAVILY_API_KEY" in refusal(root, first_tool, source)


def test_a_short_password_and_a_key_under_any_name(root, first_tool):
    (root / ".env").write_text(f"DB_PASS=hunter2go\nAMAP={'a1' * 16}\n")
    problems = refusal(root, first_tool, f"'hunter2go'\n'{'a1' * 16}'".encode())
    assert "your DB_PASS" in problems and "your AMAP" in problems


def test_a_key_that_is_only_in_the_answer(root, first_tool):
    assert "looks like a key" in refusal(root, first_tool, f"api_key='sk-{'a1' * 16}'".encode())


def test_no_solution_is_refused_for_a_placeholder(root):
    (root / ".env").write_text("A_KEY=none\nB_KEY=sample-key\nC_KEY=\nCOURSE_MODEL=openai:gpt-5.4-mini\n")
    (root / ".env.d").mkdir()
    extra = "# openai:gpt-5.4-mini sample-key none task-0123456789abcdef0123456789abcdef"
    answers = {each: (each.answer_source + extra).encode() for each in catalog.exercises()}
    assert refuse_keys(root, answers) is None
