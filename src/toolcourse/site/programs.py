"""Run the programs that a build needs, and say why when one is missing or fails."""

import shutil
import subprocess
import sys
from pathlib import Path

from toolcourse.errors import CourseError


def run(program: str, *arguments: str | Path, cwd: Path) -> None:
    path = shutil.which(program)  # which also finds npm.cmd on Windows
    if path is None:
        raise CourseError(f"Building the whole site needs {program}, which is not on the PATH.")
    done = subprocess.run(
        [path, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        command = " ".join(map(str, [Path(program).stem, *arguments[:2]]))
        raise CourseError(f"`{command}` failed:\n{(done.stdout + done.stderr)[-4000:].strip()}")


def run_module(module: str, *arguments: str | Path, cwd: Path) -> None:
    run(sys.executable, "-m", module, *arguments, cwd=cwd)
