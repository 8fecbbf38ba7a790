"""The commands page is true to the program."""

import re

import click
import pytest

from toolcourse import cli
from toolcourse.browser import inpage
from toolcourse.course.catalog import course_root
from toolcourse.grading.process import limits

ROOT = course_root()
PAGE = ROOT / "site/reference/commands.md"
ROWS = re.findall(r"^\| (.+?) \| (.*?) ?\|$", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
LIMITS = {
    "Processor time": f"{limits.CPU_SECONDS} s",
    "Waiting, in one stretch": f"{limits.STALL_SECONDS} s",
    "Time in all": f"{limits.WALL_SECONDS} s",
    "Time for each check in the page, in place of those three": f"{inpage.SECONDS} s",
    "Memory, beyond the loaded libraries": f"{limits.MEMORY_MB} MB",
    "All that it returns to the checks": f"{limits.REPLY_BYTES // 1_000_000} MB",
    "Printed output": f"{limits.OUTPUT_BYTES // 10**6} MB",
    "Size of the answer's file": f"{limits.SOURCE_BYTES // 1000} KB",
    "Size of any file that it writes (not on Windows)": f"{limits.FILE_BYTES // 10**6} MB",
}


def commands_under(group, words):
    """Each command's words, and its options."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_under(command, f"{words} {name}")
        elif not command.hidden:
            options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
            yield f"{words} {name}", {option.opts[0] for option in options}


def test_every_command_is_listed_once_with_its_options():
    usages = [usage for usage, _ in ROWS if usage.startswith("`course")]
    listed = [
        (re.match(r"`(course(?: [a-z][a-z-]*)*)", usage)[1], set(re.findall(r"--[a-z-]+", usage)))
        for usage in usages
    ]
    assert len(listed) == len(dict(listed))
    assert dict(listed) == {"course": set(), **dict(commands_under(cli.course, "course"))}


def test_the_limits_are_the_graders():
    assert {name: value for name, value in ROWS if re.fullmatch(r"\d+ (s|KB|MB)", value)} == LIMITS
    assert ("Nesting of what it returns", f"{limits.REPLY_DEPTH} deep") in ROWS


@pytest.mark.parametrize("limit", sorted(set(LIMITS.values())))
def test_no_other_page_repeats_a_limit(limit):
    number, unit = limit.split()
    figure = re.compile(rf"(?<![\d.,]){number} {'(s|seconds)' if unit == 's' else unit}\b")
    measured = {"speed.md", "class-speed.md"}  # a measurement may happen to equal a limit
    pages = [ROOT / "README.md", *ROOT.glob("site/*.md"), *ROOT.glob("site/*/*.md")]
    stating = {page for page in pages if page.name not in measured and figure.search(page.read_text("utf-8"))}
    assert stating == {PAGE}
