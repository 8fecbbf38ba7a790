"""What search needs beyond the pages' text: learners' words for them, and the error index's messages."""

import json
from pathlib import Path

from markdown.extensions.toc import slugify

from toolcourse.course import catalog, mistakes
from toolcourse.course.catalog import read_toml
from toolcourse.site.addresses import page_of, served_at

KEYWORDS = Path(__file__).with_name("keywords.toml")
ERROR_INDEX = "reference/errors/"


def extras() -> bytes:
    """The JSON that assets/js/finder.js reads. Both of its tables are keyed by address."""
    keywords = {address: words.split(",") for address, words in read_toml(KEYWORDS).items()}
    for exercise in catalog.exercises():
        keywords.setdefault(served_at(page_of(exercise)), []).extend([exercise.id, f"{exercise.id} exercise"])
    entries = {
        f"{ERROR_INDEX}#{slugify(mistake.title, '-')}": {
            "message": mistake.gives if mistake.loud else None,
            "code": mistake.program(fixed=False),
        }
        for listed in mistakes.topics().values()
        for mistake in listed
    }
    return json.dumps({"keywords": keywords, "entries": entries}, ensure_ascii=False).encode()
