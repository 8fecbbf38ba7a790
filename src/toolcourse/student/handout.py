"""Make a work folder from the installed material, and bring it up to date without touching any edit."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from toolcourse.bundles.contents import common_files, without_dead_links
from toolcourse.bundles.wheel import solution_free_wheel
from toolcourse.course import catalog
from toolcourse.course.assignment import SETTINGS, Assignment
from toolcourse.course.untouched import is_stub
from toolcourse.errors import CourseError
from toolcourse.files import STATE, files_in, fingerprint, write_atomically
from toolcourse.grading.proof import prove_own_checks
from toolcourse.student.workspace import ASSIGNMENT, HOMEWORKS, Workspace, exercises_of

FORMAT = 1
MANIFEST = f"{STATE}/manifest.json"  # the fingerprint of each file as it was handed out
TEMPLATES = Path(__file__).with_name("templates")


def init(folder: Path, assignment: Path | None = None, only: Sequence[str] = ()) -> Iterator[str]:
    """Fill a folder with the course, or with an assignment. Yields what to tell the student."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a new or empty folder.")
    workspace = Workspace(folder.resolve())
    chosen = Assignment.load(assignment, only) if assignment or only else workspace.assignment
    if chosen.folder and assignment and chosen.folder.is_relative_to(workspace.root):
        raise CourseError(f"{folder} holds your assignment's solutions and private checks. Name another.")
    if assignment:
        prove_own_checks(chosen)
    yield from sync(workspace, chosen)
    yield f"Your work folder is {workspace.root}. Change to it and run `course`."


def update() -> Iterator[str]:
    workspace = Workspace.find()
    yield from sync(workspace, workspace.assignment)


def material(homeworks: Sequence[Assignment]) -> dict[str, bytes]:
    """Every file that belongs in the work folder, by its path there. No solution is among them."""
    # Templates spell a leading "." as "dot.", so that Git and packaging treat them as data.
    files = {name.replace("dot.", "."): data for name, data in files_in(TEMPLATES, TEMPLATES)}
    lessons = common_files()
    for homework in homeworks:
        lessons |= homework.lessons()
    exercises = exercises_of(homeworks)
    files |= without_dead_links(lessons, exercises)
    for exercise in exercises:
        files[str(exercise.stub)] = exercise.stub_source.encode()
        files[str(exercise.checks)] = (exercise.root / exercise.checks).read_bytes()
    current = homeworks[-1]
    if current.folder or current.exercises != current.known:
        files |= _public_copy(current, ASSIGNMENT)
        for homework in homeworks:
            files |= _public_copy(homework, _place_of(homework))
    name, wheel = solution_free_wheel()
    return files | {f"{STATE}/{name}": wheel}


def sync(workspace: Workspace, assignment: Assignment) -> Iterator[str]:
    """Each file is replaced whole and the manifest goes last, so an interrupted run can be repeated."""
    root = workspace.root
    if root == catalog.course_root() or (root / "src/toolcourse").is_dir():
        raise CourseError(f"{root} is a clone of the course. `git pull --autostash` updates it.")
    handed_out = _read_manifest(root)
    _keep_current_homework(workspace)
    homeworks = workspace.homeworks_with(assignment)
    files = material(homeworks)
    retired = {name: root / name for name in handed_out.keys() - files.keys() if (root / name).is_file()}
    untouched = _untouched_stubs(workspace, exercises_of(homeworks))
    written = 0
    for name, data in files.items():
        path = root / name
        if not path.exists() and (old := _renumbered(name, retired)):
            write_atomically(path, retired[old].read_bytes())
            handed_out[name] = handed_out[old]
            yield f"{old} is now {name}."
        present = fingerprint(path.read_bytes()) if path.exists() else None
        if present == fingerprint(data):
            continue
        if present in (None, handed_out.get(name)) or name in untouched or name.startswith(HOMEWORKS):
            write_atomically(path, data)
            written += 1
        elif handed_out.get(name) != fingerprint(data):
            write_atomically(root / STATE / "new" / name, data)
            yield f"Kept your {name}. The course's version is {STATE}/new/{name}."
    for name, path in retired.items():
        if fingerprint(path.read_bytes()) == handed_out[name]:
            path.unlink()
        else:
            yield f"Kept your {name}, which the course no longer uses."
    _drop_corrected_homeworks(root, files)
    manifest = {"format": FORMAT, "files": {name: fingerprint(data) for name, data in files.items()}}
    write_atomically(root / MANIFEST, json.dumps(manifest, indent=1).encode())
    yield f"Files written: {written}." if written else "Everything is up to date."


def _untouched_stubs(workspace: Workspace, exercises: Sequence[catalog.Exercise]) -> set[str]:
    present = (exercise for exercise in exercises if workspace.file(exercise).is_file())
    return {str(each.stub) for each in present if is_stub(each, workspace.file(each).read_bytes())}


def _public_copy(homework: Assignment, folder: str) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in homework.public_files().items()}


def _place_of(homework: Assignment) -> str:
    """Named for its exercises, so that one handout unpacked over another leaves both."""
    ids = " ".join(sorted(exercise.id for exercise in homework.exercises))
    return f"{HOMEWORKS}/{fingerprint(ids.encode())[:8]}"


def _keep_current_homework(workspace: Workspace) -> None:
    """A folder from the first release has no copy of its homework yet."""
    if (workspace.root / ASSIGNMENT).is_dir() and not (workspace.root / HOMEWORKS).exists():
        for name, data in _public_copy(workspace.assignment, _place_of(workspace.assignment)).items():
            write_atomically(workspace.root / name, data)


def _drop_corrected_homeworks(root: Path, files: dict[str, bytes]) -> None:
    for copy in root.glob(f"{HOMEWORKS}/*/"):
        if f"{HOMEWORKS}/{copy.name}/{SETTINGS}" not in files:
            shutil.rmtree(copy)


def _renumbered(name: str, retired: dict[str, Path]) -> str | None:
    """The exercise file that had this one's id under another number or chapter."""
    if not name.startswith("exercises/"):
        return None
    ending = PurePosixPath(name).name[2:]
    return next(
        (old for old, path in retired.items() if old.startswith("exercises/") and path.name[2:] == ending),
        None,
    )


def _read_manifest(root: Path) -> dict[str, str]:
    """With no readable manifest, every file that differs counts as edited, which is the safe reading."""
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
        newer, files = manifest["format"] > FORMAT, dict(manifest["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    if newer:
        raise CourseError("This folder was made by a newer release of the course. Upgrade the package first.")
    return {name: mark for name, mark in files.items() if (root / name).resolve().is_relative_to(root)}
