"""`course grade` against nbgrader and otter: the same exercises, checks and answers, one worker each.

    python benchmarks/class_peers.py [--students 100] [--peer-students 20]

Each peer gets an environment of its own, made here with uv, and grades the first of the same students. It
gets each student's three answers as one notebook, so it starts one kernel a student, and a test for each
step that calls the course's own check functions. Every total is compared with the fair one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import nbformat
from class_maker import grade_command, make_class, read_scores
from nbformat.v4 import new_code_cell, new_notebook

from toolcourse.bundles.submission import zipped
from toolcourse.bundles.wheel import solution_free_wheel
from toolcourse.course import catalog

EXERCISES = catalog.select(["first_tool", "read_schema", "answer_a_call"], catalog.exercises())
STEPS = [(exercise.id, step) for exercise in EXERCISES for step in range(1, exercise.points + 1)]
NBGRADER, OTTER = "nbgrader==0.9.6", "otter-grader==7.0.0"
SHARED = ("langchain", "langgraph", "langsmith", "pydantic", "pytest==")  # held to the course's versions
RUN_STEP = """
import importlib, types

def run_step(exercise, step, names):
    for name, check in vars(importlib.import_module("test_" + exercise)).items():
        if name.startswith("test_") and check.pytestmark[0].args[0] == step:
            check(types.SimpleNamespace(**names))
"""
OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "{exercise}_{step}"

@test_case(points=1)
def test_step(env):
    from steps import run_step
    run_step("{exercise}", {step}, env)
"""
OTTER_LOOP = """
import glob, json, pathlib
from otter.api import grade_submission
graded = {p: grade_submission(p, "autograder.zip", quiet=True) for p in sorted(glob.glob("s*.ipynb"))}
pathlib.Path("scores.json").write_text(json.dumps({p[:-6]: result.total for p, result in graded.items()}))
"""
KIT_IMPORT = """
import time
from langchain.tools import tool
from langchain.messages import AIMessage
start = time.perf_counter()
import toolcourse.kit.checks
print(time.perf_counter() - start)
"""

Answers = dict[str, dict[catalog.Exercise, str]]
Outcome = tuple[float, dict[str, float]]  # seconds, and each student's total
Run = Callable[..., float]


def environment(folder: Path, peer: str) -> Path:
    """The peer, LangChain, the kit and the check files, all compiled beforehand. Returns its bin folder."""
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder], check=True)
    lock = (catalog.course_root() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    (folder / "pins.txt").write_text("\n".join(pin for pin in lock if pin.startswith(SHARED)))
    name, wheel = solution_free_wheel()
    (folder / name).write_bytes(wheel)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "steps.py").write_text(RUN_STEP)
    for exercise in EXERCISES:
        (packages / exercise.checks.name).write_bytes((exercise.root / exercise.checks).read_bytes())
    install = ["uv", "pip", "install", "-q", "--python", folder]
    subprocess.run([*install, "--no-deps", folder / name], check=True)
    needed = [peer, "ipykernel", "langchain", "pytest", "python-dotenv"]
    subprocess.run([*install, "--compile-bytecode", "-c", folder / "pins.txt", *needed], check=True)
    return folder / "bin"


def runner(programs: Path, work: Path) -> Run:
    """Runs a command of this environment in a new folder, and gives its wall time."""
    work.mkdir()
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


def nbgrader(run: Run, work: Path, answers: Answers) -> Outcome:
    def cell(source: str, name: str, *, test: bool) -> nbformat.NotebookNode:
        about = {"grade_id": name, "grade": test, "solution": not test, "locked": test, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": about | ({"points": 1} if test else {})})

    cells = [cell("### BEGIN SOLUTION\n### END SOLUTION", each.id, test=False) for each in EXERCISES]
    for exercise, step in STEPS:
        source = f"from steps import run_step\nrun_step({exercise!r}, {step}, globals())"
        cells.append(cell(source, f"{exercise}_{step}", test=True))
    write_notebook(work / "source/hw/hw.ipynb", cells)
    run("nbgrader", "generate_assignment", "hw")
    cells = nbformat.read(work / "release/hw/hw.ipynb", as_version=4).cells
    for student, sources in answers.items():
        for answer, exercise in zip(cells, EXERCISES, strict=False):
            answer.source = sources[exercise]
        write_notebook(work / "submitted" / student / "hw/hw.ipynb", cells)
    seconds = run("nbgrader", "autograde", "hw")
    run("nbgrader", "export")
    return seconds, read_scores(work / "grades.csv", "student_id", "score")


def set_up_otter(work: Path, answers: Answers) -> None:
    tests = {f"tests/{e}_{step}.py": OTTER_TEST.format(exercise=e, step=step).encode() for e, step in STEPS}
    (work / "autograder.zip").write_bytes(zipped({**tests, "otter_config.json": b"{}"}))
    for student, sources in answers.items():
        write_notebook(work / f"{student}.ipynb", [new_code_cell(sources[each]) for each in EXERCISES])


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


def compare(students: int, peer_students: int, work: Path) -> bool:
    programs = {peer: environment(work / f"env-{peer.partition('=')[0]}", peer) for peer in (NBGRADER, OTTER)}
    made = make_class(students, EXERCISES, realistic=False)
    made.write(work / "class")
    run = runner(Path(sys.executable).parent, work / "course")
    seconds = run(*grade_command(work / "class", work / "out", 1, EXERCISES))
    outcomes = {"`course grade`, confined": (seconds, read_scores(work / "out/grades.csv"))}
    few = dict(list(made.answers.items())[:peer_students])
    for label, peer, grade in [
        ("`nbgrader autograde` {}", NBGRADER, nbgrader),
        ("`otter run` {}", OTTER, otter_command),
        ("otter's API {}, in one process", OTTER, otter_api),
    ]:
        folder = work / grade.__name__
        outcomes[label.format(peer.partition("==")[2])] = grade(runner(programs[peer], folder), folder, few)

    each = {label: seconds / len(scores) for label, (seconds, scores) in outcomes.items()}
    ours, *theirs = each.values()
    fair = True
    print(
        "| Grader | Submissions | Whole run | A submission | Relative | Fair totals |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for label, (seconds, scores) in outcomes.items():
        agreed = sum(made.scores[student] == score for student, score in scores.items())
        fair &= agreed == len(scores)
        times = f"{seconds:.1f} s | {each[label] * 1000:,.0f} ms | {each[label] / ours:.1f}×"
        print(f"| {label} | {len(scores)} | {times} | {agreed} of {len(scores)} |")
    probe = [programs[OTTER] / "python", "-c", KIT_IMPORT]
    kit = min(float(subprocess.check_output(probe)) for _ in range(3))
    print(f"\nImporting the checks' helpers costs a peer {kit * 1000:.0f} ms a submission.", end=" ")
    print(f"Without that, the fastest peer takes {(min(theirs) - kit) / ours:.1f} times as long.")
    return fair


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--peer-students", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        sys.exit(0 if compare(options.students, options.peer_students, Path(name)) else 1)
