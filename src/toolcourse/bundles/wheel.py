"""A copy of this package that holds no solutions, for GitHub Actions and Gradescope to install."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

from toolcourse.bundles.contents import common_files
from toolcourse.bundles.example import FOLDER, example_files
from toolcourse.bundles.submission import zipped
from toolcourse.course import catalog
from toolcourse.course.catalog import without_solutions
from toolcourse.files import PACKAGE, files_in

MATERIAL = "toolcourse/material/"


def solution_free_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. It requires exactly the versions that this copy does."""
    root, about = catalog.course_root(), metadata.metadata("toolcourse")
    material = common_files() | without_solutions(catalog.exercises())
    material |= {f"{FOLDER}/{name}": data for name, data in example_files(root).items()}
    files = {name: data for name, data in files_in(PACKAGE, PACKAGE.parent) if not name.startswith(MATERIAL)}
    files |= {MATERIAL + name: data for name, data in material.items()}

    stem = f"toolcourse-{about['Version']}"
    fields = ["Metadata-Version: 2.1", *(f"{k}: {about[k]}" for k in ("Name", "Version", "Requires-Python"))]
    described = {
        "METADATA": [*fields, *(f"Requires-Dist: {pin}" for pin in _pins(root))],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: toolcourse",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": ["[console_scripts]", "course = toolcourse.cli:main"],
    }
    files |= {f"{stem}.dist-info/{name}": _text(lines) for name, lines in described.items()}
    record = f"{stem}.dist-info/RECORD"
    listed = [f'"{name}",sha256={_digest(data)},{len(data)}' for name, data in sorted(files.items())]
    files[record] = _text([*listed, f"{record},,"])
    return f"{stem}-py3-none-any.whl", zipped(files)


def _pins(root: Path) -> list[str]:
    """A clone's lock, since the metadata of an editable install goes stale, or else the package's own."""
    lock = root / "requirements.txt"
    if not lock.is_file():
        return metadata.requires("toolcourse") or []
    lines = (line.partition("#")[0].strip() for line in lock.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if "==" in line]


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _text(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
