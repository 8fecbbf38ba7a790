"""How strict are the checks? Grade every mutant of every solution, and list those that earn full marks.

    python benchmarks/mutation.py [ID or CHAPTER ...]

A surviving mutant that is still a right answer to the task is recorded in the exercise's .wrong.toml, with
enough of its printed line to tell it from the others. Those are counted apart, and never as caught.

    [[survivor]]
    mutant = "continue -> break"
    why = "no later item can match"
"""

import sys
from collections import Counter

from mutants import mutants

from toolcourse.course import catalog
from toolcourse.grading.runner import Runner


def measure(exercise: catalog.Exercise, runner: Runner) -> Counter[str]:
    recorded = catalog.read_toml(exercise.root / exercise.wrong_answers).get("survivor", [])
    unused = {entry["mutant"] for entry in recorded}
    counts: Counter[str] = Counter()
    for mutant in mutants((exercise.root / exercise.solution).read_text(encoding="utf-8")):
        if not runner.grade(exercise, mutant.source.encode()).passed:
            counts["caught"] += 1
        elif matches := {entry["mutant"] for entry in recorded if entry["mutant"] in mutant.change}:
            counts["still right"] += 1
            unused -= matches
        else:
            counts["missed"] += 1
            print(f"  {exercise.id} missed: {mutant.change}")
    for text in unused:
        print(f"  {exercise.id} records a survivor that there is not: {text}")
    print(f"{exercise.id}: {dict(counts)}", flush=True)
    return counts


def main() -> None:
    with Runner() as runner:
        total = sum(
            (measure(each, runner) for each in catalog.named_or_all(sys.argv[1:])),
            Counter(),
        )
    caught, wrong = total["caught"], total["caught"] + total["missed"]
    print(f"\n{total.total()} mutants: {dict(total)}")
    print(f"Caught: {caught / wrong:.1%} of the wrong ones, and {caught / total.total():.1%} of all.")
    sys.exit(caught < 0.95 * wrong)


if __name__ == "__main__":
    main()
