"""Does the whole course fit Gradescope's defaults? Runs the zip's own scripts in a replica of /autograder.

python benchmarks/class_gradescope.py      as root
"""

import contextlib
import json
import os
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from toolcourse.classroom import gradescope
from toolcourse.course import catalog
from toolcourse.course.assignment import Assignment


def measure(root: Path, script: str) -> None:
    """On one core. Memory is the sum over all processes, with each shared page counted once."""
    start, peak = time.perf_counter(), 0
    command, settings = ["bash", root / "source" / script], {**os.environ, "AUTOGRADER": str(root)}
    with (
        tempfile.TemporaryFile() as log,
        psutil.Popen(command, env=settings, stdout=log, stderr=log) as process,
    ):
        process.cpu_affinity(process.cpu_affinity()[:1])
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{script} failed:\n{log.read().decode(errors='replace')}")
    print(f"| `{script}` | {time.perf_counter() - start:.0f} s | {peak // 10**6} MB |", flush=True)


def main(root: Path) -> bool:
    root.chmod(0o755)
    assignment = Assignment.load()
    list(gradescope.build(root, assignment, minutes=10))
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        archive.extractall(root / "source")
    (root / "submission").mkdir()
    for exercise in catalog.exercises():
        (root / "submission" / exercise.stub.name).write_text(exercise.answer_source, encoding="utf-8")
    print("| Script | Time on one core | Peak memory |\n|---|---|---|", flush=True)
    measure(root, "setup.sh")
    measure(root, "run_autograder")
    results = json.loads((root / "results/results.json").read_bytes())
    print(f"\n{len(assignment.exercises)} solutions scored {results['score']} of {assignment.points}.")
    for test in (each for each in results["tests"] if each["status"] != "passed"):
        print(test["output"])
    return results["score"] == assignment.points


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(0 if main(Path(name)) else 1)
