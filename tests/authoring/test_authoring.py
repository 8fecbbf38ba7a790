import shutil

import nbformat
import pytest

from toolcourse.authoring import outputs, stubs, verify
from toolcourse.course import catalog
from toolcourse.errors import CourseError


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """Chapter 1 alone, as the course's root."""
    for name in ("chapters", "solutions", "tests/exercises"):
        shutil.copytree(
            catalog.course_root() / name / "01_tool_concepts", tmp_path / name / "01_tool_concepts"
        )
    monkeypatch.setattr(catalog, "course_root", lambda: tmp_path.resolve())
    return tmp_path


def test_a_new_exercise_is_sound_from_the_start_and_needs_no_list(clone, runner):
    list(stubs.new_exercise(1, "greeting"))
    exercise = catalog.exercises()[-1]
    assert exercise.stem == "06_greeting"
    assert list(verify.problems(exercise, runner)) == []
    with pytest.raises(CourseError, match="must be a new id"):
        list(stubs.new_exercise(1, "greeting"))


def test_verify_reports_checks_that_let_a_wrong_answer_through(clone, runner):
    list(stubs.new_exercise(1, "greeting"))
    exercise = catalog.exercises()[-1]
    checks = clone / exercise.checks
    checks.write_bytes(checks.read_bytes().replace(', "王芳"'.encode(), b","))
    assert "hard-codes the example: fails steps []" in next(verify.problems(exercise, runner))


def test_verify_wants_two_hints_for_each_step(clone, runner):
    list(stubs.new_exercise(1, "greeting"))
    exercise = catalog.exercises()[-1]
    about = clone / exercise.about
    about.write_text(about.read_text().replace('"A nudge.", ', ""))
    assert next(verify.problems(exercise, runner)).endswith("needs at least two hints for step 1.")


def test_regenerating_stubs_keeps_an_edit(clone):
    exercises = catalog.exercises()
    list(stubs.write_stubs(exercises))
    (clone / exercises[0].stub).write_text("my work")
    with pytest.raises(CourseError, match="01_first_tool.py"):
        stubs.require_fresh(exercises)
    list(stubs.write_stubs(exercises))
    assert stubs.stale(exercises) == []
    assert (clone / ".course/backups/01_first_tool.1.py").read_text() == "my work"


def test_refreshing_outputs_says_what_changed_and_leaves_a_failing_lesson_alone(clone):
    folder = clone / "chapters" / "02_trial"
    folder.mkdir()
    for name, code in [("01_good", "print(6 * 7)"), ("02_bad", "1 / 0")]:
        nbformat.write(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), folder / f"{name}.ipynb"
        )
    before, said = (folder / "02_bad.ipynb").read_bytes(), []
    with pytest.raises(CourseError, match="1 failed"):
        said.extend(outputs.refresh([folder]))
    assert said[0] == "chapters/02_trial/01_good.ipynb: new output in code cell 1"
    assert said[1].endswith("failed with ZeroDivisionError: division by zero\n1 / 0")
    assert nbformat.read(folder / "01_good.ipynb", 4).cells[0].outputs[0].text == "42\n"
    assert (folder / "02_bad.ipynb").read_bytes() == before


def test_a_lesson_that_a_student_has_changed_still_has_a_title(clone):
    edited, broken, _ = catalog.chapters()[0].lessons
    notebook = nbformat.read(clone / edited.path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("# mine"))
    nbformat.write(notebook, clone / edited.path)
    (clone / broken.path).write_text("<<<<<<< a merge conflict")
    assert (edited.title, broken.title) == ("What a tool is", "02_the_model_asks")
