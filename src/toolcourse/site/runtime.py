"""Publish a built bundle, together with the grader and the checks that run on it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolcourse.bundles.submission import zipped
from toolcourse.course.catalog import Exercise, without_solutions
from toolcourse.files import PACKAGE, fingerprint

IN_THE_BROWSER = ["*.py", "course/**/*", "bundles/*.py", "kit/**/*", "grading/**/*", "browser/*.py"]
SHIMS = PACKAGE / "browser" / "shims"


@dataclass(frozen=True)
class Published:
    files: dict[str, bytes | Path]
    manifest: dict[str, Any]  # for the page's scripts. Addresses are relative to the site's root


def publish(bundle: Path, exercises: Sequence[Exercise]) -> Published:
    """Every address changes with its content, so a browser may keep a file for ever."""
    folder = f"assets/{bundle.name}"
    built = {f"{folder}/{path.relative_to(bundle).as_posix()}": path for path in bundle.rglob("*.*")}
    shims = {f"libraries/{path.name}": path.read_bytes() for path in SHIMS.glob("[!_]*.py")}
    course = zipped(shims | {f"course/{path}": data for path, data in _course(exercises).items()})
    course_url = f"assets/course-{fingerprint(course)[:12]}.zip"
    sizes = {url: path.stat().st_size for url, path in built.items() if path.suffix in (".wasm", ".zip")}
    manifest = {"folder": f"{folder}/", "course": course_url, "sizes": {**sizes, course_url: len(course)}}
    return Published({**built, course_url: course}, manifest)


def _course(exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """The package and its material, laid out as in a clone, so that the catalog reads them as usual."""
    sources = (path for pattern in IN_THE_BROWSER for path in PACKAGE.glob(pattern))
    files = {
        f"src/toolcourse/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sources
        if path.is_file() and "__pycache__" not in path.parts
    }
    files |= without_solutions(exercises)
    for exercise in exercises:
        if lesson := exercise.lesson:  # feedback needs only its title
            heading = {"cell_type": "markdown", "source": f"# {lesson.title}"}
            files[str(lesson.path)] = json.dumps({"cells": [heading]}).encode()
    return files
