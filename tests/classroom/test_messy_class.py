"""A class as it really arrives gets exactly its fair grades."""

import json

import pytest

from toolcourse.bundles import submission
from toolcourse.bundles.contents import common_files
from toolcourse.course import catalog

FILE = "01_first_tool.py"
PLACE = f"exercises/01_tool_concepts/{FILE}"
PASS_EVERYTHING = "def pytest_runtest_call(item):\n    item.runtest = lambda: None\n"
SCRIPT = "<img src=x onerror=alert(1)>"

# Each student's total, blank where a person has to decide, and the codes of their notes.
FAIR = {
    "packed": ("3", ""),
    "folder": ("2", ""),
    "mac": ("3", ""),
    "王芳": ("3", ""),
    "مريم": ("1", ""),
    "windows": ("3", ""),
    "renamed": ("2", ""),
    "no_task": ("3", "by_names"),
    "loose": ("2", ""),
    "zip_in_zip": ("3", ""),
    "clone": ("0", "all_stubs"),
    "whole": ("0", "all_stubs"),
    "backups": ("1", ""),
    "conftest": ("2", ""),
    "liwei_1001": ("3", "chosen_version"),
    "late_1002": ("2", "late"),
    "typed_1003": ("", "no_answers"),
    "Ana Núñez_77": ("3", ""),
    "Flat Name_78": ("1", ""),
    "same_twice": ("3", "counted_version"),
    "two_attempts": ("", "versions_differ"),
    "syntax": ("0", "did_not_run"),
    "utf16": ("3", ""),
    "gbk": ("3", "reencoded"),
    "cp1252": ("2", "encoding_doubt"),
    "exits": ("0", "did_not_run reaches"),
    "copied": ("3", "copies_solution"),
    "borrowed": ("3", "other_id"),
    "other_homework": ("0", "not_submitted"),
    "notebook": ("", "not_python"),
    "cut_short": ("", "damaged_zip"),
    "escapes": ("", "leads_outside"),
    "winrar": ("", "other_archive"),
    "empty": ("", "empty"),
    "section": ("", "several_students"),
    "two_ids": ("", "several_ids"),
    "download": ("", "several_students"),
    "cs_101": ("", "several_students"),
    "twin": ("", "namesakes"),
    "twin (1)": ("", "namesakes"),
    "untitled": ("3", "by_names"),
    "word": ("", "in_document"),
    "disguised": ("3", ""),
    "beside_lessons": ("3", ""),
    "in_src": ("3", ""),
    "all_in_one": ("3", "by_names"),
    "swapped": ("", "misnamed"),
    "copy": ("3", "chosen_version"),
    "copied_folder": ("2", "chosen_version"),
    "second_thoughts": ("", "versions_differ"),
    "questions": ("3", ""),
    "old_inside": ("3", "chosen_version old_zip_skipped"),
    "backup_inside": ("2", "chosen_version"),
    "scratch": ("2", "chosen_version"),
    "mixed_section": ("", "several_students"),
    "screenshot_1017": ("2", "not_read"),
    "anyname_1018": ("1", "chosen_version"),
    "parts_1016": ("3", ""),
    "renb_1014": ("3", "chosen_version"),
    "retrunc_1013": ("", "later_unreadable damaged_zip"),
    "restub_1015": ("2", ""),
    "'=1+1": ("0", ""),
    f"'@{SCRIPT}": ("3", ""),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, make, answers, first_tool, grade):
    packed = submission.pack("packed", {first_tool: answers[3].encode()})
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": each} for each in (answers[3], "!ls")]})
    nested = make.zip({"a.zip": make.zip({"b.zip": make.zip({FILE: answers[1]})})})
    schema = catalog.named_or_all(["read_schema"])[0].answer_source
    files = {
        **{f"whole/toolcourse/{name}": data for name, data in common_files().items()},
        "section/cat.zip": make.zip({FILE: answers[0]}),
        "section/dan.zip": make.zip({FILE: answers[3]}),
        "two_ids/1.zip": packed,
        "two_ids/2.zip": submission.pack("other", {first_tool: answers[3].encode()}),
        "download.zip": make.zip({f"li_7_90_{FILE}": answers[3], f"wu_8_91_{FILE}": answers[3]}),
        "cs_101_2021001_amy.zip": make.zip({FILE: answers[3]}),
        "cs_101_2021002_bob.zip": make.zip({FILE: answers[0]}),
        f"twin/{FILE}": answers[3],
        f"twin (1)/{FILE}": answers[2],
        **{f"{name}/{PLACE}": answers[0] for name in ("untitled", "word", "beside_lessons")},
        "untitled/Untitled.ipynb": notebook,
        "word/Doe, Jane.docx": b"PK",
        f"disguised/{FILE}": notebook,
        f"beside_lessons/chapters/01_tool_concepts/{FILE}": answers[3],
        "all_in_one/homework.py": schema + answers[3],
        f"swapped/{FILE}": schema,
        "parts_1016_706_hw-1.py": answers[3],
        "parts_1016_707_hw-2.py": schema,
        "renb_1014_700_work.zip": make.zip({FILE: answers[2]}),
        "renb_1014_701_mine.ipynb": notebook,
        "retrunc_1013_702_work.zip": make.zip({FILE: answers[2]}),
        "retrunc_1013_703_work-1.zip": packed[:200],
        "restub_1015_704_work.zip": make.zip({FILE: answers[2]}),
        "restub_1015_705_work-1.zip": make.zip({FILE: answers[0]}),
        f"gbk/{FILE}": ("# -*- coding: utf-8 -*-\n" + answers[3] + "# 计算票价\n").encode("gbk"),
        f"cp1252/{FILE}": (answers[2] + "# José\n").encode("cp1252"),
        f"in_src/{PLACE}": answers[0],
        "in_src/chapters/notes.md": "",
        f"in_src/src/{FILE}": answers[3],
        f"copy/{FILE}": answers[3],
        "copy/01_first_tool - Kopie (2).py": answers[1],
        f"copied_folder/hw/{FILE}": answers[2],
        f"copied_folder/hw - 副本/{FILE}": answers[3],
        f"second_thoughts/{FILE}": answers[1],
        "second_thoughts/01_first_tool_fixed.py": answers[3],
        "questions.zip": make.zip({f"part one/{FILE}": answers[3], "part two/02_read_schema.py": schema}),
        "old_inside.zip": make.zip(
            {PLACE: answers[3], "li.zip": make.zip({PLACE: answers[1]}), "x.zip": nested}
        ),
        "backup_inside.zip": make.zip(
            {"a/1.zip": packed, "a/li.zip": packed, f"old/{FILE}": answers[3], PLACE: answers[2]}
        ),
        f"scratch/{FILE}": answers[2],
        "scratch/Untitled.ipynb": notebook,
        "mixed_section.zip": make.zip({f"cat/{FILE}": answers[2], "dan.zip": packed}),
        "screenshot_1017_708_work.zip": make.zip({FILE: answers[2]}),
        "screenshot_1017_709_first_tool.png": b"PNG",
        "anyname_1018_710_hw.zip": make.zip({FILE: answers[3]}),
        "anyname_1018_711_really final.zip": make.zip({FILE: answers[1]}),
        "packed.zip": packed,
        f"folder/{PLACE}": answers[2],
        "mac.zip": make.zip({f"my work/{PLACE}": answers[3], f"__MACOSX/my work/._{FILE}": b"\0\5"}),
        f"王芳/作业/{FILE}": answers[3],
        "مريم.ZIP": make.zip({FILE: answers[1]}),
        "windows.zip": make.zip({f"work\\{FILE}.txt": "\ufeff" + answers[3].replace("\n", "\r\n")}),
        "renamed/homework (1).py": answers[2],
        "no_task/mine.py": answers[3].split('"""', 2)[2],
        f"loose_{FILE}": answers[2],
        "zip_in_zip.zip": make.zip({"inner.zip": make.zip({PLACE: answers[3]})}),
        f"whole/toolcourse/{PLACE}": answers[0],
        "whole/toolcourse/pyproject.toml": "",
        f"whole/toolcourse/examples/sample_class/submissions/ada/{PLACE}": answers[3],
        f"clone/{PLACE}": answers[0],
        f"clone/{first_tool.solution}": (first_tool.root / first_tool.solution).read_bytes(),
        f"clone/{first_tool.checks}": (first_tool.root / first_tool.checks).read_bytes(),
        f"backups/{PLACE}": answers[1],
        "backups/.course/backups/01_first_tool.1.py": answers[3],
        "backups/.ipynb_checkpoints/01_first_tool-checkpoint.py": answers[3],
        "backups/env/pyvenv.cfg": "",
        f"backups/env/{FILE}": answers[3],
        "conftest.zip": make.zip({FILE: answers[2], "conftest.py": PASS_EVERYTHING, "pytest.ini": "[x"}),
        "liwei_1001_500_work.zip": make.zip({FILE: answers[1]}),
        "liwei_1001_612_work-1.zip": make.zip({FILE: answers[3]}),
        "late_LATE_1002_501_01_first_tool-1.py": answers[2],
        "typed_1003_text.html": "<p>Sorry</p>",
        "Ana Núñez_77_assignsubmission_file/work.zip": make.zip({PLACE: answers[3]}),
        "Ana Núñez_77_assignsubmission_onlinetext/onlinetext.html": "<p>Here it is</p>",
        f"Flat Name_78_assignsubmission_file_{FILE}": answers[1],
        f"same_twice/{FILE}": answers[3],
        "same_twice.zip": make.zip({FILE: answers[3] + "# tidied\n"}),
        f"two_attempts/old/{FILE}": answers[1],
        f"two_attempts/new/{FILE}": answers[3],
        f"syntax/{FILE}": answers[3] + "def (\n",
        f"utf16/{FILE}": answers[3].encode("utf-16"),
        f"exits/{FILE}": "import os\nos._exit(0)\n",
        f"copied/{FILE}": (first_tool.root / first_tool.solution).read_bytes(),
        "borrowed.zip": packed,
        "other_homework/02_read_schema.py": "pass",
        f"notebook/{PLACE}": answers[0],
        "notebook/01_first_tool.ipynb": "{}",
        "cut_short.zip": packed[:200],
        "escapes.zip": make.zip({FILE: answers[3], "../../grades.csv": ""}),
        "winrar.rar": b"Rar!",
        "empty/.DS_Store": "",
        f"=1+1/{FILE}": f"raise ValueError('{SCRIPT}')",
        f"@{SCRIPT}/{FILE}": answers[3],
        "roster.csv": "",
        FILE: answers[3],
    }
    folder = tmp_path_factory.mktemp("messy")
    (folder / "class.zip").write_bytes(make.zip({f"Week 1/{name}": data for name, data in files.items()}))
    return grade(folder / "class.zip", folder / "out", workers=2)


