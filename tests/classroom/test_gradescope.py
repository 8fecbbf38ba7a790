import getpass
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from toolcourse.classroom import autograder, gradescope
from toolcourse.classroom.pool import Conditions
from toolcourse.course import catalog
from toolcourse.course.assignment import Assignment
from toolcourse.grading.process import confinement

HARD_CODED = "def greet(name):\n    return 'Hello, Li'\n"
AS_ROOT = sys.platform == "linux" and getpass.getuser() == "root"


@pytest.fixture
def root(homework, make, answers):
    """A replica of /autograder, with a submission in it. Unlike pytest's folders, any user may enter it."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        list(gradescope.build(homework / "autograder.zip", Assignment.load(homework), 10))
        with zipfile.ZipFile(homework / "autograder.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        make.folder(root / "submission", {"work/01_first_tool.py": answers[2], "01_greet.py": HARD_CODED})
        yield root


def run(root, script):
    environment = {**os.environ, "AUTOGRADER": str(root)}
    return subprocess.run(
        ["bash", root / "source" / script], env=environment, cwd=root, check=False
    ).returncode


def test_the_zip_holds_no_solution_and_scores_as_a_batch_does(root):
    (wheel,) = root.glob("source/*.whl")
    with zipfile.ZipFile(io.BytesIO(wheel.read_bytes())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= {str(path): path.read_bytes() for path in root.glob("source/**/*") if path.is_file()}
    assert not [name for name in files if "solutions/" in name or name.endswith(".wrong.toml")]
    assert not [name for name, data in files.items() if b"THE-OWN-SOLUTION" in data]
    for exercise in catalog.exercises():
        assert files[f"toolcourse/material/{exercise.stub}"] == exercise.stub_source.encode()
    (metadata,) = (data.decode() for name, data in files.items() if name.endswith("METADATA"))
    pins = (catalog.course_root() / "requirements.txt").read_text().splitlines()
    assert all(f"Requires-Dist: {pin}\n" in metadata for pin in pins if "==" in pin)

    results = autograder.results(root, Conditions())
    assert [(each["score"], each["max_score"]) for each in results["tests"]] == [(2, 3), (0, 1)]
    assert results["score"] == 2 and "PRIVATE-NAME" not in json.dumps(results)

    late = autograder.results(root, Conditions(seconds=-1))
    assert late["score"] == 0 and "could not finish" in late["output"]
    assert "time for this submission ran out" in late["extra_data"]["review"][0]


@pytest.mark.skipif(bool(confinement.obstacle()), reason="needs seccomp")
def test_without_landlock_it_keeps_seccomp_says_so_and_leaks_nothing(root, make, tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "this kernel has no Landlock")
    left = tmp_path / "left for another exercise"
    private = "import pytest\n@pytest.mark.step(1)\ndef test_it(answer): answer.note('PRIVATE-INPUT')"
    keeps = f"\ndef note(text): open({str(left)!r}, 'w').write(text)"
    tells = (
        f"import os, socket\nif os.path.exists({str(left)!r}): raise ValueError(open({str(left)!r}).read())"
    )
    first = (root / "submission/work/01_first_tool.py").read_text(encoding="utf-8")
    make.folder(root / "source/assignment", {"private/test_first_tool.py": private})
    answers = {"work/01_first_tool.py": first + keeps, "01_greet.py": f"{tells}\nsocket.socket()"}
    make.folder(root / "submission", answers)

    results = autograder.results(root, Conditions())
    assert left.read_text() == "PRIVATE-INPUT" and "PRIVATE-INPUT" not in json.dumps(results)
    assert "PermissionError" in results["tests"][1]["output"]
    assert (
        "no network" in results["extra_data"]["review"][-1]
        and "no Landlock" in results["extra_data"]["review"][-1]
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_results_are_written_even_if_nothing_works(tmp_path):
    list(gradescope.build(tmp_path, Assignment.load(only=["1"]), 10))
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    assert run(tmp_path, "run_autograder") != 0
    assert "not your grade" in json.loads((tmp_path / "results/results.json").read_bytes())["output"]


@pytest.mark.skipif(not (os.environ.get("CI") and AS_ROOT), reason="installs everything: needs CI=1 and root")
def test_setup_and_run_for_real(root, make):
    assert run(root, "setup.sh") == 0
    assert run(root, "run_autograder") == 0
    assert json.loads((root / "results/results.json").read_bytes())["score"] == 2
    make.folder(root / "submission", {"01_greet.py": "import os\nraise ValueError(f'uid {os.getuid()}')"})
    assert run(root, "run_autograder") == 0
    assert "uid 65534" in json.loads((root / "results/results.json").read_bytes())["tests"][1]["output"]
    assert not any((root / name).stat().st_mode & 0o077 for name in ("source", "submission", "results"))
