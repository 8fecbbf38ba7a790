"""Real uv, on a folder of wheels that the test makes."""

import pytest

from toolcourse.authoring import pins
from toolcourse.course import catalog
from toolcourse.course.installing import find_uv
from toolcourse.errors import CourseError

pytestmark = pytest.mark.skipif(not find_uv(), reason="needs uv")
INTEL_MAC = "macosx_10_9_x86_64"
OTHERS = ["macosx_11_0_arm64", "win_amd64", "manylinux_2_17_x86_64", "manylinux_2_17_aarch64"]


@pytest.fixture
def release(tmp_path, monkeypatch, make):
    """Publish a version of the one package that a made-up clone needs. Its lock pins 2.0."""
    make.folder(tmp_path, {"requirements.in": "sample\n", "requirements.txt": "-e .\nsample==2.0\n"})
    monkeypatch.setattr(catalog, "course_root", lambda: tmp_path)
    monkeypatch.setattr(pins, "PYTHONS", ("3.11",))
    monkeypatch.setattr(pins, "WHEELS_ONLY", [*pins.WHEELS_ONLY, "--no-index", "--find-links", str(tmp_path)])

    def publish(version, platforms):
        metadata = f"Metadata-Version: 2.1\nName: sample\nVersion: {version}\n"
        wheel = make.zip({f"sample-{version}.dist-info/METADATA": metadata})
        make.folder(tmp_path, {f"sample-{version}-py3-none-{each}.whl": wheel for each in platforms})

    return publish


def test_the_check_names_the_platform_that_has_no_wheel(release):
    release("2.0", OTHERS)
    with pytest.raises(CourseError, match=r"(?s)on Intel Mac with Python 3\.11.*sample"):
        list(pins.check())
    release("2.0", [INTEL_MAC])
    assert len(list(pins.check())) == len(pins.PLATFORMS)


def test_a_platform_that_was_dropped_keeps_an_older_release(release):
    release("1.0", [*OTHERS, INTEL_MAC])
    release("2.0", OTHERS)
    assert [pin.split()[0] for pin in pins.resolve()] == ["sample==1.0", "sample==2.0"]


def test_pins_that_need_a_newer_system_are_not_written(release, tmp_path):
    release("3.0", [INTEL_MAC, *(each.replace("2_17", "2_39") for each in OTHERS)])
    with pytest.raises(CourseError, match=r"(?s)on Linux x86-64.*The pins are as they were"):
        list(pins.move())
    assert (tmp_path / "requirements.txt").read_text() == "-e .\nsample==2.0\n"
