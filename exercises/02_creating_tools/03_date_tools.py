"""Give the assistant a calendar.

A model does not know the date, and is poor at counting days. `make_date_tools` returns a list of four tools.
The railway runs on China time, and `clock()` gives the present moment in some zone, often UTC.

1. `time_now()` gives the time in China at the moment when it is called, as "2027-03-12 09:30".
2. `days_until(day)` counts the days from today in China: 0 for today, and negative for the past.
3. `weekday(day)` gives the English name of that day of the week, as "Friday".
4. `working_days(start, end)` counts the days from Monday to Friday that are not in `HOLIDAYS`, with both ends
   included. If `end` is before `start`, it returns "The end is before the start."

Give `day`, `start` and `end` the type `date`. Counts are whole numbers.

    working_days.invoke({"start": "2027-04-02", "end": "2027-04-06"})  ->  2
"""

from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone

from langchain.tools import BaseTool, tool

CHINA = timezone(timedelta(hours=8))
HOLIDAYS = {date(2027, 4, 5), date(2027, 5, 1), date(2027, 5, 3)}  # sample data


def make_date_tools(clock: Callable[[], datetime]) -> list[BaseTool]:
    return []
