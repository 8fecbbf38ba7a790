"""Pack the answers that a browser keeps as the zip that `course submit` makes. Both sides exchange JSON."""

import base64
import json

from toolcourse.bundles import submission
from toolcourse.course import catalog
from toolcourse.course.untouched import is_stub
from toolcourse.errors import CourseError


def pack(student: str, answers: str) -> str:
    """A submission of these answers, by id, and the stub of every other exercise; or why there is none."""
    written = json.loads(answers)
    sources = {
        each: written.get(each.id, each.stub_source).encode(errors="replace") for each in catalog.exercises()
    }
    try:
        packed = submission.pack(student, sources)
    except CourseError as error:
        return json.dumps({"refusal": str(error)})
    begun = sum(not is_stub(exercise, source) for exercise, source in sources.items())
    content = base64.b64encode(packed).decode()
    return json.dumps({"file": submission.zip_name(student), "base64": content, "begun": begun})
