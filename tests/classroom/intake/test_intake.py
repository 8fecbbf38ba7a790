import io
import json
import os
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.bundles import submission
from toolcourse.classroom.intake import archives, sources
from toolcourse.classroom.intake.owners import take_in
from toolcourse.classroom.intake.recognise import Match, Recogniser
from toolcourse.classroom.intake.roster import Clues, Entry, Upload, open_class
from toolcourse.classroom.intake.work import work_in
from toolcourse.classroom.people import Person
from toolcourse.course import catalog
from toolcourse.course.text import script
from toolcourse.errors import CourseError

FILE = "01_first_tool.py"


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(catalog.exercises())


@pytest.fixture(scope="module")
def read(recogniser):
    def run(source):
        with open_class(source, Clues(recogniser)) as roster:
            return {entry.person.student: work_in([take_in(entry, recogniser)]) for entry in roster.entries}

    return run


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ([f"li/{FILE}"], ["li"]),
        ([f"li/my work/exercises/01_tool_concepts/{FILE}"], ["li"]),
        ([f"li/attempt 1/{FILE}", f"li/attempt 2/{FILE}"], ["li"]),
        ([f"li/exercises/{FILE}", "li/notes/a.txt"], ["li"]),
        ([f"week/li/{FILE}", f"week/wu/{FILE}"], ["li", "wu"]),
        ([f"li/part one/{FILE}", "li/part two/02_read_schema.py"], ["li"]),
        ([f"week/li_7_90_{FILE}"], ["li_7"]),
        ([f"exercises/01_tool_concepts/{FILE}"], ["class"]),
        ([FILE, "02_read_schema.py"], ["class"]),
        ([f"li_{FILE}", "first-tool-wu.py", "20231201_first_tool.py"], ["20231201", "li", "wu"]),
        (["j.smith.py", "Li.py", "wu_first_tool.py", "wu_read_schema.py"], ["j.smith", "Li", "wu"]),
        (["hw_1_2027_li.py", "hw_1_2027_wu.py"], ["hw_1_2027_li", "hw_1_2027_wu"]),
        ([f"li_7_90_{FILE}", f"li_8_91_{FILE}", f"王芳_9_92_{FILE}"], ["li_7", "li_8", "王芳_9"]),
        ([f"anon_aB3xZ_90_{FILE}", f"LATE_anon_12345_91_{FILE}"], ["anon_12345", "anon_aB3xZ"]),
        ([f"li_LATE_7_90_{FILE}", "li_7_91_hw_1_2_x.py"], ["li_7"]),
        ([f"Li_7_assignsubmission_file_/{FILE}", f"Li_8_assignsubmission_file/{FILE}"], ["Li_7", "Li_8"]),
        ([f"Jose\u0301/{FILE}", f"__MACOSX/Jos/._{FILE}"], ["Jos\u00e9"]),
    ],
)
def test_who_the_students_are(tmp_path, make, read, paths, students):
    files = dict.fromkeys(paths, "x = 1")
    (tmp_path / "class.zip").write_bytes(make.zip(files))
    assert list(read(make.folder(tmp_path / "class", files))) == students
    assert list(read(tmp_path / "class.zip")) == students


def test_names_in_a_zip_that_does_not_say_how_they_are_encoded(tmp_path, make, read):
    data = make.zip({f"{name}/{FILE}": "x = 1" for name in ("AAAAAA", "BBBB", "CCCC")})
    for placeholder, name in [(b"AAAAAA", "王芳".encode()), (b"BBBB", "李伟".encode("gbk"))]:
        data = data.replace(placeholder, name)
    (tmp_path / "class.zip").write_bytes(data)
    assert set(read(tmp_path / "class.zip")) == {"王芳", "李伟", "CCCC"}


