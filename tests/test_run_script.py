"""`run.py`, the README's way in. Its pip and uv here are stand-ins that say how they were called."""

import json
import os
import runpy
import shutil
import subprocess
import sys

import pytest

from toolcourse.authoring import pins
from toolcourse.course.catalog import course_root

SCRIPT = course_root() / "run.py"
UV = f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))\nsys.exit(7)\n"
PIP = f"""
import pathlib, sys
uv = pathlib.Path(sys.argv[sys.argv.index("--target") + 1], "bin", "uv")
uv.parent.mkdir(parents=True)
uv.write_text({UV!r})
uv.chmod(0o755)
"""
on_unix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in uv is a script")


@pytest.fixture
def start(tmp_path, make):
    clone = tmp_path / "我的 clone"
    clone.mkdir()
    shutil.copy(SCRIPT, clone)

    def run(pip, *arguments):
        modules = make.folder(tmp_path / "modules", {"pip.py": pip})
        environment = {**os.environ, "PATH": str(modules), "PYTHONPATH": str(modules)}
        command = [sys.executable, "-B", clone / "run.py", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


@on_unix
def test_installs_uv_once_and_passes_on_arguments_and_status(start):
    done = start(PIP, "course", "check", "a b")
    assert done.returncode == 7 and json.loads(done.stdout)[-3:] == ["course", "check", "a b"]
    assert json.loads(start("raise SystemExit('no network')").stdout)[-1] == "course"


@on_unix
def test_a_failed_install_says_why_and_is_tried_again(start):
    done = start(PIP + "uv.write_text('half'); sys.exit('no network')")
    assert done.returncode == 1 and "no network" in done.stderr and "Traceback" not in done.stderr
    assert start(PIP).returncode == 7


def test_asks_for_the_pythons_that_the_pins_are_checked_on():
    script = runpy.run_path(str(SCRIPT))
    ends = [".".join(map(str, script[name])) for name in ("OLDEST_PYTHON", "NEWEST_PYTHON")]
    assert ends == [pins.PYTHONS[0], pins.PYTHONS[-1]]
    guide = (course_root() / "site/getting-started.md").read_text(encoding="utf-8")
    assert f"Python {ends[0]} to {ends[1]}" in guide
