"""Run the lesson's listing for npm's filesystem server, and compare with the output that the lesson shows.

The listing is not a cell, because a lesson has to give the same outputs offline and without Node.js.
"""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from toolcourse.course.catalog import course_root

LESSON = course_root() / "chapters/08_mcp/02_real_servers.ipynb"
PINNED = re.compile(r"@modelcontextprotocol/server-filesystem@\d+\.\d+\.\d+")


def listing_and_output():
    cells = nbformat.read(LESSON, as_version=4).cells
    [prose] = [cell.source for cell in cells if PINNED.search(cell.source)]
    return re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", prose, re.DOTALL).groups()


def why_unavailable(package, folder):
    """Fetch the package into npx's cache, which also keeps the download out of the listing's handshake."""
    npx = shutil.which("npx")
    if npx is None:
        return "Node.js is not installed: npx is not on the PATH"
    command = [npx, "-y", "--fetch-retries=0", "--fetch-timeout=20000", "-p", package, "node", "--version"]
    fetched = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=240)
    return f"npx could not fetch {package}: {fetched.stderr[:300]}" if fetched.returncode else None


def test_the_listing_prints_what_the_lesson_says(tmp_path):
    listing, output = listing_and_output()
    if reason := why_unavailable(PINNED.search(listing)[0], tmp_path):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    script = tmp_path / "listing.py"
    script.write_text(listing, encoding="utf-8")
    ran = subprocess.run(
        [sys.executable, "-X", "utf8", script],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert (ran.returncode, ran.stdout) == (0, output), ran.stderr
