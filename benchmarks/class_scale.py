"""How do time and memory grow with the class? Grades the whole course, confined, into a new folder each time.

python benchmarks/class_scale.py [STUDENTSxWORKERS ...]      100x1 100x2 1000x2 unless given
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from class_maker import grade_command, make_class, read_scores

from toolcourse.course import catalog

SAMPLE_SECONDS = 0.2


def watched(command: list[str], workers: int) -> tuple[float, int, int]:
    """Wall time, and the peak resident MB of the command's own process and, for each worker, of the rest."""
    start, main, worker = time.perf_counter(), 0, 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                main = max(main, process.memory_info().rss)
                held = sum(each.memory_info().rss for each in process.children(recursive=True))
                worker = max(worker, held // workers)
            time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit("`course grade` failed.")
    return time.perf_counter() - start, main // 10**6, worker // 10**6


def main(runs: list[str]) -> bool:
    exercises, fair = catalog.exercises(), True
    print("| Students | Workers | Answers run | Time | A student | Main process | A worker | Fair totals |")
    print("|---|---|---|---|---|---|---|---|")
    for run in runs:
        size, workers = map(int, run.split("x"))
        made = make_class(size, exercises, realistic=True)
        with tempfile.TemporaryDirectory() as name:
            source, out = Path(name, "class"), Path(name, "out")
            made.write(source)
            seconds, own, worker = watched(grade_command(source, out, workers, exercises), workers)
            scores = read_scores(out / "grades.csv")
        agreed = sum(scores[student] == score for student, score in made.scores.items())
        fair &= agreed == size
        distinct = made.kinds.total() - made.kinds["untouched"] - made.kinds["missing"]
        cells = [f"{size:,}", workers, f"{distinct:,}", f"{seconds:,.0f} s", f"{seconds / size:.2f} s"]
        cells += [f"{own} MB", f"{worker} MB", f"{agreed:,} of {size:,}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    shares = ", ".join(f"{count / made.kinds.total():.0%} {kind}" for kind, count in made.kinds.most_common())
    print(f"\n{len(exercises)} exercises. The answers of the last class are {shares}.")
    return fair


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:] or ["100x1", "100x2", "1000x2"]) else 1)
