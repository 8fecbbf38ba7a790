import io

from rich.console import Console

from toolcourse.grading import feedback
from toolcourse.grading.feedback import Row
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure
from toolcourse.student import screen

WRONG = Failure(called="f(1)", got="a\nb", expected="c", advice="Try again.")
NO_LINKS = Failure(advice="This system has no links.", kind="unchecked")


def result_of(*failures):
    checks = tuple(CheckResult("test", step, failure) for step, failure in enumerate(failures, start=1))
    return ExerciseResult("demo", ("one", "two", "three")[: len(failures)], checks, see="See chapter 1.")


def test_a_fact_is_a_row_with_its_label_apart():
    assert list(feedback.rows(result_of(WRONG)))[2:] == [
        Row("detail", "f(1)", 7, "called"),
        Row("detail", "a", 7, "got"),
        Row("detail", "b", 17),
        Row("detail", "c", 7, "expected"),
        Row("detail", "Try again.", 7),
        Row("detail", "See chapter 1.", 7),
    ]


def test_an_unchecked_step_gives_its_reason_earns_nothing_and_hides_no_failure():
    result = result_of(NO_LINKS, None, Failure(advice="Try again."))
    assert feedback.as_text(result).split("\n") == [
        "demo  1/3",
        "  ? 1  one",
        "       This system has no links.",
        "       This step could not be checked here, so it is not earned.",
        "  ✓ 2  two",
        "  ✗ 3  three",
        "       Try again.",
        "       See chapter 1.",
    ]
    assert feedback.steps_to_fix(result) == [3]
    assert 'class="unchecked"' in feedback.as_html(result)


def test_a_check_that_cannot_run_hides_no_fault_in_its_own_step():
    checks = (CheckResult("first", 1, NO_LINKS), CheckResult("second", 1, WRONG))
    assert feedback.steps_to_fix(ExerciseResult("demo", ("one",), checks)) == [1]


def test_a_headline_tells_unchecked_from_failed():
    results = [result_of(None), result_of(None, NO_LINKS), result_of(WRONG, NO_LINKS)]
    assert [feedback.headline(each).text for each in results] == ["✓ demo  1/1", "? demo  1/2", "✗ demo  0/2"]


def test_the_terminal_folds_a_fact_under_its_value_and_takes_no_advice_for_a_fact(monkeypatch):
    shown = io.StringIO()
    terminal = Console(file=shown, force_terminal=True, color_system=None, width=40)
    monkeypatch.setattr(screen, "console", terminal)
    words = "one two three four five six"
    screen.print_result(result_of(Failure(got=words, advice=f"got       {words}")))
    assert shown.getvalue().split("\n")[2:6] == [
        "       got       one two three four five",
        "                 six",
        "       got       one two three four five",
        "       six",
    ]
