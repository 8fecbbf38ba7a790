"""Sort a run's notes into topics, by how much they need the instructor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolcourse.classroom.grades import Grade
from toolcourse.classroom.notes import Level, Note


@dataclass
class Topic:
    title: str
    todo: str
    code: str  # that of its first note
    texts: dict[str, list[str]] = field(default_factory=dict)  # by student
    general: list[str] = field(default_factory=list)  # about the class

    def __len__(self) -> int:
        return len(self.texts) + len(self.general)


def topics(grades: Sequence[Grade], notes: Sequence[Note]) -> dict[Level, list[Topic]]:
    found: dict[Level, dict[tuple[str, str], Topic]] = {"decide": {}, "look": {}, "info": {}}
    for level, student, each in _placed(grades, notes):
        wording = each.wording
        topic = found[level].setdefault(
            (wording.topic, wording.todo), Topic(wording.topic, wording.todo, each.code)
        )
        (topic.texts.setdefault(student, []) if student else topic.general).append(each.text)
    return {level: list(by_title.values()) for level, by_title in found.items()}


def _placed(grades: Sequence[Grade], notes: Sequence[Note]) -> Iterator[tuple[Level, str, Note]]:
    """Whatever keeps a student from having a total needs a decision."""
    for each in notes:
        yield each.wording.level, "", each
    for grade in grades:
        for each in grade.notes:
            yield "decide" if each in grade.blanks else each.wording.level, grade.person.student, each
