"""Build the parts of the site that come from npm and PyPI. They are kept in .cache/, outside Git."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.files import fingerprint
from toolcourse.site import libraries
from toolcourse.site.programs import run


def existing(root: Path) -> Path | None:
    """The bundle, if one has been built from the present versions of everything in it."""
    folder = _folder(root)
    return folder if folder.is_dir() else None


def build(root: Path) -> Iterator[str]:
    folder = _folder(root)
    if folder.is_dir():
        yield "The editor, diagrams and Python runtime are already built."
        return
    if not shutil.which("node"):
        raise CourseError(
            "The whole site needs Node 20 or later. `mkdocs build` gives the reading site without it."
        )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="building-") as scratch:
        work = Path(scratch)
        for source in _recipe(root):
            shutil.copy(source, work)
        yield "Fetching Pyodide, CodeMirror and Mermaid with npm."
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=work)
        yield "Fetching LangChain and pytest for the browser."
        libraries.install(work / "libraries")
        yield "Bundling the scripts and compiling the libraries."
        run("node", "build.js", cwd=work)
        try:
            (work / "out").rename(folder)  # last, so that an interrupted build is never taken for a whole one
        except OSError:
            if not folder.is_dir():  # else another build got there first
                raise
    for stale in set(folder.parent.glob("bundle-*")) - {folder}:
        shutil.rmtree(stale, ignore_errors=True)


def _recipe(root: Path) -> list[Path]:
    return sorted(path for path in (root / "site" / "npm").iterdir() if path.is_file())


def _folder(root: Path) -> Path:
    inputs = [libraries.contents().encode(), *(path.read_bytes() for path in _recipe(root))]
    return root / ".cache" / "site" / f"bundle-{fingerprint(b''.join(inputs))[:12]}"
