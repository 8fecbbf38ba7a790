"""Move the pins to the newest releases that need no compiler, and show what that does to lessons."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.course.installing import find_uv
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
THE_COURSE = "-e ."
# wikipedia publishes no wheel, but it is pure Python.
WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "wikipedia"]


@dataclass(frozen=True)
class Platform:
    name: str
    target: str  # as uv's --python-platform takes it
    system: str
    machine: str

    @property
    def marker(self) -> str:
        # uv would otherwise ask for wheels for PyPy too.
        cpython = "platform_python_implementation == 'CPython' and implementation_name == 'cpython'"
        return f"sys_platform == '{self.system}' and platform_machine == '{self.machine}' and {cpython}"


PLATFORMS = (
    Platform("Apple silicon", "aarch64-apple-darwin", "darwin", "arm64"),
    Platform("Intel Mac", "x86_64-apple-darwin", "darwin", "x86_64"),
    Platform("Windows x64", "x86_64-pc-windows-msvc", "win32", "AMD64"),
    Platform("Linux x86-64", "x86_64-manylinux_2_28", "linux", "x86_64"),
    Platform("Linux on Arm", "aarch64-manylinux_2_28", "linux", "aarch64"),
)


def check() -> Iterator[str]:
    """Prove that the lock installs from wheels on every platform, without needing those machines."""
    yield from _require_wheels([pin for pin in _lock_lines() if pin != THE_COURSE])


def move() -> Iterator[str]:
    before, pins = _lock_lines(), resolve()
    try:
        yield from _require_wheels(pins)
    except CourseError as problem:
        raise CourseError(
            f"{problem}\nThe pins are as they were. Hold that package back in requirements.in, and try again."
        ) from None
    write_atomically(_lock(), "".join(f"{line}\n" for line in [THE_COURSE, *pins]).encode())
    yield from [f"now {pin}" for pin in pins if pin not in before] or ["Every pin is already the newest."]
    # In an environment of its own: this process is still using the old one.
    rerun = [_uv(), "run", "--isolated", "--quiet", "--python", sys.executable, "course", "author", "outputs"]
    if subprocess.run(rerun, cwd=catalog.course_root()).returncode:
        raise CourseError("Some lessons fail with the new pins. Mend them, or restore requirements.txt.")
    yield "Read the changes with `git diff chapters`, then run the tests."


def resolve() -> list[str]:
    """The newest pins. A platform that a release has no wheel for gets an older release of its own."""
    wanted = _lock().with_suffix(".in")
    options = ["--universal", "--python-version", PYTHONS[0], "--no-header", "--no-annotate", *WHEELS_ONLY]
    with tempfile.TemporaryDirectory() as folder:
        # uv takes this setting only from a project, and in ours it would apply to every student's install.
        markers = json.dumps([platform.marker for platform in PLATFORMS])
        settings = f"[tool.uv]\nrequired-environments = {markers}\n"
        Path(folder, "pyproject.toml").write_text(settings, encoding="utf-8")
        resolved = _uv_pip("compile", str(wanted), *options, cwd=folder)
    if resolved.returncode:
        raise CourseError(
            f"uv could not resolve requirements.in. The pins are as they were.\n{resolved.stderr}"
        )
    return resolved.stdout.splitlines()


def _require_wheels(pins: list[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pins.txt").write_text("\n".join(pins), encoding="utf-8")
        install = ["install", "--dry-run", "--python", sys.executable, "--target", "empty", "-r", "pins.txt"]
        for platform in PLATFORMS:
            for python in PYTHONS:
                where = ["--python-platform", platform.target, "--python-version", python]
                tried = _uv_pip(*install, *where, *WHEELS_ONLY, cwd=folder)
                if tried.returncode:
                    raise CourseError(
                        f"The pins do not install from wheels on {platform.name} with Python {python}.\n"
                        f"{tried.stderr.strip()}"
                    )
            yield f"✓ {platform.name}, Python {PYTHONS[0]} to {PYTHONS[-1]}"


def _uv_pip(*arguments: str, cwd: str) -> subprocess.CompletedProcess[str]:
    command = [_uv(), "pip", *arguments, "--quiet"]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")


def _uv() -> str:
    if uv := find_uv():
        return uv
    raise CourseError("The pins need uv. Run `python3 run.py course author pins`, which provides it.")


def _lock() -> Path:
    lock = catalog.course_root() / "requirements.txt"
    if not lock.is_file():
        raise CourseError("The pins are only in a clone of the course.")
    return lock


def _lock_lines() -> list[str]:
    return _lock().read_text(encoding="utf-8").splitlines()
