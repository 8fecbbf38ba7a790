"""Which exercises cost a class the most? Times each one on the mix of answers that the other benchmarks use.

python benchmarks/class_profile.py [ID or CHAPTER ...]
"""

import sys
import time

from class_maker import make_class

from toolcourse.course import catalog
from toolcourse.grading.runner import Runner

ANSWERS = 12
LISTED = 10


def main(names: list[str]) -> None:
    exercises = catalog.named_or_all(names)
    made, times = make_class(ANSWERS, exercises, realistic=False), {}
    with Runner(confine=True) as runner:
        for exercise in exercises:
            runner.grade(exercise, exercise.stub_source.encode())  # loads what the exercise imports
            start = time.perf_counter()
            for answers in made.answers.values():
                runner.grade(exercise, answers[exercise].encode())
            times[exercise.id] = (time.perf_counter() - start) / ANSWERS
    total = sum(times.values())
    print("| Exercise | An answer | Share of the course |\n|---|---|---|")
    for name in sorted(times, key=times.get, reverse=True)[:LISTED]:
        print(f"| `{name}` | {times[name] * 1000:,.0f} ms | {times[name] / total:.0%} |")
    print(f"| all {len(times)} | {total * 1000:,.0f} ms | 100% |")


if __name__ == "__main__":
    main(sys.argv[1:])
