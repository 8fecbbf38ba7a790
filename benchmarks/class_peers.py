"""`course grade` against nbgrader and otter: the same exercises, checks and answers, one worker each.

    python benchmarks/class_peers.py [three] [chapter] [course]

Each peer gets an environment of its own, made here with uv, and grades the first of the same students. It
gets each student's answers as one notebook, so it starts one kernel a student, and a test for each step,
behind which the course's own checks run in that kernel. Every total is compared with the fair one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from class_maker import grade_command, make_class, read_scores
from nbformat.v4 import new_code_cell, new_notebook

from toolcourse.bundles.submission import zipped
from toolcourse.bundles.wheel import solution_free_wheel
from toolcourse.course import catalog


@dataclass(frozen=True)
class Workload:
    names: list[str]
    students: int
    peer_students: int


WORKLOADS = {
    "three": Workload(["first_tool", "read_schema", "answer_a_call"], 100, 8),
    "chapter": Workload(["7"], 60, 6),
    "course": Workload([str(chapter) for chapter in range(1, 13)], 20, 3),
}
NBGRADER, OTTER = "nbgrader==0.9.6", "otter-grader==7.0.0"
# What answers and checks import. These are held to the course's versions.
LIBRARIES = ["langchain[mcp]", "langchain-community", "langchain-openai", "langgraph-checkpoint-sqlite"]
LIBRARIES += ["bm25s", "mypy-extensions", "pytest", "python-dotenv", "tzdata", "wikipedia"]
PINNED = (
    "fastmcp",
    "langchain",
    "langgraph",
    "langsmith",
    "mcp",
    "openai",
    "pydantic",
    "pytest==",
    "sqlalchemy",
)
STEPS = """
import contextlib, pathlib, tempfile
from concurrent.futures import ThreadPoolExecutor
from toolcourse.course import catalog
from toolcourse.grading.session import with_session

answers, failed = {}, None

def run_all(session):
    for exercise in catalog.select(answers, catalog.exercises()):
        with contextlib.chdir(folder := tempfile.mkdtemp()):
            (file := pathlib.Path(folder, exercise.stub.name)).write_text(answers[exercise.id])
            checks = session.run(exercise.root / exercise.checks, file)
            failed.update((exercise.id, check.step) for check in checks if check.failure)

def run_step(exercise, step):
    global failed
    if failed is None:
        failed = set()
        ThreadPoolExecutor().submit(with_session, run_all).result()  # away from the kernel's event loop
    assert (exercise, step) not in failed
"""
OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "{exercise}_{step}"

@test_case(points=1)
def test_step(env):
    from steps import run_step
    run_step("{exercise}", {step})
"""
OTTER_LOOP = """
import glob, json, pathlib
from otter.api import grade_submission
graded = {p: grade_submission(p, "autograder.zip", quiet=True) for p in sorted(glob.glob("s*.ipynb"))}
pathlib.Path("scores.json").write_text(json.dumps({p[:-6]: result.total for p, result in graded.items()}))
"""

Answers = dict[str, dict[catalog.Exercise, str]]
Outcome = tuple[float, dict[str, float]]  # seconds, and each student's total
Run = Callable[..., float]


def environment(folder: Path, peer: str) -> Path:
    """The peer, the libraries and the course's checks, all compiled beforehand. Returns its bin folder."""
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder], check=True)
    lock = (catalog.course_root() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    (folder / "pins.txt").write_text("\n".join(pin for pin in lock if pin.startswith(PINNED)))
    name, wheel = solution_free_wheel()
    (folder / name).write_bytes(wheel)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "steps.py").write_text(STEPS)
    install = ["uv", "pip", "install", "-q", "--python", folder]
    subprocess.run([*install, "--no-deps", folder / name], check=True)
    needed = [peer, "ipykernel", *LIBRARIES]
    subprocess.run([*install, "--compile-bytecode", "-c", folder / "pins.txt", *needed], check=True)
    return folder / "bin"


def runner(programs: Path, work: Path) -> Run:
    """Runs a command of this environment in a new folder, and gives its wall time."""
    work.mkdir(parents=True)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    settings = {"PATH": path, "HOME": str(work), "JUPYTER_PREFER_ENV_PATH": "1"}

    def run(*command: str) -> float:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=work, env=settings, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return time.perf_counter() - start

    return run


