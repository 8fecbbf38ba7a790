"""An answer's process where it cannot be forked: started early, with the judge on its standard streams."""

import gc

gc.disable()  # the imports below make much that lives for good, and little garbage

from toolcourse.grading.answer.process import live  # noqa: E402
from toolcourse.grading.process.channel import take_standard_streams  # noqa: E402
from toolcourse.grading.warmup import warm_up  # noqa: E402

if __name__ == "__main__":
    channel = take_standard_streams()
    warm_up()
    live(channel)
