"""`course gradescope`: the autograder zip. It holds the checks and a copy of the package, and no solution."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.bundles.submission import refuse_to_overwrite, zipped
from toolcourse.bundles.wheel import solution_free_wheel
from toolcourse.course.assignment import SETTINGS, Assignment
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically
from toolcourse.grading.proof import prove_own_checks

TEMPLATES = Path(__file__).with_name("templates")


def build(out: Path, assignment: Assignment, minutes: int) -> Iterator[str]:
    if out.is_dir():
        out /= "autograder.zip"
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out must name a .zip file, not {out}.")
    refuse_to_overwrite(out, f"assignment/{SETTINGS}", "autograder")
    prove_own_checks(assignment)  # Gradescope will have no solutions to try them on
    own = assignment.public_files() | assignment.private_files()
    files = {f"assignment/{name}": data for name, data in own.items()}
    files.update([solution_free_wheel()])
    for name in ("setup.sh", "run_autograder"):
        script = (TEMPLATES / name).read_text(encoding="utf-8")
        files[name] = script.replace("@MINUTES@", str(minutes)).encode()
    write_atomically(out, zipped(files))
    yield f"Upload {out} as the autograder, and set the assignment to {assignment.points} points."
