"""Notice that what is being graded is not what the class was set."""

from collections.abc import Iterator

from toolcourse.classroom.marks import Marked
from toolcourse.classroom.notes import Note, note, some
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError

LARGE_CLASS = 10  # too many for all to have skipped a chapter, stubs and all


class Scope:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._seen: set[Exercise] = set()
        self._students = self._packed = 0

    def add(self, marked: Marked) -> None:
        self._seen |= {each for each in self._assignment.known if each.id in marked.handed_in}
        self._students += 1
        self._packed += bool(marked.declared_id)

    def check(self, *, scaled: bool) -> Iterator[Note]:
        """Points are right whatever was set, so they get a warning. A grade `scaled` to the maximum, as in a
        gradebook, would be wrong, so on good evidence it is refused. A stub counts as handed in.
        """
        graded, known = self._assignment.exercises, self._assignment.known
        absent = [each for each in graded if each not in self._seen]
        if not absent or not self._seen:
            return
        chapter = {each.chapter for each in absent} - {each.chapter for each in graded if each in self._seen}
        unchosen = graded == known and not self._assignment.folder
        # `course submit` packs all that was set, though one student may have deleted a file.
        not_set = self._packed > (0 if chapter else 1)
        evident = not_set or absent == graded or (chapter and unchosen and self._students >= LARGE_CLASS)
        exercises, handed_in = some(each.id for each in absent), self._handed_in()
        if scaled and evident:
            raise CourseError(
                f"Nobody handed in a file for {exercises}, so no grades were written. Say what you set, with "
                f"--only or --assignment. The class handed in: --only {handed_in}"
            )
        yield note("nobody_handed_in", exercises=exercises, handed_in=handed_in)

    def _handed_in(self) -> str:
        known = self._assignment.known
        partly = {each.chapter for each in known if each not in self._seen}
        names = (e.id if e.chapter in partly else str(e.chapter) for e in known if e in self._seen)
        return ",".join(dict.fromkeys(names))
