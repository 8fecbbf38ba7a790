"""Notice an entry that may hold several students' work, such as a section's folder."""

import re
from collections import defaultdict
from collections.abc import Iterable

from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import ATTEMPTS, SUFFIX, Entry
from toolcourse.course.catalog import Exercise

WORD = re.compile(r"[^\W\d_]+|\d+")
# Words that people name their own folders and copies with. A long number could be a student's ID.
NOBODY = re.compile(
    rf"{ATTEMPTS}|(exercise|chapter|solution|answer|submission)s?|ex|homework|hw|work|my|copy|of|fixed"
    r"|[a-z]|\d\d?"
)


def rivals(entry: Entry, answers: Iterable[tuple[Exercise, tuple[str, ...]]], known: Recogniser) -> list[str]:
    """Paths side by side that each hold answers, under names that could be different people's."""
    if entry.lms in ("Moodle", "Gradescope"):  # Canvas's names are plain enough to be met by chance
        return []
    own = set(WORD.findall(entry.student.casefold()))
    places: dict[object, dict[tuple[str, ...], str]] = defaultdict(dict)
    for exercise, path in answers:
        for depth in [0] if entry.lms else range(1, len(path)):
            if (name := path[depth]) in known.chapters:
                continue
            words = WORD.findall(known.without_exercise(SUFFIX.sub("", name)).casefold())
            if label := tuple(word for word in words if word not in own and not NOBODY.fullmatch(word)):
                # One student's `tickets.py` and `schema.py` differ in name because they differ in exercise.
                free = depth == len(path) - 1 and not known.by_name(name)
                places[path[:depth], exercise if free else None][label] = "/".join(path[: depth + 1])
    return next((sorted(names.values()) for names in places.values() if len(names) > 1), [])
