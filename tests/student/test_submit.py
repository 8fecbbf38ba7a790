import io
import json
import os
import shutil
import subprocess
import zipfile

import pytest

from toolcourse.bundles import submission
from toolcourse.errors import CourseError
from toolcourse.student import handout, submit

KEY = "sk-0123456789abcdef0123"


@pytest.fixture
def folder(tmp_path, monkeypatch, first_tool):
    """A work folder with one exercise solved, one begun, one untouched and one deleted."""
    path = tmp_path / "我的 course"
    list(handout.init(path, only=["first_tool,read_schema,answer_a_call,agent_loop"]))
    (path / first_tool.stub).write_bytes(first_tool.answer_source.replace("\n", "\r\n").encode())
    (path / first_tool.stub).with_name("02_read_schema.py").write_text("raise ValueError('```\\n# big')")
    (path / first_tool.stub).with_name("04_agent_loop.py").unlink()
    (path / ".env").write_text(f"OPENAI_API_KEY={KEY}\n")
    (path / "exercises/.env").write_text(f"OPENAI_API_KEY={KEY}\n")
    monkeypatch.chdir(path)
    return path


def test_packs_the_answers_alone_and_a_batch_agrees(folder, course, first_tool, tmp_path):
    done = course("submit", "--student", "王/1", cwd=folder / "exercises")
    assert "Total 3/12" in done.stdout and "04_agent_loop.py is missing" in done.stdout
    with zipfile.ZipFile(folder / "王_1.zip") as archive:
        manifest = json.loads(archive.read("submission.json"))
        assert (manifest["format"], manifest["student"], len(manifest["exercises"])) == (1, "王/1", 3)
        assert set(archive.namelist()) == {"submission.json", *manifest["exercises"].values()}
        assert archive.read(str(first_tool.stub)) == (folder / first_tool.stub).read_bytes()
    course("grade", "王_1.zip", "--out", tmp_path / "out", "--only", "1", "--workers", 1, "--unconfined")
    assert json.loads((tmp_path / "out/results.json").read_bytes())["students"][0]["score"] == 3


def test_packing_records_no_time(first_tool):
    packed = submission.pack("li", {first_tool: b"x"})
    assert packed == submission.pack(" li ", {first_tool: b"x"})
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(packed)).infolist()} == {1980}


def test_refusals_lose_nothing(folder, first_tool):
    answer = folder / first_tool.stub
    before = answer.read_bytes()
    with pytest.raises(CourseError, match="not an earlier submission"):
        list(submit.submit("li", answer))
    assert answer.read_bytes() == before
    with pytest.raises(CourseError, match="not empty"):
        list(submit.submit(" ", None))
    answer.write_text(f"key = '{KEY}'")
    with pytest.raises(CourseError, match="has your OPENAI_API_KEY in it"):
        list(submit.submit("li", None))
    assert not list(folder.glob("*.zip"))


def test_job_summary(folder):
    text = "\n".join(submit.job_summary())
    assert text.startswith("## Score 3/12") and "| ✓ | `first_tool` | 3/3 |" in text
    assert "    read_schema  0/3" in text and "    answer_a_call" not in text
    assert all(line.startswith("    ") for line in text.splitlines() if "# big" in line)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_keeps_what_the_workflow_needs_and_no_secret(folder):
    subprocess.run(["git", "init", "-q"], check=True)
    kept = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True).split()
    assert {".github/workflows/grade.yml", ".course/assignment/assignment.toml"} <= set(kept)
    assert any(name.endswith(".whl") for name in kept) and not any(name.endswith(".env") for name in kept)


@pytest.mark.skipif(not (shutil.which("actionlint") or os.environ.get("CI")), reason="needs actionlint")
def test_the_workflow_is_valid(folder):
    done = subprocess.run(["actionlint", ".github/workflows/grade.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
