"""Build the whole site: the reading site, with diagrams and the in-page grader."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.site import bundle
from toolcourse.site.programs import run_module


def build_whole_site(out: Path | None = None) -> Iterator[str]:
    """Build into `out`, or else _build/, and say what is happening."""
    root = catalog.course_root()
    if not (root / "mkdocs.yml").is_file():
        raise CourseError("The site is built from a clone of the course. An installed package has no site/.")
    out = out or root / "_build"
    yield from bundle.build(root)
    yield "Writing the pages."
    run_module("mkdocs", "build", "--strict", "--site-dir", out, cwd=root)
    yield f"The site is in {out}. `mkdocs serve` now shows it whole, too."
