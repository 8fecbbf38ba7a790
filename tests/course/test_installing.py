import sys

import pytest

from toolcourse.course import installing


@pytest.mark.parametrize(
    ("has_pip", "uv", "start"),
    [
        (True, "uv", [sys.executable, "-m", "pip", "install", "x==1"]),
        (False, "/my tools/uv", ["/my tools/uv", "pip", "install", "--python", sys.executable, "x==1"]),
        (False, None, [sys.executable, "-m", "ensurepip"]),
    ],
)
def test_the_advice_suits_the_environment(monkeypatch, has_pip, uv, start):
    monkeypatch.setattr(installing, "find_spec", lambda name: has_pip)
    monkeypatch.setattr(installing, "find_uv", lambda: uv)
    assert installing.install_command("x==1").startswith(installing.command_line(*start))
