"""Take the course as a student on Windows would, with Windows Python under Wine.

    python scripts/under_wine.py [--folder DIR] [ID ...]

Run it in the course's environment, on x86-64 Linux with micromamba and Debian's wine, wine64 and
binutils-mingw-w64-x86-64. It grades the solution of every exercise, or of those that are named.
The folder keeps Wine's prefix, Windows Python and uv's cache, so only the first run is slow.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.course.catalog import Exercise

TOOLS = ("wine", "wineserver", "micromamba", "x86_64-w64-mingw32-ld", "git")
PYTHON = "python=3.11"  # later ones call CopyFile2 and WMI, which Wine 8 lacks
# Rust's standard library wants this function, which Wine 8 has only under its older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# No offers to install .NET or a browser, and no debugger, which would wait for ever after a crash.
# And Microsoft's C runtime, which comes with Python, since Wine's lacks functions that NumPy calls.
OVERRIDES = "mscoree,mshtml,winedbg.exe=;ucrtbase=native,builtin"
CERTIFICATE_FILES = ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE")
UNCHECKED = {"confined_reader": 1}  # the step that needs symbolic links, which Wine does not make
WORK = "我的 course (1)"
KEY = "made-up-0123456789abcdef"


class StepFailed(Exception):
    """A command did not do what a student would expect."""


class Windows:
    """A Wine prefix with Python in C:\\Python and a copy of this repository in C:\\course."""

    def __init__(self, folder: Path) -> None:
        self.prefix = folder.resolve() / "prefix"
        self.drive = self.prefix / "drive_c"
        self.python, self.clone = self.drive / "Python", self.drive / "course"
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "VIRTUAL_ENV", "COURSE_"))
        }
        certificates = {name: f"Z:{inherited[name]}" for name in CERTIFICATE_FILES if name in inherited}
        wine = {"WINEPREFIX": str(self.prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OVERRIDES}
        self.environment = inherited | certificates | wine | {"LC_ALL": "C.UTF-8"}

    def boot(self) -> None:
        """Start Wine's services now, or they would inherit the first command's pipes and hold them open."""
        self.prefix.mkdir(parents=True, exist_ok=True)
        for command in (["wineserver", "--persistent"], ["wine", "wineboot"]):
            subprocess.run(
                command,
                env=self.environment,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                check=True,
            )

    def prepare(self) -> None:
        ready = self.prefix / "ready"
        if ready.exists():
            return
        self.run("winecfg", "-v", "win10", cwd=self.prefix)
        create = ["micromamba", "create", "--quiet", "--yes", "--platform", "win-64", "-c", "conda-forge"]
        subprocess.run([*create, "--prefix", self.python, PYTHON], check=True)
        definition = self.prefix / "bcryptprimitives.def"
        definition.write_text(RANDOM_BYTES)
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        subprocess.run(
            ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, definition], check=True
        )
        # conda keeps OpenSSL, SQLite and the like where only an activated environment would find them.
        for each in (self.python / "Library" / "bin").glob("*.dll"):
            shutil.copy(each, self.python / "DLLs")
        ready.touch()

    def copy_repository(self) -> None:
        """The files as they are now. The installed libraries stay from the last run."""
        self.clone.mkdir(exist_ok=True)
        for old in self.clone.iterdir():
            if old.is_file():
                old.unlink()
            elif old.name not in (".venv", ".cache"):
                shutil.rmtree(old)
        root = catalog.course_root()
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listing, cwd=root, encoding="utf-8").split("\0"):
            if (root / name).is_file():
                (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(root / name, self.clone / name)

    def run(self, *command: str, cwd: Path, statuses: tuple[int, ...] = (0,)) -> str:
        """What the command printed."""
        done = subprocess.run(
            ["wine", *command],
            cwd=cwd,
            env=self.environment,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode not in statuses:
            raise StepFailed(
                f"`{' '.join(command)}` ended with status {done.returncode}:\n{done.stdout}{done.stderr}"
            )
        return done.stdout or done.stderr

    def run_py(self, *command: str, cwd: Path, statuses: tuple[int, ...] = (0,)) -> str:
        return self.run(r"C:\Python\python.exe", r"C:\course\run.py", *command, cwd=cwd, statuses=statuses)

    def stop(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self.environment)  # this prefix's server alone


class Student:
    """Each public method is a step, which raises `StepFailed` or says what it saw."""

    def __init__(self, windows: Windows, exercises: list[Exercise]) -> None:
        self.windows, self.exercises, self.first = windows, exercises, exercises[0]
        self.work = windows.drive / WORK

    def start(self) -> str:
        shown = self.windows.run_py("course", cwd=self.windows.clone)
        return _expect(catalog.exercises()[0].id, shown)

    def init(self) -> str:
        shutil.rmtree(self.work, ignore_errors=True)
        only = ",".join(exercise.id for exercise in self.exercises)
        shown = self.windows.run_py("course", "init", WORK, "--only", only, cwd=self.windows.drive)
        (self.work / ".env").write_text(
            f"openai_api_key={KEY}\r\n", encoding="utf-16"
        )  # as PowerShell 5 does
        return shown

    def doctor(self) -> str:
        return self._course("doctor")

    def stub(self) -> str:
        return _expect(f"0/{self.first.points}", self._course("check", self.first.id, statuses=(1,)))

    def hint(self) -> str:
        return _expect("Hint 1", self._course("hint", self.first.id))

    def lesson(self) -> str:
        """Runs in a real kernel, and must give the stored outputs."""
        lesson = self.first.lesson.path.as_posix()
        return self.windows.run_py("pytest", "-q", lesson, cwd=self.windows.clone).splitlines()[-1]

    def key_is_refused(self) -> str:
        self._save(self.first, f"key = '{KEY}'\n")
        return _expect("openai_api_key", self._course("submit", "--student", "li", statuses=(2,)))

    def solutions(self) -> str:
        for exercise in self.exercises:
            self._save(exercise, exercise.answer_source)
        report = json.loads(self._course("check", "--all", "--json", statuses=(0, 1)))
        lost = {each["id"]: each["max_score"] - each["score"] for each in report["exercises"]}
        if short := [name for name, points in lost.items() if points != UNCHECKED.get(name, 0)]:
            raise StepFailed(self._course("check", *short, statuses=(0, 1)))
        return f"{len(report['exercises'])} solutions earn {report['score']}/{report['max_score']}"

    def submit(self) -> str:
        self._course("submit", "--student", "王芳")
        with zipfile.ZipFile(self.work / "王芳.zip") as archive:
            return _expect(str(self.first.stub), "\n".join(archive.namelist()))

    def reset(self) -> str:
        return _expect("backups", self._course("reset", self.first.id))

    def update(self) -> str:
        return self._course("update")

    def _course(self, *arguments: str, statuses: tuple[int, ...] = (0,)) -> str:
        return self.windows.run_py("course", *arguments, cwd=self.work, statuses=statuses)

    def _save(self, exercise: Exercise, source: str) -> None:
        """As Notepad does."""
        (self.work / exercise.stub).write_text(source, encoding="utf-8-sig", newline="\r\n")


def _expect(text: str, shown: str) -> str:
    """The first line that holds the text."""
    if text not in shown:
        raise StepFailed(f"Expected {text!r} in:\n{shown}")
    return next(line for line in shown.splitlines() if text in line)


def _passes(step: Callable[[], str]) -> bool:
    try:
        print(f"✓ {step.__name__}: {step().strip()}", flush=True)
    except StepFailed as failure:
        print(f"✗ {step.__name__}: {failure}", flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, default=catalog.course_root() / ".cache" / "wine")
    parser.add_argument("names", metavar="ID", nargs="*")
    options = parser.parse_args()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        parser.error(f"These programs are not installed: {', '.join(missing)}.")
    windows = Windows(options.folder)
    student = Student(windows, list(catalog.named_or_all(options.names)))
    steps = [student.doctor, student.stub, student.hint, student.lesson, student.key_is_refused]
    steps += [student.solutions, student.submit, student.reset, student.update]
    try:
        windows.boot()
        windows.prepare()
        windows.copy_repository()
        if not (_passes(student.start) and _passes(student.init)):
            return 1
        failed = [step for step in steps if not _passes(step)]
        return 1 if failed else 0
    finally:
        windows.stop()


if __name__ == "__main__":
    sys.exit(main())
