"""Wall time of each of a student's commands, in an untouched work folder and in a finished one.

python benchmarks/commands.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.student import handout

RUNS = 3
COMMANDS = [
    *("--help", "list", "hint first_tool", "solution first_tool", "update", "init {scratch}", "doctor"),
    *("check first_tool", "check --all", "", "submit --student s1", "reset first_tool"),
]


def time_command(command: str, folder: Path) -> float:
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as scratch:
            arguments = [word.format(scratch=scratch) for word in command.split()]
            started = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-m", "toolcourse", *arguments], cwd=folder, capture_output=True
            )
            times.append(time.perf_counter() - started)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr.decode())
    return statistics.median(times)


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        untouched, finished = Path(name, "untouched"), Path(name, "finished")
        for folder in (untouched, finished):
            list(handout.init(folder))
        for exercise in catalog.exercises():
            (finished / exercise.stub).write_text(exercise.answer_source, encoding="utf-8")
        print("| Command | Nothing answered | Everything answered |\n|---|--:|--:|")
        for command in COMMANDS:
            cells = " | ".join(f"{time_command(command, folder):.2f} s" for folder in (untouched, finished))
            print(f"| `{f'course {command}'.format(scratch='DIR').strip()}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
