"""How long does each step of a term take? One homework, chapter 7, from the handout to the last regrade.

python benchmarks/class_term.py [STUDENTS ...]      100 1000 unless given
"""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from class_maker import Class, make_class, read_scores

from toolcourse.bundles.submission import pack, zipped
from toolcourse.course import catalog

CHAPTER = "7"
LATE_SHARE = 0.1


def timed(*arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "toolcourse", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def write_download(path: Path, made: Class, ids: dict[str, int]) -> None:
    """As Canvas names it."""
    files = {}
    for student, user in ids.items():
        answers = {exercise: source.encode() for exercise, source in made.answers[student].items()}
        files[f"{student}_{user}_{user + 500_000}_work.zip"] = pack(student, answers)
    path.write_bytes(zipped(files))


def write_export(path: Path, ids: dict[str, int], points: int) -> None:
    with path.open("w", newline="") as file:
        rows = [["Student", "ID", "Section", "Homework (1)"], ["Points Possible", "", "", points]]
        csv.writer(file).writerows(rows + [[student, user, "A", ""] for student, user in ids.items()])


def term(size: int, folder: Path) -> Iterator[tuple[str, float]]:
    """Each step, with its seconds. Stops if any total in the end is not the fair one."""
    exercises = catalog.named_or_all([CHAPTER])
    made = make_class(size, exercises, realistic=False)
    ids = {student: 10_000 + number for number, student in enumerate(made.answers)}
    late = dict(list(ids.items())[: max(1, round(size * LATE_SHARE))])
    write_download(folder / "on_time.zip", made, {s: user for s, user in ids.items() if s not in late})
    write_download(folder / "late.zip", made, late)
    write_export(folder / "export.csv", ids, sum(exercise.points for exercise in exercises))
    out, appealed = folder / "graded", next(iter(late))

    def grade(download: str, *more: object) -> float:
        options = ["--only", CHAPTER, "--gradebook", folder / "export.csv", "--out", out]
        return timed("grade", folder / download, *options, *more)

    yield "Make the handout", timed("init", folder / "handout", "--only", CHAPTER)
    yield "Grade the nine in ten who were on time", grade("on_time.zip")
    yield "Add the latecomers", grade("late.zip")
    (out / "overrides.csv").write_text(f"student,exercise,score,comment\n{ids[appealed]},total,1,Appeal\n")
    yield "Apply an override", grade("on_time.zip")
    yield "Regrade one student", grade("late.zip", "--student", ids[appealed])

    totals = read_scores(out / "grades.csv")
    fair = {f"{student}_{ids[student]}": score for student, score in (made.scores | {appealed: 1}).items()}
    if totals != fair:
        sys.exit(f"With {size} students, the totals are not the fair ones.")


def main(sizes: list[int]) -> None:
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            columns.append(dict(term(size, Path(name))))
    print("| Step |", " | ".join(f"{size:,} students" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for step in columns[0]:
        print(f"| {step} |", " | ".join(f"{column[step]:.1f} s" for column in columns), "|")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 1000])
