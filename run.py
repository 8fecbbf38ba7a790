"""Run a command in the course's own environment, which is made on first use: `python3 run.py course`.

This is `uv run`, for a machine that may have no uv and whose Python may refuse to install one. It needs only
the standard library, and changes nothing outside this folder but uv's cache.
"""

# No newer syntax here: a Python that is too old for the course can still run this.
from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OWN_UV = ROOT / ".cache" / "uv"
UV_PIN = "uv==0.14.0"
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)  # the pinned libraries have wheels for these
NO_PIP = (
    "This Python has neither pip nor venv, so it cannot install anything. "
    "On Debian or Ubuntu, run `sudo apt install python3-venv`, then try again."
)


def find_uv() -> str | None:
    """The copy that an earlier run installed, or else the machine's."""
    folders = [str(OWN_UV / "bin"), str(OWN_UV / "Scripts"), os.environ.get("PATH", "")]
    return shutil.which("uv", path=os.pathsep.join(folders))


def python_with_pip(scratch: Path) -> str:
    if find_spec("pip"):
        return sys.executable
    if not find_spec("ensurepip") or subprocess.call([sys.executable, "-m", "venv", str(scratch)]):
        sys.exit(NO_PIP)
    return str(scratch / ("Scripts" if os.name == "nt" else "bin") / "python")


def install_uv() -> str:
    """With `--target`, pip works even where the system's Python is externally managed."""
    print(f"Installing uv into {OWN_UV}.", file=sys.stderr, flush=True)
    OWN_UV.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=OWN_UV.parent) as scratch:
        draft = Path(scratch, "uv")  # moved into place once whole, so an interruption leaves no broken uv
        command = [python_with_pip(Path(scratch, "venv")), "-m", "pip", "install", "--quiet", "--no-user"]
        command += ["--only-binary", ":all:", "--target", str(draft), UV_PIN]
        quietly = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_ROOT_USER_ACTION": "ignore"}
        if subprocess.call(command, env={**os.environ, **quietly, "PIP_REQUIRE_VIRTUALENV": "0"}):
            sys.exit("pip could not install uv, for the reason above. The first start needs a network.")
        shutil.rmtree(OWN_UV, ignore_errors=True)
        draft.rename(OWN_UV)
    return find_uv() or sys.exit(f"pip installed uv, but its program is not in {OWN_UV}.")


def python_for_the_course() -> str:
    """This Python if it will do, or else the versions among which uv is to find or fetch one."""
    if OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return sys.executable
    return f">=3.{OLDEST_PYTHON[1]},<3.{NEWEST_PYTHON[1] + 1}"


def main(arguments: list[str]) -> int:
    uv = find_uv() or install_uv()
    command = [uv, "run", "--project", str(ROOT)]
    if not (ROOT / ".venv").exists():
        command += ["--python", python_for_the_course()]
    command += arguments or ["course"]
    # Last on the path, so that the course's own commands find uv and nothing else is shadowed.
    os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(uv).parent)])
    if os.name != "nt":
        os.execv(uv, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command too, and is for it to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
