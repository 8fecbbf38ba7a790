"""`course grade`: from a folder or a download to grades, feedback and a report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from toolcourse.classroom.grade_table import GRADES
from toolcourse.classroom.gradebook import GRADEBOOK, Gradebook
from toolcourse.classroom.graded_folder import Published, open_folder
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Clues, open_class
from toolcourse.classroom.lms.github import ROSTER, GitHubClassroom
from toolcourse.classroom.marking import mark_all
from toolcourse.classroom.merging import Merger
from toolcourse.classroom.notes import MOST_NAMED, Note, note, some
from toolcourse.classroom.people import Names, UnknownName
from toolcourse.classroom.pool import Conditions, Pool, cores
from toolcourse.classroom.report import REPORT
from toolcourse.classroom.scope import Scope
from toolcourse.classroom.similarity import Likeness, Pair
from toolcourse.classroom.store import Store
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.files import STATE
from toolcourse.grading.process import confinement

CACHE = "cache.sqlite"


@dataclass(frozen=True)
class Options:
    workers: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    roster: Path | None = None
    students: Sequence[str] = ()
    forget: Sequence[str] = ()
    best_attempt: bool = False
    unconfined: bool = False


@dataclass(frozen=True)
class Outcome:
    lines: list[str]  # what to tell the instructor
    grader_failed: bool


def grade_class(source: Path, out: Path, assignment: Assignment, options: Options) -> Outcome:
    _check(source, out, options)
    book = Gradebook(options.gradebook, options.column, assignment.title) if options.gradebook else None
    clues = Clues(
        Recogniser(assignment.known), book.export.by_key if book else (), _repositories(source, options)
    )
    earlier = [path for path in source.glob("*/") if _is_output(path) and path.resolve() != out.resolve()]
    own = (*earlier, out, assignment.folder, options.gradebook, options.roster, source / ROSTER)
    with (
        open_class(source, clues, frozenset(path.resolve() for path in own if path)) as roster,
        open_folder(out, assignment) as folder,
    ):
        merger = Merger(folder.store, roster.entries, str(source.resolve()), clues.recogniser)
        for student in _named(options.forget, merger, "--forget"):
            merger.forget(student)
        folder.decisions(merger.people)  # a mistake in them stops the run now, and costs no time
        reused = _mark(merger, folder.store, assignment, options, out / STATE / CACHE)
        pairs, notes = _survey(folder.store, assignment, scaled=bool(book))
        notes += [*roster.notes, *merger.notes, *(note("earlier_output", name=each.name) for each in earlier)]
        published = folder.publish(pairs, book, notes)
    lines = [*_summary(published, assignment, reused), *_class_notes(published.notes)]
    lines.append(f"Open {out / REPORT}. Grades: {out / (GRADEBOOK if book else GRADES)}.")
    lines += [f"Feedback to upload: {path}." for path in published.parcels]
    failed = any(cause.code == "grader_failed" for grade in published.grades for cause in grade.blanks)
    return Outcome(lines, failed)


def _check(source: Path, out: Path, options: Options) -> None:
    if not options.unconfined and (obstacle := confinement.obstacle()):
        raise CourseError(
            f"Students' code cannot be confined here: {obstacle}. Grade on a recent Linux, or with "
            "`course gradescope`. To let it run with all your own access to files and the network, pass "
            "--unconfined."
        )
    if out.resolve() == source.resolve() or out.is_file() or _is_students(out, source):
        raise CourseError(f"--out must be a folder of its own, and {out} is not.")
    if options.column and not options.gradebook:
        raise CourseError("--column names a column of a gradebook, so it needs --gradebook.")


def _is_students(out: Path, source: Path) -> bool:
    """Whether this is, or is inside, someone's entry, which writing there would hide or change."""
    if not out.resolve().is_relative_to(source.resolve()):
        return False
    entry = source / out.resolve().relative_to(source.resolve()).parts[0]
    return entry.resolve() != out.resolve() or (any(entry.glob("*")) and not (entry / STATE / CACHE).exists())


def _is_output(folder: Path) -> bool:
    return (folder / STATE / CACHE).exists() and (folder / "feedback").is_dir()


def _repositories(source: Path, options: Options) -> GitHubClassroom | None:
    roster = options.roster or source / ROSTER
    return GitHubClassroom(roster) if options.roster or roster.is_file() else None


def _named(names: Sequence[str], merger: Merger, option: str) -> list[str]:
    try:
        return list(map(Names(merger.people).student, names))
    except UnknownName as error:
        raise CourseError(f"{option}: {error.explain()}") from None


def _mark(merger: Merger, store: Store, assignment: Assignment, options: Options, cache: Path) -> int:
    """Returns how many results were reused."""
    only = _named(options.students, merger, "--student")
    conditions = Conditions(options.workers or len(cores()), confine=not options.unconfined)
    with Pool(assignment, conditions, cache) as pool, _progress_bar() as bar:
        task = bar.add_task("Trying the solutions", total=len(only or merger.people))
        pool.prove()
        bar.update(task, description="Grading")
        for marked in mark_all(merger.work(only, best_attempt=options.best_attempt), pool):
            store.put_marks(marked)
            bar.advance(task)
    return pool.reused


def _survey(store: Store, assignment: Assignment, *, scaled: bool) -> tuple[list[Pair], list[Note]]:
    """What only the whole class can show."""
    scope, likeness = Scope(assignment), Likeness(assignment)
    for marked in store.everyone():
        scope.add(marked)
        likeness.add(marked)
    notes = list(scope.check(scaled=scaled))
    return likeness.pairs(store.marked), notes


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _summary(published: Published, assignment: Assignment, reused: int) -> Iterator[str]:
    grades = published.grades
    undecided = [grade for grade in grades if grade.total is None]
    yield f"Graded {len(grades) - len(undecided)} of {len(grades)}, out of {assignment.points} points."
    if reused:
        yield f"Results reused: {reused}."
    for grade in undecided:
        cause = next((each.text for each in grade.remarks if each.code == "grader_cause"), "")
        yield f"No total for {grade.person.student}: {grade.blanks[0].with_todo} {cause}".strip()
    if overridden := [grade.person.student for grade in grades if grade.overridden]:
        yield f"Your overrides were applied for {some(overridden)}."
    looks: dict[str, dict[str, None]] = {}
    for grade in grades:
        for each in grade.notes:
            if each.wording.level == "look" and each not in grade.blanks:
                looks.setdefault(each.wording.topic, {})[grade.person.student] = None
    yield from (f"{topic}: {some(students)}." for topic, students in looks.items())


def _class_notes(notes: Sequence[Note]) -> Iterator[str]:
    """The first few of each kind. What to do is said once."""
    seen: Counter[str] = Counter()
    for each in notes:
        seen[each.code] += 1
        if seen[each.code] <= MOST_NAMED:
            yield each.with_todo if seen[each.code] == 1 else each.text
    if hidden := sum(max(0, count - MOST_NAMED) for count in seen.values()):
        yield f"Further notes like these, which are in the report: {hidden}."
