"""Line two students' answers up, and keep the parts that are their own."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from toolcourse.classroom.similarity import Pair, given_sources
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise

CONTEXT = 2  # lines
MOST_ROWS = 80
MOST_EXERCISES = 3
LONGEST = 300


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    own: bool  # neither the stub nor the solution has it


Row = tuple[Line | None, Line | None]
GAP: Row = (None, None)


def of(pair: Pair, assignment: Assignment) -> dict[str, list[Row]]:
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    return {
        name: _excerpt(list(_aligned(*(_lines(source, exercises[name]) for source in sources))))
        for name, sources in itertools.islice(pair.sources.items(), MOST_EXERCISES)
    }


def _lines(source: str, exercise: Exercise) -> list[Line]:
    given = {line.strip() for text in given_sources(exercise) for line in text.splitlines()}
    numbered = enumerate(source.splitlines(), start=1)
    return [
        Line(number, text[:LONGEST], text.strip() not in given) for number, text in numbered if text.strip()
    ]


def _aligned(left: list[Line], right: list[Line]) -> Iterator[Row]:
    for block in Levenshtein.opcodes([each.text for each in left], [each.text for each in right]):
        yield from itertools.zip_longest(
            left[block.src_start : block.src_end], right[block.dest_start : block.dest_end]
        )


def _excerpt(rows: list[Row]) -> list[Row]:
    own = [n for n, row in enumerate(rows) if any(line and line.own for line in row)]
    near = {n + step for n in own for step in range(-CONTEXT, CONTEXT + 1)}
    excerpt: list[Row] = []
    for shown, group in itertools.groupby(enumerate(rows), key=lambda pair: pair[0] in near):
        excerpt += [row for _, row in group] if shown else [GAP]
    return excerpt[:MOST_ROWS]
