"""Whether a file is still its stub. A test holds the page's `isStub` to the same rule."""

import codecs
from functools import cache
from pathlib import Path
from typing import Any

from toolcourse.course.catalog import Exercise, read_toml
from toolcourse.files import fingerprint

EARLIER_STUBS = Path(__file__).with_name("earlier_stubs.toml")


def is_stub(exercise: Exercise, source: bytes) -> bool:
    """Whether an answer is this release's stub or an earlier one's, but for what editors change unasked."""
    stubs = [stub_mark(exercise.stub_source.encode()), *_earlier_marks().get(exercise.id, [])]
    return stub_mark(source) in stubs


def stub_mark(source: bytes) -> str:
    """A hash that overlooks a byte-order mark, Windows line endings, and blank space at either end."""
    return fingerprint(source.removeprefix(codecs.BOM_UTF8).strip())[:16]


@cache
def _earlier_marks() -> dict[str, Any]:
    return read_toml(EARLIER_STUBS)