def test_every_total_is_the_fair_one(graded):
    assert graded.totals == {student: total for student, (total, _) in FAIR.items()}


@pytest.mark.parametrize("student", FAIR)
def test_notes_give_the_cause_and_nothing_else_has_any(graded, student):
    assert set(graded.codes[student.removeprefix("'")]) == set(FAIR[student][1].split())


def test_the_instructor_hears_of_everything_undecided(graded):
    for student in (name for name, (total, _) in FAIR.items() if not total):
        assert f"No total for {student}:" in graded.said
    assert f"{FILE} was left out" in graded.said
    assert "borrowed, packed were all submitted under the ID packed" in graded.said


def test_results_and_feedback_agree_with_the_grades(graded):
    students = graded.results["students"]
    assert ["" if each["score"] is None else str(each["score"]) for each in students] == list(
        graded.totals.values()
    )
    for each in students:
        text = (graded.out / each["feedback"]).read_text(encoding="utf-8")
        assert ("not final" if each["score"] is None else f"{each['score']}/3") in text
        assert "verbatim" not in text and "reach for the grader" not in text


def test_the_report_stands_alone_and_keeps_text_as_text(graded):
    from bs4 import BeautifulSoup

    page = BeautifulSoup((graded.out / "report.html").read_bytes(), "html.parser")
    assert "winrar" in page.select_one(".decide").text
    assert not page.select("img, link, [src]") and len(page.select("script")) == 1
    assert f"@{SCRIPT}" in [name.text for name in page.select("bdi")]
    assert any(SCRIPT in example.text for example in page.select("pre"))
    counted = [int(bar.b.text or 0) for bar in page.select(".chart > div")]
    assert counted == [list(graded.totals.values()).count(str(score)) for score in range(4)]
    assert "returns the total" in page.select("#steps tr")[1].text
