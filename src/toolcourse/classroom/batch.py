"""`course grade`: from a folder or a download to grades, feedback and a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from toolcourse.classroom.gradebook import Gradebook
from toolcourse.classroom.graded_folder import Outputs, Row
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import open_class
from toolcourse.classroom.intake.work import some
from toolcourse.classroom.marking import mark_all
from toolcourse.classroom.pool import Conditions, Pool, cores
from toolcourse.classroom.report import Report
from toolcourse.classroom.scope import Scope
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.files import STATE, replace_with_backup, write_atomically
from toolcourse.grading.process import confinement

CACHE = "cache.sqlite"


@dataclass(frozen=True)
class Options:
    workers: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    best_attempt: bool = False
    unconfined: bool = False


def grade_class(source: Path, out: Path, assignment: Assignment, options: Options) -> Iterator[str]:
    """Yields what to tell the instructor."""
    _check(source, out, options)
    book = Gradebook(options.gradebook, options.column, assignment.title) if options.gradebook else None
    conditions = Conditions(options.workers or len(cores()), confine=not options.unconfined)
    earlier = [path for path in source.glob("*/") if _is_output(path) and path.resolve() != out.resolve()]
    own = frozenset(path.resolve() for path in (*earlier, out, assignment.folder, options.gradebook) if path)
    recogniser, report, scope = Recogniser(assignment.known), Report(assignment), Scope(assignment)
    with open_class(source, recogniser, own) as roster:
        (out / STATE).mkdir(parents=True, exist_ok=True)
        with (
            Pool(assignment, conditions, out / STATE / CACHE) as pool,
            Outputs(out, assignment) as outputs,
            _progress_bar() as bar,
        ):
            task = bar.add_task("Trying the solutions", total=len(roster.entries))
            warnings = [*roster.warnings, *pool.prove()]
            bar.update(task, description="Grading")
            for marked in mark_all(roster.entries, recogniser, pool, best_attempt=options.best_attempt):
                outputs.add(marked)
                report.add(marked)
                scope.add(marked)
                bar.advance(task)
            warnings += [*scope.check(scaled=bool(book)), *_shared_ids(outputs.rows)]
            warnings += [f"{path.name} was left out: it holds an earlier run's grades." for path in earlier]
            if book:
                warnings += book.fill(outputs.rows, assignment.points)
                replace_with_backup(out, out / "gradebook.csv", book.to_bytes())
            elif (out / "gradebook.csv").exists():
                warnings.append("gradebook.csv is from an earlier run. Pass --gradebook to fill it again.")
            warnings += outputs.place_feedback()
            outputs.finish(warnings)
    write_atomically(out / "report.html", report.render(outputs.rows, warnings))
    yield from _summary(outputs.rows, pool)
    yield from warnings
    yield f"Open {out / 'report.html'}. Grades: {out / ('gradebook.csv' if book else 'grades.csv')}."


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


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _shared_ids(rows: Sequence[Row]) -> Iterator[str]:
    students = defaultdict(list)
    for row in rows:
        students[row.declared_id.casefold()].append(row.entry.student)
    for declared, names in students.items():
        if declared and len(names) > 1:
            yield f"{some(names)} were all submitted under the ID {declared}."


def _summary(rows: Sequence[Row], pool: Pool) -> Iterator[str]:
    undecided = [row for row in rows if row.total is None]
    reused = f" Results reused: {pool.reused}." if pool.reused else ""
    graded = len(rows) - len(undecided)
    yield f"Graded {graded} of {len(rows)}, out of {pool.assignment.points} points.{reused}"
    for row in undecided:
        yield f"No total for {row.entry.student}: {'. '.join(row.notes)}"
    if any("several versions" in note for row in undecided for note in row.notes):
        yield "Remove the versions that should not count and grade again, or pass --best-attempt."
    if doubtful := [row.entry.student for row in rows if row.attention and row.total is not None]:
        yield f"Graded, but some of their work did not run or was not read: {some(doubtful)}."
    if noted := sum(bool(row.notes) for row in rows if row.total is not None):
        yield f"Graded with notes to read: {noted}."
