import os
from unittest import mock

import pytest

from toolcourse.course import environment

TEXT = '# 设置\r\nCOURSE_MODEL = "openai:good"\r\nexport OPENAI_API_KEY=abc\r\n'


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    """A reader's `.env`, one folder above the lesson, and an environment with none of our settings."""
    (tmp_path / "lesson").mkdir()
    monkeypatch.chdir(tmp_path / "lesson")
    ours = ("COURSE_", "LANG", "OPENAI_")
    with mock.patch.dict(os.environ, {k: v for k, v in os.environ.items() if not k.startswith(ours)}, True):
        yield tmp_path / ".env"


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gbk")),
        TEXT.replace("\r\n", "\r").encode(),
        b"COURSE_MODEL=openai:good\r\n" + "OPENAI_API_KEY=abc\r\n".encode("utf-16-le"),
    ],
    ids=range(8),
)
def test_the_file_reads_the_same_however_it_was_saved(env_file, data):
    env_file.write_bytes(data)
    assert environment.saved_settings() == {"COURSE_MODEL": "openai:good", "OPENAI_API_KEY": "abc"}


def test_the_environment_wins_and_offline_leaves_the_file_unread(env_file):
    env_file.write_text(TEXT, encoding="utf-8")
    os.environ["COURSE_MODEL"] = "openai:other"
    environment.load_settings()
    assert (os.environ["COURSE_MODEL"], os.environ["OPENAI_API_KEY"]) == ("openai:other", "abc")
    environment.go_offline()
    assert environment.saved_settings() == {}


@pytest.mark.parametrize(("value", "traced"), [("1", True), ("True", True), ("0", False), ("", False)])
def test_only_course_tracing_turns_tracing_on(env_file, value, traced):
    env_file.write_text(f"COURSE_TRACING={value}\nLANGSMITH_TRACING_V2=true\nLANGSMITH_API_KEY=k\nOTHER=1\n")
    assert environment.settle_tracing() is traced
    assert ("LANGSMITH_API_KEY" in os.environ) is traced and "OTHER" not in os.environ
    environment.load_settings()
    assert os.environ["LANGSMITH_TRACING_V2"] == str(traced).lower()


def test_offline_overrules_course_tracing(env_file):
    os.environ.update(COURSE_TRACING="1", COURSE_OFFLINE="1")
    assert not environment.settle_tracing()
