"""Give the model a summary and the app a table.

`timetable` sends the model every detail of every train, although the app could draw them in a table itself.

1. Have the model read only a summary, as in the example. Keep the trains, as `rail.trains_from` gives them,
   as the artifact. For a single train, the summary is "1 train leaves Suzhou, at 11:05."
2. When no train leaves, the summary is "No trains leave Atlantis." and the artifact is an empty list.
3. `table_to_draw` takes a conversation, and returns the artifact of the last successful `timetable` call
   since the traveller's latest message. If there has been none, it returns None. Leave the list as it was.

    timetable(station="Hangzhou")  ->  the model reads "3 trains leave Hangzhou, from 08:10 to 15:05."
"""

from langchain.messages import AnyMessage, HumanMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import rail


@tool
def timetable(station: str) -> list[rail.Train]:
    """Show the traveller a table of the trains that leave a station. Give its English name."""
    return rail.trains_from(station)


def table_to_draw(messages: list[AnyMessage]) -> list[rail.Train] | None:
    raise NotImplementedError
