"""Find pairs of students whose answers share what few others have, for a person to judge.

An answer's traits are its runs of tokens with every name made alike, and its words. What the stub or the
solution has is no trait. Only students who share a rare trait are ever compared, so the cost grows with the
class and not with its square.
"""

import builtins
import contextlib
import io
import itertools
import keyword
import re
import tokenize
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from zlib import crc32

from rapidfuzz.distance import Indel

from toolcourse.classroom.marks import Marked
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise

RUN = 6  # tokens
RARE = range(5, 13)  # the most students who can share a rare trait: a quarter of the class, within these
ENOUGH_RUNS, ENOUGH_WORDS = 20, 4
ENOUGH_SHARE = 0.6  # of the traits of the one who has fewer, for runs, and of the one who has more, for words
ENOUGH_LIKENESS = 0.7  # of two whole answers
MOST_PARTNERS = 5
FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}
SKIPPED = {tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.ENDMARKER}
WORD = re.compile(r"[^\W\d]\w+")

Students = tuple[str, str]


@dataclass(frozen=True)
class Pair:
    students: Students
    sources: dict[str, tuple[str, str]]  # by exercise id

    @property
    def exercises(self) -> list[str]:
        return list(self.sources)


class Likeness:
    def __init__(self, assignment: Assignment) -> None:
        self._exercises = {exercise.id: exercise for exercise in assignment.exercises}
        # By exercise and then by student. Hashes in arrays keep a large class small.
        self._runs: dict[str, dict[str, array[int]]] = defaultdict(dict)
        self._words: dict[str, dict[str, array[int]]] = defaultdict(dict)
        self._teams: dict[str, str] = {}

    def add(self, marked: Marked) -> None:
        student = marked.person.student
        self._teams[student] = marked.person.team
        for mark in marked.marks:
            if mark.state == "graded" and mark.source and (exercise := self._exercises.get(mark.result.id)):
                given_runs, given_words = _given(exercise)
                self._runs[exercise.id][student] = array("I", _runs(mark.source) - given_runs)
                self._words[exercise.id][student] = array("I", _words(mark.source) - given_words)

    def pairs(self, marks_of: Callable[[str], Marked]) -> list[Pair]:
        """The strongest evidence first."""
        evidence: dict[Students, Counter[str]] = defaultdict(Counter)
        for students, exercise, shared in itertools.chain(self._alike_in_code(), self._alike_in_words()):
            if not self._teams[students[0]] or self._teams[students[0]] != self._teams[students[1]]:
                evidence[students][exercise] += shared
        found, partners = [], Counter[str]()
        for students in sorted(evidence, key=lambda each: (-evidence[each].total(), each)):
            if min(partners[each] for each in students) < MOST_PARTNERS:
                exercises = [exercise for exercise, _ in evidence[students].most_common()]
                if sources := _alike_as_wholes(exercises, *map(marks_of, students)):
                    found.append(Pair(students, sources))
                    partners.update(students)
        return found

    def _alike_in_code(self) -> Iterator[tuple[Students, str, int]]:
        """The same structure, whatever the names."""
        for exercise, runs in self._runs.items():
            shared, rare = self._shared(runs)
            for students, count in shared.items():
                if count >= max(ENOUGH_RUNS, ENOUGH_SHARE * min(rare[each] for each in students)):
                    yield students, exercise, count

    def _alike_in_words(self) -> Iterator[tuple[Students, str, int]]:
        """The same odd names, comments and slips, even around the solution's own structure."""
        by_pair: dict[Students, Counter[str]] = defaultdict(Counter)
        rare: Counter[str] = Counter()
        for exercise, words in self._words.items():
            shared, held = self._shared(words)
            rare += held
            for students, count in shared.items():
                by_pair[students][exercise] = count
        for students, counts in by_pair.items():
            if counts.total() >= max(ENOUGH_WORDS, ENOUGH_SHARE * max(rare[each] for each in students)):
                yield from ((students, exercise, count) for exercise, count in counts.items())

    def _shared(self, traits: dict[str, "array[int]"]) -> tuple[Counter[Students], Counter[str]]:
        """How many rare traits each pair has in common, and how many each student has."""
        most = min(max(len(self._teams) // 4, RARE[0]), RARE[-1])
        holders = defaultdict(list)
        for student, hashes in traits.items():
            for trait in hashes:
                holders[trait].append(student)
        rare = [students for students in holders.values() if len(students) <= most]
        shared = Counter(pair for students in rare for pair in itertools.combinations(students, 2))
        return shared, Counter(itertools.chain.from_iterable(rare))


def tokens(source: str) -> list[str]:
    """Without comments, and with the names and texts that a student can freely change made alike."""
    found: list[str] = []
    # An answer with a syntax error is compared as far as it can be read.
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source, newline=None).readline):
            if token.type == tokenize.NAME and token.string not in FIXED_NAMES and found[-1:] != ["."]:
                found.append("name")
            elif token.type in (tokenize.NAME, tokenize.OP, tokenize.NUMBER):
                found.append(token.string)
            elif token.type not in SKIPPED:
                found.append(tokenize.tok_name[token.type])
    return found


def given_sources(exercise: Exercise) -> list[str]:
    """What any student may have seen."""
    solved = (exercise.root / exercise.solution).is_file()
    return [exercise.stub_source, exercise.answer_source] if solved else [exercise.stub_source]


def _alike_as_wholes(exercises: list[str], first: Marked, second: Marked) -> dict[str, tuple[str, str]]:
    ours, theirs = ({mark.result.id: mark.source for mark in each.marks} for each in (first, second))
    sources = {each: (ours[each], theirs[each]) for each in exercises}
    return {each: both for each, both in sources.items() if _likeness(*both) >= ENOUGH_LIKENESS}


def _likeness(first: str, second: str) -> float:
    """From 0 to 1. The statements are sorted, since moving functions about is an easy disguise."""
    ours, theirs = (sorted(" ".join(tokens(each)).split("NEWLINE")) for each in (first, second))
    return Indel.normalized_similarity(" ".join(ours).split(), " ".join(theirs).split())


@cache
def _given(exercise: Exercise) -> tuple[set[int], set[int]]:
    sources = given_sources(exercise)
    return set().union(*map(_runs, sources)), set().union(*map(_words, sources))


def _runs(source: str) -> set[int]:
    found = tokens(source)
    return _hashes(" ".join(found[start : start + RUN]) for start in range(len(found) - RUN + 1))


def _words(source: str) -> set[int]:
    return _hashes(set(WORD.findall(source.casefold())))


def _hashes(texts: Iterable[str]) -> set[int]:
    return {crc32(text.encode()) for text in texts}
