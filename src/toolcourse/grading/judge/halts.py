"""Why the judge may stop a check short."""

from toolcourse.grading.explain import Diagnosed
from toolcourse.grading.process import limits
from toolcourse.grading.results import Failure

TOO_MUCH = Failure(advice=limits.TOO_MUCH, kind="limit")
GARBLED = Failure(advice="The answer's process sent something that is not a result.", kind="exit")

# These two are failures, and not errors, so that no answer can get a blank by bringing one about.
# A check that is written so fails the solution, and is refused for that.
AT_ONCE = Failure(
    advice="This check cannot be judged, since it calls the answer from a thread or from several tasks. "
    "Start them inside the function that you give to `attempt`.",
    kind="error",
)
UNSENDABLE = (
    "This check cannot be judged, since it gives the answer something that cannot be sent to another process "
    "({cause}). Make that object inside the function that you give to `attempt`."
)


class Halted(Diagnosed):
    """The check cannot go on. Not an Exception, so that a check does not take it for the answer's own."""

    def __init__(self, failure: Failure) -> None:
        self._failure = failure
