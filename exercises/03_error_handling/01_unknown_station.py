"""Let the model recover from a misspelt station.

`departures` crashes the agent when it meets a station that it doesn't know.

1. For an unknown station, raise `ToolException` with a message that names the closest known one, and no
   other. Close means close enough for `difflib.get_close_matches` with its default cutoff.
2. Make that message reach the model as an error result, while any other exception still ends the run.
3. When no station is close, list the known ones instead of guessing.
4. Spend no error on a name that is not a mistake: answer for a station written in any case, or in Chinese.
   `rail.CHINESE_NAMES` maps each English name to its Chinese one. A near miss of either kind, such as
   "HANGZOU" or "杭州东", is still an error, and its suggestion is spelt as in `TIMETABLE`.

    departures.invoke({"station": "Hangzou"})
    ->  "Unknown station 'Hangzou'. Call departures again with station 'Hangzhou'."
"""

from difflib import get_close_matches

from langchain.tools import ToolException, tool

from toolcourse.kit import rail

TIMETABLE = {station: rail.trains_from(station) for station in rail.STATIONS}


@tool
def departures(station: str) -> str:
    """List the trains that leave a station, earliest first."""
    return "\n".join(rail.describe(train) for train in TIMETABLE[station])
