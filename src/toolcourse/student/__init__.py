"""A student's work folder. In a notebook: `from toolcourse.student import check`."""

from toolcourse.student.notebook import check

__all__ = ["check"]
