"""What can go wrong that is no fault of the answer's, and so is never a score."""

from toolcourse.errors import CourseError


class GraderFault(CourseError):
    """The grader's own trouble, such as a process of its being killed. Another try may well succeed."""

    def __init__(self, cause: str, detail: str = "") -> None:
        """`cause` is in the grader's own words. `detail` may quote a check, and so a private one."""
        super().__init__(f"{cause} {detail}".strip())
        self.cause = cause


class Overworked(Exception):
    """The judge ran out of time on what an answer gave it. Unlike the others here, this is a score."""


class CannotConfine(CourseError):
    """Confinement was tried, and would fail a right answer or would not hold a wrong one."""
