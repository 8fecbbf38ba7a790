"""Install llama.cpp's wheel beside the weights, where no sync of an environment removes it."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

from toolcourse.course.installing import command_line, find_uv
from toolcourse.course.keys import without_secrets
from toolcourse.errors import CourseError
from toolcourse.local_model import pins, store

LINES_QUOTED = 6


def install() -> None:
    """Install the runtime, or replace it. The reader's own pip or uv settings say where it comes from."""
    draft = store.folder() / "runtime.part"
    shutil.rmtree(draft, ignore_errors=True)
    pin = f"{pins.RUNTIME_PACKAGE}=={pins.RUNTIME_VERSION}"
    command = [*_installer(), "--no-deps", "--only-binary", ":all:", "--target", str(draft), pin]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = without_secrets("\n".join(done.stderr.strip().splitlines()[-LINES_QUOTED:]))
        raise CourseError(
            f"{pin}, which runs the model, could not be installed. It needs the network, and one of "
            f"Linux on x86-64 or Arm, macOS, or Windows on x64. The installer said:\n{said}"
        )
    shutil.rmtree(store.runtime(), ignore_errors=True)
    draft.rename(store.runtime())  # last, so that half a runtime is never taken for a whole one


def loads() -> bool:
    """Whether the runtime is there and can be imported."""
    if not store.runtime().is_dir():
        return False
    code = f"import sys; sys.path.insert(0, sys.argv[1]); from {pins.RUNTIME_PACKAGE} import Server"
    probe = subprocess.run([sys.executable, "-I", "-c", code, store.runtime()], capture_output=True)
    return probe.returncode == 0


def _installer() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    if uv := find_uv():
        # Copied, since a link would share any damage with uv's cache, from which it is mended.
        return [uv, "pip", "install", "--python", sys.executable, "--link-mode", "copy"]
    command = command_line(sys.executable, "-m", "ensurepip")
    raise CourseError(f"This Python has neither pip nor uv. Run this, and then try again: {command}")
