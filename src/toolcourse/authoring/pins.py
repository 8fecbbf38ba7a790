"""Move the pins to the newest releases, and show what that does to the lessons."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically

OLDEST_PYTHON = "3.11"


def move() -> Iterator[str]:
    root = catalog.course_root()
    uv = os.environ.get("UV") or shutil.which("uv")
    if not uv or not (root / "requirements.in").is_file():
        raise CourseError("Moving the pins needs a clone of the course, and uv (`pip install uv`).")
    options = ["--universal", "--python-version", OLDEST_PYTHON, "--no-header", "--no-annotate", "--quiet"]
    resolved = subprocess.run(
        [uv, "pip", "compile", "requirements.in", *options], cwd=root, stdout=subprocess.PIPE
    )
    if resolved.returncode:
        raise CourseError("uv could not resolve requirements.in. The pins are as they were.")
    lock = root / "requirements.txt"
    before, after = (
        lock.read_text(encoding="utf-8").splitlines(),
        ["-e .", *resolved.stdout.decode().splitlines()],
    )
    write_atomically(lock, "".join(f"{line}\n" for line in after).encode())
    yield from [f"now {line}" for line in after if line not in before] or ["Every pin is already the newest."]
    # In an environment of its own: this process is still using the old one.
    rerun = [uv, "run", "--isolated", "--quiet", "--python", sys.executable, "course", "author", "outputs"]
    if subprocess.run(rerun, cwd=root).returncode:
        raise CourseError("Some lessons fail with the new pins. Mend them, or restore requirements.txt.")
    yield "Read the changes with `git diff chapters`, then run the tests."
