"""From save to verdict in watch mode, beside a fresh pytest on the same checks and the same answer.

    python benchmarks/watch.py [ID or CHAPTER ...]

Watch mode runs in a real terminal. The clock starts before the file is written and stops when the score is on
the screen. pytest is timed as a student would type it, and again with every plugin left out.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pexpect

from toolcourse.course import catalog
from toolcourse.student import handout

SAVES, PYTEST_RUNS, GOAL = 5, 1, 10
LEAN = ["--disable-plugin-autoload", "-p", "no:cacheprovider"]


def time_saves(terminal: pexpect.spawn, path: Path, exercise: catalog.Exercise) -> float:
    times = []
    for number in range(1 + SAVES):
        time.sleep(0.15)
        started = time.perf_counter()
        path.write_text(f"{exercise.answer_source}# save {number}\n", encoding="utf-8")
        terminal.expect_exact(f"{exercise.id}  {exercise.points}/{exercise.points}")
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])  # the first save opens the exercise


def time_pytest(folder: Path, exercise: catalog.Exercise, options: list[str]) -> float:
    times = []
    for _ in range(PYTEST_RUNS):
        started = time.perf_counter()
        command = [sys.executable, "-m", "pytest", "-q", *options, str(exercise.checks)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pytest gets its bytecode too
    exercises = catalog.named_or_all(sys.argv[1:])
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        list(handout.init(folder))
        terminal = pexpect.spawn(
            sys.executable, ["-m", "toolcourse"], cwd=name, encoding="utf-8", timeout=120
        )
        terminal.delayafterread = None
        terminal.expect_exact("q quit")
        saves = [time_saves(terminal, folder / each.stub, each) for each in exercises]
        terminal.close(force=True)
        for exercise, save in zip(exercises, saves, strict=True):
            plain, lean = time_pytest(folder, exercise, []), time_pytest(folder, exercise, LEAN)
            rows.append((lean / save, plain / save, exercise.id, save, plain, lean))
    print("| Exercise | Save to verdict | Fresh pytest | Ratio | With no plugins | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for _, _, name, save, *fresh in sorted(rows):
        print(
            f"| {name} | {save * 1000:.0f} ms |", *(f"{each:.2f} s | {each / save:.0f} |" for each in fresh)
        )
    for label, column in [("as typed", 1), ("with no plugins", 0)]:
        ratios = [row[column] for row in rows]
        print(f"\nAgainst pytest {label}: lowest {min(ratios):.1f}, median {statistics.median(ratios):.0f}.")
        print(f"{sum(ratio >= GOAL for ratio in ratios)} of {len(ratios)} exercises reach {GOAL}.")


if __name__ == "__main__":
    main()
