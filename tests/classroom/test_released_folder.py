"""A folder that the released version graded, and its instructor edited, opens whole."""

import zipfile

import pytest

from toolcourse.course import catalog

EARLIER = {"liwei_101": "3", "ozbo_104": "", "wuzoe_102": "2.5", "王芳_103": "2"}


@pytest.mark.parametrize("order", [("submissions.zip", "late.zip"), ("late.zip", "submissions.zip")])
def test_nothing_is_lost_in_a_regrade_or_a_merge(tmp_path, make, grade, runs, answers, order):
    with zipfile.ZipFile(catalog.course_root() / "tests/released/graded_class.zip") as fixture:
        fixture.extractall(tmp_path)
    out, export = tmp_path / "graded", tmp_path / "export.csv"
    make.folder(tmp_path, {"late.zip": make.zip({"ngamy_LATE_105_505_01_first_tool.py": answers[1]})})
    # The released version's grades were imported, and then one of them was raised in Canvas.
    export.write_bytes((out / "gradebook.csv").read_bytes().replace(b"wf,A,6.67", b"wf,A,9.5"))
    for source in order:
        graded = grade(tmp_path / source, out, gradebook=export, column="Homework 1")
        assert EARLIER.items() <= graded.totals.items()
        assert "appeal granted" in graded.rows["wuzoe_102"]["notes"]
        assert "late" in graded.rows["王芳_103"]["notes"]
        assert "Come and see me" in (out / "feedback/王芳_103.txt").read_text(encoding="utf-8")
        assert "expected" in (out / "feedback/wuzoe_102.txt").read_text(encoding="utf-8")
        cells = [line.rpartition(",")[2] for line in (out / "gradebook.csv").read_text("utf-8").splitlines()]
        assert cells[2:6] == ["10", "8.33", "9.5", ""]
    assert cells[6] == "3.33"