def write_notebook(path: Path, cells: list[nbformat.NotebookNode]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def steps_of(answers: Answers) -> list[tuple[str, int]]:
    exercises = next(iter(answers.values()))
    return [(exercise.id, step) for exercise in exercises for step in range(1, exercise.points + 1)]


def answer_cells(sources: dict[catalog.Exercise, str]) -> list[str]:
    """Each answer is kept apart, since two exercises may use one name."""
    return [f"import steps\nsteps.answers[{each.id!r}] = {source!r}" for each, source in sources.items()]


def nbgrader(run: Run, work: Path, answers: Answers) -> Outcome:
    def cell(source: str, name: str, *, test: bool) -> nbformat.NotebookNode:
        about = {"grade_id": name, "grade": test, "solution": not test, "locked": test, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": about | ({"points": 1} if test else {})})

    exercises = next(iter(answers.values()))
    cells = [cell("### BEGIN SOLUTION\n### END SOLUTION", each.id, test=False) for each in exercises]
    for exercise, step in steps_of(answers):
        source = f"from steps import run_step\nrun_step({exercise!r}, {step})"
        cells.append(cell(source, f"{exercise}_{step}", test=True))
    write_notebook(work / "source/hw/hw.ipynb", cells)
    run("nbgrader", "generate_assignment", "hw")
    cells = nbformat.read(work / "release/hw/hw.ipynb", as_version=4).cells
    for student, sources in answers.items():
        for answer, source in zip(cells, answer_cells(sources), strict=False):
            answer.source = source
        write_notebook(work / "submitted" / student / "hw/hw.ipynb", cells)
    seconds = run("nbgrader", "autograde", "hw")
    run("nbgrader", "export")
    return seconds, read_scores(work / "grades.csv", "student_id", "score")


def set_up_otter(work: Path, answers: Answers) -> None:
    tests = {
        f"tests/{e}_{n}.py": OTTER_TEST.format(exercise=e, step=n).encode() for e, n in steps_of(answers)
    }
    (work / "autograder.zip").write_bytes(zipped({**tests, "otter_config.json": b"{}"}))
    for student, sources in answers.items():
        write_notebook(work / f"{student}.ipynb", list(map(new_code_cell, answer_cells(sources))))


def otter_command(run: Run, work: Path, answers: Answers) -> Outcome:
    set_up_otter(work, answers)
    seconds, scores = 0.0, {}
    for student in answers:
        seconds += run("otter", "run", "--no-logo", "-a", "autograder.zip", f"{student}.ipynb")
        tests = json.loads((work / "results.json").read_bytes())["tests"]
        scores[student] = sum(test.get("score", 0) for test in tests)
    return seconds, scores


def otter_api(run: Run, work: Path, answers: Answers) -> Outcome:
    set_up_otter(work, answers)
    return run("python", "-c", OTTER_LOOP), json.loads((work / "scores.json").read_bytes())


def compare(workload: Workload, programs: dict[str, Path], work: Path) -> bool:
    """Print the table for one workload. Returns whether every total was the fair one."""
    exercises = catalog.select(workload.names, catalog.exercises())
    made = make_class(workload.students, exercises, realistic=False)
    made.write(work / "class")
    run = runner(Path(sys.executable).parent, work / "course")
    seconds = run(*grade_command(work / "class", work / "out", 1, exercises))
    outcomes = {"`course grade`": (seconds, read_scores(work / "out/grades.csv"))}
    few = dict(list(made.answers.items())[: workload.peer_students])
    for label, peer, grade in [
        ("`nbgrader autograde`", NBGRADER, nbgrader),
        ("`otter run`", OTTER, otter_command),
        ("otter's API, in one process", OTTER, otter_api),
    ]:
        folder = work / grade.__name__
        outcomes[label] = grade(runner(programs[peer], folder), folder, few)

    ours, fair = seconds / workload.students, True
    print("| Grader | Submissions | A submission | Relative | Fair totals |\n|---|--:|--:|--:|--:|")
    for label, (seconds, scores) in outcomes.items():
        agreed, each = (
            sum(made.scores[name] == score for name, score in scores.items()),
            seconds / len(scores),
        )
        fair &= agreed == len(scores)
        print(
            f"| {label} | {len(scores)} | {each * 1000:,.0f} ms | {each / ours:.1f}× | {agreed} |", flush=True
        )
    return fair


def main(names: list[str], work: Path) -> bool:
    programs = {peer: environment(work / f"env-{peer.partition('=')[0]}", peer) for peer in (NBGRADER, OTTER)}
    fair = True
    for name in names:
        print(f"\n## {name}\n")
        fair &= compare(WORKLOADS[name], programs, work / name)
    return fair


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), metavar="WORKLOAD")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if main(parser.parse_args().workloads, Path(folder)) else 1)
