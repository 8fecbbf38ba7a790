"""One module for each learning management system, behind the interface in `interface`."""

from toolcourse.classroom.lms.blackboard import Blackboard
from toolcourse.classroom.lms.brightspace import Brightspace
from toolcourse.classroom.lms.canvas import Canvas
from toolcourse.classroom.lms.interface import Lms
from toolcourse.classroom.lms.moodle import Moodle

# Canvas's file names are the plainest, so the others claim theirs first.
SYSTEMS: tuple[Lms, ...] = (Blackboard(), Brightspace(), Moodle(), Canvas())
