"""Run lessons and store their outputs, in a form that changes only when an output does."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from toolcourse.course import catalog, environment
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically

CELL_SECONDS = 180
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class Rerun:
    changed: tuple[int, ...] = ()  # the code cells whose output is new, counted from 1
    error: str = ""
    failing_source: str = ""


def refresh(paths: Sequence[Path]) -> Iterator[str]:
    """Run the lessons at or under these paths (all, if none), and say whose outputs changed."""
    lessons = [each.root / each.path for chapter in catalog.chapters() for each in chapter.lessons]
    if paths:
        lessons = [each for each in lessons if any(each.is_relative_to(path.resolve()) for path in paths)]
    if not lessons:
        raise CourseError("No lesson is at or under that path.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reruns = list(pool.map(_refresh, lessons))
    for lesson, rerun in zip(lessons, reruns, strict=True):
        name = lesson.relative_to(catalog.course_root()).as_posix()
        if rerun.error:
            yield f"{name}: failed with {rerun.error}\n{rerun.failing_source}"
        elif rerun.changed:
            yield f"{name}: new output in code cell {', '.join(map(str, rerun.changed))}"
    yield f"{reruns.count(Rerun())} of {len(lessons)} lessons gave the outputs that they had."
    if failed := sum(bool(rerun.error) for rerun in reruns):
        raise CourseError(f"{failed} failed, and were left as they were.")


def run_without_storing(path: Path, settings: Mapping[str, str]) -> None:
    """Run a lesson with these variables set, and no limit on its time."""
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    if failure := _run(notebook, path.parent, settings, cell_seconds=None):
        raise CourseError(f"{path.name}: failed with {failure.error}\n{failure.failing_source}")


def _run(notebook: Any, folder: Path, settings: Mapping[str, str], cell_seconds: int | None) -> Rerun | None:
    """Run every cell. Returns the failure, if there is one."""
    client = NotebookClient(notebook, timeout=cell_seconds, record_timing=False)
    started: list[str] = []
    client.on_cell_start = lambda cell, **_: started.append(cell.source)
    client.extra_arguments = ["--log-level=ERROR"]
    try:
        client.execute(cwd=folder, env={**os.environ, **environment.OFFLINE, **settings})
    except CellExecutionError as error:
        return Rerun(error=f"{error.ename}: {error.evalue}", failing_source=started[-1])
    return None


def _refresh(path: Path) -> Rerun:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    before = _outputs(notebook)
    if failure := _run(notebook, path.parent, {}, CELL_SECONDS):
        return failure
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _joined(cell.outputs)
    notebook.metadata = nbformat.from_dict(METADATA)  # type: ignore[no-untyped-call]
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode())  # type: ignore[no-untyped-call]
    pairs = enumerate(zip(before, _outputs(notebook), strict=True), start=1)
    return Rerun(changed=tuple(number for number, (old, new) in pairs if old != new))


def _joined(outputs: list[Any]) -> list[Any]:
    """Join neighbouring prints, which a kernel splits by timing. nbclient's own option would reorder them."""
    joined: list[Any] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def _outputs(notebook: Any) -> list[list[Any]]:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [[output.get("text") or output.get("data") for output in cell.outputs] for cell in code]
