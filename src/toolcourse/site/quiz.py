"""A quiz question: a Markdown cell tagged `quiz`, which folds each option in a <details>.

The cell's metadata holds `quiz_id`, under which a browser keeps the reader's choices however the wording
changes, and `quiz_right`, the number of the right option. A choice is kept as the number that its option had
when the question was first published. Once options are reordered, `quiz_order` lists those first numbers.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from toolcourse.course.catalog import Lesson
from toolcourse.errors import CourseError

OPTION = re.compile(r"<details>\s*<summary>(.*?)</summary>\s*(.*?)\s*</details>", re.DOTALL)
ID = re.compile(r"[\w-]+")


@dataclass(frozen=True)
class Question:
    id: str
    asked: str
    options: list[tuple[str, str]]  # each one's label and explanation
    right: int  # from 1
    order: list[int]  # each option's first number, from 1

    @classmethod
    def parse(cls, source: str, metadata: Mapping[str, Any], lesson: Lesson) -> Self:
        asked, options = source.partition("<details>")[0].strip(), OPTION.findall(source)
        key, right = metadata.get("quiz_id"), metadata.get("quiz_right")
        if len(options) != source.count("<details"):
            raise CourseError(f"{lesson.path}: each option of {asked} must be a <details> with a <summary>.")
        if not isinstance(key, str) or not ID.fullmatch(key):
            raise CourseError(
                f'{lesson.path}: {asked} needs a "quiz_id" of one word in its cell\'s metadata.'
            )
        if not isinstance(right, int) or not 1 <= right <= len(options):
            raise CourseError(f'{lesson.path}: {asked} needs "quiz_right", the number of its right option.')
        numbers = list(range(1, len(options) + 1))
        order = metadata.get("quiz_order", numbers)
        if not isinstance(order, list) or sorted(map(repr, order)) != sorted(map(repr, numbers)):
            raise CourseError(f'{lesson.path}: {asked} needs each of {numbers} once in its "quiz_order".')
        return cls(key, asked, options, right, order)

    def stored_as(self, number: int) -> int:
        """What a browser keeps when the option that now has this number is chosen."""
        return self.order[number - 1] - 1

    def as_markdown(self) -> str:
        """The folded options, marked as right or wrong. They work with no script, too."""
        rows = [
            f'<details class="{"right" if number == self.right else "wrong"}" '
            f'data-choice="{self.stored_as(number)}" markdown>\n'
            f"<summary><span>{label}</span></summary>\n\n{why}\n\n</details>"
            for number, (label, why) in enumerate(self.options, start=1)
        ]
        opening = f'<div class="question" data-question="{self.id}" data-search-exclude markdown>'
        return "\n\n".join([opening, self.asked, *rows, "</div>"])
