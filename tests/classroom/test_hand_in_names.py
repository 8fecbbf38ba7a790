"""A hand-in under the name that it was given is not taken for someone else's."""

from toolcourse.bundles import submission

IDS = ["li wei", "j.smith", "a.b@school.edu", "2024/17", "wang  fang", ".hidden", "x" * 70, "con", "o'neil?"]


def test_only_a_renamed_zip_is_noted(grade, runs, answers, first_tool, tmp_path):
    (tmp_path / "class").mkdir()
    names = {submission.zip_name(student): student for student in IDS} | {"renamed.zip": "zhao"}
    for name, student in names.items():
        packed = submission.pack(student, {first_tool: answers[3].encode()}, "from-the-site-0")
        (tmp_path / "class" / name).write_bytes(packed)
    graded = grade(tmp_path / "class", tmp_path / "out")
    assert list(graded.totals.values()) == ["3"] * len(names)
    assert [student for student, codes in graded.codes.items() if "other_id" in codes] == ["renamed"]
