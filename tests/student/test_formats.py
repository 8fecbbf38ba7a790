"""The JSON that the student's side prints and stores, each held to a file in tests/golden/student/."""

import json
import zipfile

from toolcourse.student import commands, submit


def test_what_is_printed_and_stored_keeps_its_form(polite, golden, capsys):
    polite.pass_steps(1)
    commands.check(["polite"], everything=False, as_json=True)
    golden("student/check.json", capsys.readouterr().out)
    commands.list_exercises(as_json=True)
    golden("student/list.json", capsys.readouterr().out)
    commands.hint("polite")
    golden("student/progress.json", polite.record.read_text(encoding="utf-8"))


def test_a_submission_keeps_its_form(polite, golden):
    list(submit.submit("李雷 01", None))
    with zipfile.ZipFile(polite.root / "李雷 01.zip") as archive:
        golden("student/submission.json", archive.read("submission.json").decode())


def test_the_manifest_keeps_its_form(polite, golden):
    manifest = json.loads((polite.root / ".course/manifest.json").read_bytes())
    # The course's own files change with every edit of a lesson.
    manifest["files"] = {
        name: mark for name, mark in manifest["files"].items() if name.startswith("exercises/")
    }
    golden("student/manifest.json", json.dumps(manifest, indent=1))