def nested(make, depth):
    return make.zip({FILE: "x = 1"} if depth == 1 else {"inner.zip": nested(make, depth - 1)})


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda make: make.zip({FILE: "", "../x": ""}), "leads outside"),
        (lambda make: make.zip({FILE: "", "/etc/x": ""}), "leads outside"),
        (lambda make: make.zip({FILE: "", "C:\\x": ""}), "leads outside"),
        (lambda make: make.zip({FILE: "", "a\\..\\..\\x": ""}), "leads outside"),
        (lambda make: make.zip(dict.fromkeys(map(str, range(10_001)), "")), "more than 10,000 files"),
        (lambda make: make.zip({FILE: "", "a/" * 5000 + "x": ""}), "more than 30 deep"),
        (lambda make: nested(make, 4), "more than 3 deep"),
        (lambda make: make.zip({FILE: "", "submission.json": '{"format": 2, "student": "x"}'}), "newer"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_nobody_else(tmp_path, make, read, build, cause):
    work = read(make.folder(tmp_path, {"bad.zip": build(make), "good.zip": nested(make, 3)}))
    assert cause in work["bad"].unreadable[0].text and not work["bad"].versions
    assert work["good"].versions and not work["good"].unreadable


def test_a_huge_zip_is_refused_unread(tmp_path, read):
    with (tmp_path / "huge.zip").open("wb") as file:
        file.truncate(archives.ZIP_MB * 10**6 + 1)
    assert read(tmp_path)["huge"].unreadable[0].code == "zip_too_large"


def test_a_bomb_is_refused_by_its_index(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr(FILE, "")
        archive.infolist()[0].file_size = 10**9
    assert "more than 200 MB" in read(tmp_path)["bomb"].unreadable[0].text


@pytest.mark.parametrize(
    ("field", "value", "cause"), [("flag_bits", 1, "password"), ("compress_type", 12, "method")]
)
def test_an_entry_that_cannot_be_inflated(tmp_path, read, field, value, cause):
    with zipfile.ZipFile(tmp_path / "li.zip", "w") as archive:
        archive.writestr(FILE, "x = 1")
        setattr(archive.infolist()[0], field, value)
    assert cause in read(tmp_path)["li"].unreadable[0].text


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_and_pipes_are_never_read(tmp_path, make, read):
    make.folder(tmp_path, {f"good/{FILE}": "x = 1", "file/a.txt": "", "folder/a.txt": "", "pipe/a.txt": ""})
    (tmp_path / "file" / FILE).symlink_to(tmp_path / "good" / FILE)
    (tmp_path / "folder" / "exercises").symlink_to(tmp_path / "good")
    os.mkfifo(tmp_path / "pipe" / FILE)
    work = read(tmp_path)
    for student in ("file", "folder", "pipe"):
        assert "never followed" in work[student].unreadable[0].text and not work[student].versions


def test_a_class_that_cannot_be_read_at_all(tmp_path, make, read):
    make.folder(tmp_path, {"a.zip": b"PK", "b.zip": make.zip({"../x": ""}), "c/.keep": ""})
    for name, cause in {
        "a.zip": "not a zip",
        "b.zip": "outside",
        "c": "no submissions",
        "d": "no folder",
    }.items():
        with pytest.raises(CourseError, match=cause):
            read(tmp_path / name)


def test_every_exercise_is_known_by_its_name_and_by_its_task():
    recogniser = Recogniser(catalog.exercises())
    for each in catalog.exercises():
        assert not recogniser.is_check(each.stub.name)
        assert recogniser.match(f"{each.stem} (1).py", b"").exercise == each
        assert recogniser.match("renamed.py", each.stub_source.encode()).exercise == each
        assert not recogniser.also_answered(each, each.answer_source.encode()), each.id


def test_a_helper_that_is_all_of_another_stub_does_not_hide_an_answer():
    (schema,) = catalog.named_or_all(["read_schema"])
    source = schema.answer_source.split('"""', 2)[2].encode()
    assert Recogniser(catalog.exercises()).match("q1.py", source).exercise == schema


@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_gives_the_true_answer_or_a_cause(first_tool, answers, recogniser, damage):
    data = bytearray(submission.pack("li", {first_tool: answers[3].encode()}))
    for place, byte in damage:
        data[place % len(data)] = byte
    upload = Upload(archives.File("li.zip", lambda: io.BytesIO(data), len(data)))
    work = work_in([take_in(Entry(Person("li"), [upload]), recogniser)])
    sources = [version.source for version in work.versions.get("first_tool", [])]
    assert sources == [answers[3]] or (not sources and (work.unreadable or work.nothing or work.doubts))


EXERCISES = st.sampled_from(catalog.exercises())


@given(
    EXERCISES,
    st.sampled_from(["", "li_wei_", "20271234-", "王芳 ", "Copy of "]),
    st.sampled_from("_- "),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from(["", " (1)", "-2", " - 副本", "_FINAL"]),
)
def test_an_exercise_is_known_however_its_name_is_dressed(recogniser, exercise, before, gap, case, after):
    name = before + case(exercise.stem.replace("_", gap)) + after + ".py"
    assert recogniser.match(name, b"x = 1") == Match(exercise)


@given(EXERCISES, st.text("abc 王#", max_size=30))
def test_the_task_gives_a_renamed_file_away(recogniser, exercise, heading):
    assert recogniser.match("mine.py", f"# {heading}\n{exercise.answer_source}".encode()) == Match(exercise)


@given(st.text(max_size=40), st.binary(max_size=200))
def test_noise_is_no_exercise(recogniser, name, data):
    assert recogniser.match(name, data) is None


@pytest.mark.parametrize("environment", [".venv/lib", "venv", "env/Lib/site-packages"])
def test_an_environment_does_not_count_against_the_limits(tmp_path, read, environment):
    with zipfile.ZipFile(tmp_path / "li.zip", "w") as archive:
        archive.writestr(FILE, "x = 1")
        for name in ["pyvenv.cfg", *map(str, range(archives.MOST_FILES))]:
            archive.writestr(f"{environment}/{name}", "")
        archive.infolist()[-1].file_size = 10**9
    work = read(tmp_path)["li"]
    assert work.has_answers and not work.unreadable


def test_a_notebook_is_its_code_without_what_only_a_notebook_can_run():
    cells = [
        {"cell_type": "markdown", "source": "# Title"},
        {"cell_type": "code", "source": ["%pip install x\n", "x = (5\n", "     % 2)"]},
        {"cell_type": "code", "source": "%%bash\nls"},
        {"cell_type": "code", "source": "oops()", "outputs": [{"output_type": "error"}]},
        {"cell_type": "code", "source": 'from toolcourse.student import check\n\ncheck("first_tool")'},
    ]
    assert sources.notebook_code(json.dumps({"cells": cells})) == "x = (5\n     % 2)\n"


@pytest.mark.parametrize(
    ("encoding", "text", "declared"),
    [
        ("gbk", "杭州", ""),
        ("cp1252", "Müller’s café", ""),
        ("utf-16", "杭州", ""),
        ("koi8-r", "Иван", "koi8-r"),
    ],
)
def test_a_script_keeps_its_meaning_in_any_encoding(encoding, text, declared):
    saved = (f"# coding: {declared}\n" * bool(declared) + f"city = '{text}'\n").encode(encoding)
    exec(script(saved).text.encode(), names := {})
    assert names["city"] == text
