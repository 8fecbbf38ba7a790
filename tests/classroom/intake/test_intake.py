import os
import random
import sys
import zipfile

import pytest

from toolcourse.bundles import submission
from toolcourse.classroom.intake import archives
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import open_class
from toolcourse.classroom.intake.work import take_in
from toolcourse.course import catalog
from toolcourse.errors import CourseError

FILE = "01_first_tool.py"


@pytest.fixture(scope="module")
def read():
    recogniser = Recogniser(catalog.exercises())

    def run(source):
        with open_class(source, recogniser, frozenset()) as roster:
            return {entry.student: take_in(entry, recogniser) for entry in roster.entries}

    return run


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ([f"li/{FILE}"], ["li"]),
        ([f"li/my work/exercises/01_tool_concepts/{FILE}"], ["li"]),
        ([f"li/attempt 1/{FILE}", f"li/attempt 2/{FILE}"], ["li"]),
        ([f"li/exercises/{FILE}", "li/notes/a.txt"], ["li"]),
        ([f"week/li/{FILE}", f"week/wu/{FILE}"], ["li", "wu"]),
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
    assert set(read(tmp_path / "class.zip")) == {"王芳", "%C0%EEΰ", "CCCC"}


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
        (lambda make: bytes(archives.ZIP_MB * 10**6 + 1), "larger than 50 MB"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_nobody_else(tmp_path, make, read, build, cause):
    work = read(make.folder(tmp_path, {"bad.zip": build(make), "good.zip": nested(make, 3)}))
    assert cause in work["bad"].unreadable[0] and not work["bad"].versions
    assert work["good"].versions and not work["good"].unreadable


def test_a_bomb_is_refused_by_its_index(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr(FILE, "")
        archive.infolist()[0].file_size = 10**9
    assert "more than 200 MB" in read(tmp_path)["bomb"].unreadable[0]


@pytest.mark.parametrize(
    ("field", "value", "cause"), [("flag_bits", 1, "password"), ("compress_type", 12, "method")]
)
def test_an_entry_that_cannot_be_inflated(tmp_path, read, field, value, cause):
    with zipfile.ZipFile(tmp_path / "li.zip", "w") as archive:
        archive.writestr(FILE, "x = 1")
        setattr(archive.infolist()[0], field, value)
    assert cause in read(tmp_path)["li"].unreadable[0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_and_pipes_are_never_read(tmp_path, make, read):
    make.folder(tmp_path, {f"good/{FILE}": "x = 1", "file/a.txt": "", "folder/a.txt": "", "pipe/a.txt": ""})
    (tmp_path / "file" / FILE).symlink_to(tmp_path / "good" / FILE)
    (tmp_path / "folder" / "exercises").symlink_to(tmp_path / "good")
    os.mkfifo(tmp_path / "pipe" / FILE)
    work = read(tmp_path)
    for student in ("file", "folder", "pipe"):
        assert "never followed" in work[student].unreadable[0] and not work[student].versions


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


def test_a_damaged_zip_gives_the_true_answer_or_a_cause(tmp_path, first_tool, answers, read):
    chance, source = random.Random(0), answers[3].encode()
    for number in range(300):
        data = bytearray(submission.pack("li", {first_tool: source}))
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        (tmp_path / f"s{number}.zip").write_bytes(data)
    everyone = read(tmp_path)
    assert len(everyone) == 300
    for work in everyone.values():
        assert [version.source for version in work.versions.get(first_tool, [])] == [
            source
        ] or work.unreadable
