"""Chapter 14's example application, for a learner to copy or download."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.bundles.submission import zipped
from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically

NAME = "rail_assistant"
FOLDER = f"examples/{NAME}"
# Named, because a clone in which the example has run also holds its secrets and its conversations.
SOURCES = ("README.md", "pyproject.toml", ".gitignore", "assistant/*.py", "assistant/*.html", "tests/*.py")


def example_files(root: Path) -> dict[str, bytes]:
    """The application's source files, by their paths in its folder."""
    folder = root / FOLDER
    paths = (path for pattern in SOURCES for path in sorted(folder.glob(pattern)))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def example_zip(root: Path) -> bytes:
    return zipped({f"{NAME}/{name}": data for name, data in example_files(root).items()})


def copy_example(folder: Path) -> Iterator[str]:
    """Write the application into a new or empty folder. Yields what to tell the learner."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is in use, and was left as it is. Name a new or empty folder.")
    for name, data in example_files(catalog.course_root()).items():
        write_atomically(folder / name, data)
    yield f"The application is in {folder}. Its README.md says how to run it."
