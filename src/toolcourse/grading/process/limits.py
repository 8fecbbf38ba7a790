"""What one exercise may use, and how going over is explained."""

CPU_SECONDS = 5  # processor time, so that a busy machine does not turn a right answer into a timeout
STALL_SECONDS = 5  # in one stretch without using the processor
WALL_SECONDS = 60  # the backstop for code that alternates between waiting and working
MEMORY_MB = 400  # on top of the loaded libraries
OUTPUT_BYTES = 1_000_000
SOURCE_BYTES = 200_000
FILE_BYTES = 20_000_000  # for any one file that the code writes

TOO_SLOW = f"Stopped after {CPU_SECONDS} seconds of computing. Is there a loop that never ends?"
STALLED = "Stopped after a long wait. Is the code sleeping, or waiting for something that never comes?"
TOO_BIG = f"Stopped for using more than {MEMORY_MB} MB of memory. Is something growing without end?"
TOO_LOUD = f"Stopped for printing more than {OUTPUT_BYTES // 1_000_000} MB. Is a print inside a loop?"
TOO_LONG = f"The file is larger than {SOURCE_BYTES // 1000} KB, which no answer needs. Is it the right file?"
