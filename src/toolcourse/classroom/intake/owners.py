"""Open a student's entry, and notice one that may hold several students' work, such as a section's folder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from toolcourse.classroom.intake.readings import Delivery, Reading, Version
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import ATTEMPTS, SUFFIX, Entry
from toolcourse.classroom.intake.search import read_upload
from toolcourse.classroom.intake.work import without_copy_mark
from toolcourse.classroom.notes import Note, note, some

WORD = re.compile(r"[^\W\d_]+|\d+")
# Words that people name their own folders and copies with. A long number could be a student's ID.
NOBODY = re.compile(
    rf"{ATTEMPTS}|(exercise|chapter|solution|answer|submission)s?|ex|homework|hw|work|my|copy|of|fixed|src"
    r"|[a-z]|\d\d?"
)


def take_in(entry: Entry, recogniser: Recogniser, source: str = "") -> Delivery:
    readings = [read_upload(upload, recogniser) for upload in entry.uploads]
    return Delivery(source, readings, _problem(entry, readings, recogniser))


def _problem(entry: Entry, readings: Sequence[Reading], recogniser: Recogniser) -> Note | None:
    """Why the entry cannot be taken for one student's work, if it cannot. What an LMS says is believed."""
    if entry.namesakes:
        return note("namesakes", others=some(entry.namesakes))
    ids = {each.casefold() for reading in readings for each in reading.declared_ids}
    if len(ids) > 1 and not entry.person.lms:
        return note("several_ids", ids=some(sorted(ids)))
    enough = entry.chance_at if entry.person.lms else 2
    versions = [each for reading in readings for each in reading.versions]
    for rivals in _rivals(entry, versions, recogniser):
        if enough and len(rivals) >= enough:
            return note("several_students", paths=some(rivals))
    return None


def _rivals(entry: Entry, versions: Sequence[Version], recogniser: Recogniser) -> Iterator[list[str]]:
    """Paths side by side that each answer the same exercise, under names that could be different people's."""
    own = set(WORD.findall(entry.person.student.casefold()))
    places: dict[tuple[str, ...], dict[tuple[str, ...], str]] = defaultdict(dict)
    # Old hand-ins have all sorts of names, so they are rivals only to something current that has one too.
    for version in sorted(versions, key=lambda each: each.old):
        path = version.parts
        for depth in [0] if entry.person.lms else range(1, len(path)):
            name = recogniser.without_exercise(SUFFIX.sub("", without_copy_mark(path[depth])))
            label = tuple(
                w for w in WORD.findall(name.casefold()) if w not in own and not NOBODY.fullmatch(w)
            )
            place = (version.exercise, *path[:depth])
            if label and path[depth] not in recogniser.chapters and (not version.old or place in places):
                places[place][label] = "/".join(path[: depth + 1])
    return (sorted(paths.values()) for paths in places.values())
