"""Carry the answers that a browser keeps out as a hand-in zip, and back in. Both sides exchange JSON."""

import base64
import json
from importlib.util import decode_source
from typing import Any

from toolcourse.bundles import submission
from toolcourse.bundles.unpacking import answers_in
from toolcourse.course import catalog
from toolcourse.course.untouched import is_stub
from toolcourse.errors import CourseError
from toolcourse.files import fingerprint
from toolcourse.grading.process import limits


def pack(student: str, answers: str) -> str:
    """A submission of these answers, given by id; or why there is none.

    It has no stubs, and its folder is named after its content, so unzipping it anywhere replaces no work.
    """
    written = {name: source.encode(errors="replace") for name, source in json.loads(answers).items()}
    sources = {each: written[each.id] for each in catalog.exercises() if each.id in written}
    sources = {exercise: source for exercise, source in sources.items() if not is_stub(exercise, source)}
    try:
        folder = f"from-the-site-{fingerprint(submission.pack(student, sources))[:8]}"
    except CourseError as error:
        return json.dumps({"refusal": str(error)})
    if not sources:
        return json.dumps({"refusal": "You have not begun any exercise in this browser."})
    content = base64.b64encode(submission.pack(student, sources, folder)).decode()
    return json.dumps({"file": submission.zip_name(student), "base64": content, "begun": len(sources)})


def unpack(name: str, upload: Any, otherwise: str) -> str:
    """The `answers` in a JavaScript buffer, or a `refusal`. `otherwise` is the exercise that is open."""
    exercises = catalog.exercises()
    open_now = next((each for each in exercises if each.id == otherwise), None)
    try:
        found = answers_in(name, upload.to_bytes(), exercises, limits.SOURCE_BYTES, open_now)
        answers = [
            {"id": exercise.id, "stub": exercise.stub_source, "source": decode_source(source)}
            for exercise, source in found.items()
        ]
    except CourseError as error:
        return json.dumps({"refusal": str(error)})
    return json.dumps({"answers": answers})
