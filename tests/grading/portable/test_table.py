"""The table of standard-library differences, and the advice on it, against the running Python."""

import sys
import tomllib

import typing_extensions

from toolcourse.authoring.stdlib import probe
from toolcourse.grading.portable import library
from toolcourse.grading.portable.table import MISSING

RUNNING = "{}.{}".format(*sys.version_info)
# These are the same on every platform and in every build.
PURE = {
    "ast",
    "builtins",
    "copy",
    "dataclasses",
    "datetime",
    "functools",
    "itertools",
    "math",
    "re",
    "typing",
}


def test_the_table_is_true_of_this_python():
    seen = {entry: probe.has(entry) for entry in MISSING if entry.partition(".")[0] in PURE}
    wrong = [entry for entry, has in seen.items() if has is not None and has == (RUNNING in MISSING[entry])]
    assert len(seen) > 50
    assert wrong == []


def test_all_advice_is_for_something_in_the_table():
    advised = tomllib.loads(library.ADVICE.read_text(encoding="utf-8"))["for"]
    assert set(advised) <= set(MISSING)


def test_typing_extensions_has_what_students_are_sent_there_for():
    sent = [entry.removeprefix("typing.") for entry in MISSING if entry.startswith("typing.")]
    assert [name for name in sent if name.isidentifier() and not hasattr(typing_extensions, name)] == []
