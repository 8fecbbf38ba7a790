"""Publish a built bundle, together with the grader and the checks that run on it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from toolcourse.bundles.submission import zipped
from toolcourse.course.catalog import Exercise, without_solutions
from toolcourse.files import PACKAGE, files_in, fingerprint
from toolcourse.site.libraries import CORE, PACKS, locked

IN_THE_BROWSER = ["*.py", "course/**/*", "bundles/*.py", "kit/**/*", "grading/**/*", "browser/*.py"]
IN_THE_BROWSER += [f"local_model/{name}.py" for name in ("__init__", "embedder", "pins", "store")]
SHIMS = PACKAGE / "browser" / "shims"
LARGE = (".pack", ".wasm", ".zip")
RECORDINGS = PACKAGE / "recordings"
READ_BY = {"vectors": ["RecordedEmbeddings"]}  # recordings that code uses without naming them


@dataclass(frozen=True)
class Published:
    files: dict[str, bytes | Path]
    manifest: dict[str, Any]  # for the page's scripts. Addresses are relative to the site's root


def publish(bundle: Path, exercises: Sequence[Exercise]) -> Published:
    """Every address changes with its content, so a browser may keep a file for ever."""
    folder = f"assets/{bundle.name}"
    built = {f"{folder}/{path.relative_to(bundle).as_posix()}": path for path in bundle.rglob("*.*")}
    modules = json.loads((bundle / "modules.json").read_bytes())
    recordings, offers = _recordings()
    offers |= {
        f"{folder}/{name}.pack": {"into": "/libraries", "modules": modules[name], "names": pack.names}
        for name, pack in PACKS.items()
        if name != CORE
    }
    index = {"offers": offers, "elsewhere": _not_in_the_browser(modules)}
    contents = {f"libraries/{name}": data for name, data in files_in(SHIMS, SHIMS) if name != "__init__.py"}
    contents |= {f"course/{path}": data for path, data in _course(exercises).items()}
    course = zipped(contents | {"course/packs.json": json.dumps(index).encode()})
    course_url = f"assets/course-{fingerprint(course)[:12]}.zip"
    made = {course_url: course, **recordings}
    sizes = {url: path.stat().st_size for url, path in built.items() if path.suffix in LARGE}
    sizes |= {url: len(data) for url, data in made.items()}
    return Published({**built, **made}, {"folder": f"{folder}/", "course": course_url, "sizes": sizes})


def _recordings() -> tuple[dict[str, bytes], dict[str, Any]]:
    """Each recording as a zip by its address, and the text in code that calls for it: its name."""
    files: dict[str, bytes] = {}
    offers: dict[str, Any] = {}
    for path in sorted(RECORDINGS.glob("*.json")):
        packed = zipped({path.name: path.read_bytes()})
        url = f"assets/recordings/{path.stem}-{fingerprint(packed)[:12]}.zip"
        files[url] = packed
        offers[url] = {"into": "/course/src/toolcourse/recordings", "texts": [path.stem]}
        offers[url]["names"] = READ_BY.get(path.stem, [])
    return files, offers


def _not_in_the_browser(modules: dict[str, list[str]]) -> list[str]:
    """The modules that an answer could import in a terminal, and cannot in the page."""
    installed = {
        module
        for module, owners in packages_distributions().items()
        if module.isidentifier() and not locked().keys().isdisjoint(map(canonicalize_name, owners))
    }
    return sorted(installed.difference(*modules.values()))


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
