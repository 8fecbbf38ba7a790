"""One module for each learning management system, behind the interface in `interface`."""

from toolcourse.classroom.lms.blackboard import Blackboard
from toolcourse.classroom.lms.brightspace import Brightspace
from toolcourse.classroom.lms.canvas import Canvas
from toolcourse.classroom.lms.interface import Lms
from toolcourse.classroom.lms.moodle import Moodle

# Canvas's file names are the plainest, so files are claimed in this order. Moodle's export is the plainest,
# so exports are tried in reverse.
SYSTEMS: tuple[Lms, ...] = (Moodle(), Blackboard(), Brightspace(), Canvas())
