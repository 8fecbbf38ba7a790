import csv
import json
from types import SimpleNamespace

import pytest

from toolcourse.classroom import batch, pool
from toolcourse.course import catalog
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.grading.process import confinement


@pytest.fixture(scope="session")
def answers(first_tool):
    """Answers to first_tool, by the score that they deserve. None is a verbatim copy."""
    right = first_tool.answer_source + "\nMINE = True\n"
    two = right.replace("* passengers", "* 1")
    return {3: right, 2: two, 1: two.replace("int = 1", "int"), 0: first_tool.stub_source}


@pytest.fixture(scope="session")
def grade():
    """Grades as the command does, confined wherever that can be, and reads back what was written."""

    def run(source, out, assignment=None, **options):
        assignment = assignment or Assignment.load(only=["first_tool"])
        options = batch.Options(**{"workers": 1, "unconfined": bool(confinement.obstacle()), **options})
        outcome = batch.grade_class(source, out, assignment, options)
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
        totals = {student: row["total"] for student, row in rows.items()}
        results = json.loads((out / "results.json").read_bytes())
        codes = {each["student"]: [n["code"] for n in each["note_details"]] for each in results["students"]}
        return SimpleNamespace(
            said="\n".join(outcome.lines),
            failed=outcome.grader_failed,
            rows=rows,
            totals=totals,
            results=results,
            codes=codes,
            warnings=[each["code"] for each in results["warning_details"]],
            out=out,
        )

    return run


@pytest.fixture(scope="session")
def sample():
    return catalog.course_root() / "examples" / "sample_class"


@pytest.fixture
def runs(monkeypatch, runner):
    """Each source that is really run, on the one warm runner that the tests share."""
    sources = []

    class Shared:
        confinement = "full"

        def __init__(self, **_):
            pass

        def close(self):
            pass

        def run_checks(self, exercise, source, *more):
            sources.append(source.decode())
            if b"BREAK THE GRADER" in source:
                raise CourseError("The grader could not start.")
            return runner.run_checks(exercise, source, *more)

    monkeypatch.setattr(pool, "Runner", Shared)
    return sources
