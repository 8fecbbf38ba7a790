"""The one error that the course shows to a person as a message, with no traceback."""


class CourseError(Exception):
    """Something the user can put right. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [str(self)]
