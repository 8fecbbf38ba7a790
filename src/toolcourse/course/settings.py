"""An exercise's NN_name.toml, as a type. A bad file is refused here, and nowhere later.

    lesson = "01_what_a_tool_is"              optional: the notebook of its chapter that it practises
    local_only = "It starts a server."        optional: why it cannot run in a browser
    try_with = "tools = make_tools({})"       optional: Python that builds the tools for `course try`
    steps = ["is a tool", "adds the fares"]   a short name for each numbered step, which is worth a point

    [hints]                                   optional, and last: by step number, in the order to show them
    1 = ["A nudge.", "Nearly the answer."]

In place of the table, `hints` may be a plain list, which is shown whichever step fails.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from toolcourse.errors import CourseError

ANY_STEP = 0  # stands for a step's number where hints are a plain list


@dataclass(frozen=True)
class Settings:
    steps: tuple[str, ...]
    hints: Mapping[int, tuple[str, ...]]  # by step number, or all under ANY_STEP. No entry is empty
    lesson: str | None
    local_only: str | None
    try_with: str | None = None

    @classmethod
    def parse(cls, table: Mapping[str, Any], file: Path) -> Self:
        """The settings in a TOML table. An error names the `file` that it came from."""
        for key in table:
            if key not in KEYS:
                raise CourseError(f"{file}: '{key}' is not a setting. They are {', '.join(KEYS)}.")
        steps = _steps(table.get("steps"), file)
        return cls(
            steps=steps,
            hints=_hints(table.get("hints", []), len(steps), file),
            lesson=_optional_text(table, "lesson", file),
            local_only=_optional_text(table, "local_only", file),
            try_with=_optional_code(table, "try_with", file),
        )

    def hint_title(self, step: int, number: int) -> str:
        """The heading of one of a step's hints, which are numbered from 1."""
        count = len(self.hints[step])
        if step == ANY_STEP:
            return f"Hint {number} of {count}"
        return f"Hint {number} of {count} for step {step}: {self.steps[step - 1]}"


KEYS = [field.name for field in fields(Settings)]


def _steps(names: Any, file: Path) -> tuple[str, ...]:
    if not _is_list_of_text(names) or not names:
        raise CourseError(f"{file}: 'steps' must be a list of the steps' names, such as [\"greets\"].")
    return tuple(names)


def _hints(hints: Any, step_count: int, file: Path) -> dict[int, tuple[str, ...]]:
    if _is_list_of_text(hints):
        by_step = {ANY_STEP: hints}
    elif isinstance(hints, dict):
        by_step = _hints_by_step(hints, step_count, file)
    else:
        raise CourseError(
            f"{file}: 'hints' must be a list of texts, or a table of such lists by step number."
        )
    return {step: tuple(text.strip() for text in texts) for step, texts in sorted(by_step.items()) if texts}


def _hints_by_step(table: dict[str, Any], step_count: int, file: Path) -> dict[int, list[str]]:
    numbers = [str(number) for number in range(1, step_count + 1)]
    for key, texts in table.items():
        if key in KEYS:
            raise CourseError(f"{file}: '{key}' must come before [hints], or TOML reads it as a hint.")
        if key not in numbers:
            raise CourseError(f"{file}: [hints] has '{key}', but the steps are numbered 1 to {step_count}.")
        if not _is_list_of_text(texts):
            raise CourseError(f'{file}: the hints for step {key} must be a list, such as ["A nudge."].')
    return {int(key): texts for key, texts in table.items()}


def _optional_text(table: Mapping[str, Any], key: str, file: Path) -> str | None:
    value = table.get(key)
    if not isinstance(value, str | None):
        raise CourseError(f"{file}: '{key}' must be text in quotes.")
    return value


def _optional_code(table: Mapping[str, Any], key: str, file: Path) -> str | None:
    code = _optional_text(table, key, file)
    try:
        compile(code or "", key, "exec")
    except (SyntaxError, ValueError) as error:
        raise CourseError(f"{file}: '{key}' must be Python: {error}") from None
    return code


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
