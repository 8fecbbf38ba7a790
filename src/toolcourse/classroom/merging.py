"""Add a download to what a graded folder already holds. Nobody is lost for being absent from it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from toolcourse.classroom.intake.owners import take_in
from toolcourse.classroom.intake.readings import Delivery
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Entry
from toolcourse.classroom.intake.work import Work, work_in
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.people import UNKNOWN_LMS, Person
from toolcourse.classroom.store import Store
from toolcourse.files import fingerprint


class Merger:
    def __init__(self, store: Store, entries: Sequence[Entry], source: str, recogniser: Recogniser) -> None:
        self.notes: list[Note] = []
        self._store, self._source, self._recogniser = store, source, recogniser
        self._stored = {person.student: person for person in store.people()}
        by_key = {person.key: person for person in self._stored.values()}
        self._entries: dict[str, Entry] = {}
        for entry in entries:
            known = by_key.get(entry.person.key) or self._stored.get(entry.person.student)
            person = _same_person(known, entry.person) if known else entry.person
            self._entries[person.student] = replace(entry, person=person)

    @property
    def people(self) -> list[Person]:
        return list((self._stored | {name: each.person for name, each in self._entries.items()}).values())

    def forget(self, student: str) -> None:
        self._store.forget(student)
        self._stored.pop(student, None)
        self._entries.pop(student, None)

    def work(self, only: Sequence[str], *, best_attempt: bool) -> Iterator[tuple[Person, Work]]:
        """The work to mark: everyone's, so that one set of checks judges the class, or these students'."""
        for student, entry in self._entries.items():
            if student in only or not only:
                delivery = replace(take_in(entry, self._recogniser, self._source), best_attempt=best_attempt)
                deliveries = _merged(self._store.deliveries(student), delivery)
                self._store.put_work(entry.person, deliveries)
                yield entry.person, work_in(deliveries)
        if not only:
            self._drop_what_was_put_right()
        absent = [student for student in self._stored if student not in self._entries]
        for student in absent:
            if (student in only or not only) and (deliveries := self._store.deliveries(student)):
                yield self._stored[student], work_in(deliveries)
        if absent and not only:
            self.notes.append(note("kept", students=some(absent)))

    def _drop_what_was_put_right(self) -> None:
        """An entry that was renamed, or sorted out into students, is not also an absent student."""
        new = {_content(self._store.deliveries(s)[-1]): s for s in self._entries if s not in self._stored}
        # A download of latecomers may be saved under the first one's name, but has none of its students.
        edited = any(student in self._entries for student in self._stored)
        for student in [each for each in self._stored if each not in self._entries]:
            deliveries = self._store.deliveries(student)
            if [each.source for each in deliveries] != [self._source]:
                continue
            renamed = (
                new.get(_content(deliveries[0])) if edited and not self._stored[student].lms_id else None
            )
            if deliveries[0].problem:
                self.forget(student)
            elif renamed and _content(deliveries[0]):
                self.forget(student)
                self.notes.append(note("renamed", old=student, new=renamed))


def _same_person(known: Person, new: Person) -> Person:
    """The name stays, since overrides go by it. What an LMS said stays until an LMS says otherwise."""
    return replace(new, student=known.student) if new.lms or known.lms == UNKNOWN_LMS else known


def _merged(earlier: list[Delivery], new: Delivery) -> list[Delivery]:
    """In the order first seen, so that grading an old download again undoes no later one."""
    for index, each in enumerate(earlier):
        if _is_same(each, new):
            return [*earlier[:index], new, *earlier[index + 1 :]]
    # The same download, edited, replaces what it held before: a file may have been taken out of it.
    return [
        *(each for each in earlier if not (each.source == new.source and each.numbers & new.numbers)),
        new,
    ]


def _is_same(first: Delivery, second: Delivery) -> bool:
    if first.numbers != second.numbers or _content(first) != _content(second):
        return False
    return bool(_content(first)) or first.readings == second.readings


def _content(delivery: Delivery) -> tuple[str, ...]:
    """Its answers, wherever they lie and whatever they are called."""
    sources = (version.source for reading in delivery.readings for version in reading.versions)
    return tuple(sorted(fingerprint(source.encode()) for source in sources))
