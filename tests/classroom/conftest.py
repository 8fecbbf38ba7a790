import csv
import io
import json
import zipfile
from types import SimpleNamespace

import pytest

from toolcourse import catalog
from toolcourse.assignment import Assignment
from toolcourse.classroom import batch
from toolcourse.grading import confinement

OWN_SOLUTION = '''"""Greet a traveller.

1. `greet` returns "Hello, " and the name.
"""


def greet(name):
    # --- answer
    return "Hello, " + name  # THE-OWN-SOLUTION
    # --- stub
    # raise NotImplementedError
    # --- end
'''
OWN_CHECKS = """from toolcourse.kit.checks import run, step

@step(1)
def test_greets(answer):
    run(answer.greet, "Li").equals("Hello, Li")
"""


def _zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def _write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(zip=_zip, folder=_write)


@pytest.fixture(scope="session")
def answers(first_tool):
    """Answers to first_tool, by the score that they deserve. None is a verbatim copy."""
    right = first_tool.answer_source + "\nMINE = True\n"
    two = right.replace("* passengers", "* 1")
    return {3: right, 2: two, 1: two.replace("int = 1", "int"), 0: first_tool.stub_source}


@pytest.fixture
def homework(tmp_path):
    """An instructor's folder: one exercise of the course, one of their own, and a private check for that."""
    return _write(
        tmp_path / "homework",
        {
            "assignment.toml": 'title = "作业 \\"1\\""\nexercises = ["first_tool"]\n',
            "solutions/20_ours/01_greet.py": OWN_SOLUTION,
            "tests/exercises/20_ours/01_greet.toml": 'steps = ["greets"]\n',
            "tests/exercises/20_ours/test_greet.py": OWN_CHECKS,
            "private/test_greet.py": OWN_CHECKS.replace("Li", "PRIVATE-NAME"),
        },
    )


@pytest.fixture(scope="session")
def grade():
    """Grades as the command does, confined wherever that can be, and reads back what was written."""

    def run(source, out, assignment=None, **options):
        assignment = assignment or Assignment.load(only=["first_tool"])
        options = batch.Options(**{"workers": 1, "unconfined": bool(confinement.obstacle()), **options})
        said = "\n".join(batch.grade_class(source, out, assignment, options))
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
        totals = {student: row["total"] for student, row in rows.items()}
        results = json.loads((out / "results.json").read_bytes())
        return SimpleNamespace(said=said, rows=rows, totals=totals, results=results, out=out)

    return run


@pytest.fixture(scope="session")
def sample():
    return catalog.course_root() / "examples" / "sample_class"
