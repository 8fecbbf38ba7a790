import pytest

from toolcourse.course.installing import install_command
from toolcourse.errors import CourseError
from toolcourse.student import doctor


def test_a_package_off_its_pin_gets_the_command_that_mends_it(monkeypatch):
    pins = ["click==0.1", "absent==2", "elsewhere==3; sys_platform == 'none'"]
    monkeypatch.setattr(doctor.metadata, "requires", lambda name: pins)
    with pytest.raises(CourseError, match=r"absent \(missing\)") as caught:
        doctor._packages()
    assert str(caught.value).endswith(install_command("click==0.1", "absent==2"))
