"""What one exercise may use, and how going over is explained."""

from dataclasses import dataclass

CPU_SECONDS = 5  # processor time, so that a busy machine does not turn a right answer into a timeout
STALL_SECONDS = 5  # in one stretch without using the processor
WALL_SECONDS = 60  # the backstop for code that alternates between waiting and working
MEMORY_MB = 400  # on top of the loaded libraries
OUTPUT_BYTES = 1_000_000
SOURCE_BYTES = 200_000
FILE_BYTES = 20_000_000  # for any one file that the code writes
REPLY_BYTES = 8_000_000  # all that the code returns to the checks
REPLY_DEPTH = 100  # of lists within lists, and the like

TOO_SLOW = f"Stopped after {CPU_SECONDS} seconds of computing. Is there a loop that never ends?"
STALLED = "Stopped after a long wait. Is the code sleeping, or waiting for something that never comes?"
TOO_BIG = f"Stopped for using more than {MEMORY_MB} MB of memory. Is something growing without end?"
TOO_LOUD = f"Stopped for printing more than {OUTPUT_BYTES // 1_000_000} MB. Is a print inside a loop?"
TOO_LONG = f"The file is larger than {SOURCE_BYTES // 1000} KB, which no answer needs. Is it the right file?"
TOO_MUCH = (
    f"Stopped for returning more than {REPLY_BYTES // 1_000_000} MB, "
    f"or data nested more than {REPLY_DEPTH} deep. Is something growing without end?"
)


@dataclass(frozen=True)
class Allowance:
    """The time limits of one run. Tests of the limits shorten them."""

    cpu_seconds: float = CPU_SECONDS
    stall_seconds: float = STALL_SECONDS
    judging_seconds: float = CPU_SECONDS  # of the judge's own computing, on what the answer gave it
