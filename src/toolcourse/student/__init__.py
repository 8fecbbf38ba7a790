"""A student's work folder. In a notebook: `from toolcourse.student import check, hint`."""

from toolcourse.student.notebook import check, hint

__all__ = ["check", "hint"]
