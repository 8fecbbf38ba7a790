from datetime import UTC, datetime
from functools import cache

from toolcourse.kit.checks import invoke, run, step

MORNING = datetime(2028, 2, 28, 1, 5, tzinfo=UTC)  # 09:05 in China
SMALL_HOURS = datetime(2029, 12, 31, 17, 40, tzinfo=UTC)  # already 1 January in China
now = [MORNING]


def clock():
    return now[0]


@cache
def made(factory):
    """The tools are made once, as in a real program, and the clock then moves on."""
    return run(factory, clock)


def tool_named(answer, name):
    names = made(answer.make_date_tools).part("tool names", lambda tools: [each.name for each in tools])
    names.satisfies(lambda got: name in got, f"a tool named {name!r}", "Is it in the list that you return?")
    return made(answer.make_date_tools).value[names.value.index(name)]


@step(1)
def test_gives_the_present_time_in_china(answer):
    time_now = tool_named(answer, "time_now")
    for now[0], expected in [(MORNING, "2028-02-28 09:05"), (SMALL_HOURS, "2030-01-01 01:40")]:
        tip = f"The clock says {now[0]:%Y-%m-%d %H:%M} UTC. Read it inside the tool, and convert it to CHINA."
        invoke(time_now).equals(expected, tip=tip)


@step(2)
def test_counts_calendar_days(answer):
    days_until = tool_named(answer, "days_until")
    now[0] = MORNING
    for day, expected in [("2028-02-28", 0), ("2028-03-01", 2), ("2028-02-20", -8)]:
        invoke(days_until, day=day).equals(expected, tip="Today is 2028-02-28. Subtract a date from a date.")


@step(2)
def test_today_is_the_date_in_china(answer):
    days_until = tool_named(answer, "days_until")
    now[0] = SMALL_HOURS
    invoke(days_until, day="2030-01-01").equals(
        0, tip="The clock has moved to 2029-12-31 17:40 UTC. What is the date in China?"
    )


@step(3)
def test_names_the_day(answer):
    for day, name in [("2027-03-14", "Sunday"), ("2027-03-15", "Monday"), ("2028-02-29", "Tuesday")]:
        invoke(tool_named(answer, "weekday"), day=day).equals(name, tip="See `%A` in `strftime`.")


@step(4)
def test_counts_working_days(answer):
    for start, end, expected, tip in [
        ("2027-03-15", "2027-03-19", 5, "Monday to Friday is five days. Both ends count."),
        ("2027-03-17", "2027-03-17", 1, "A range may be one day long."),
        ("2027-03-12", "2027-03-22", 7, "Saturday and Sunday are `weekday()` 5 and 6."),
        (
            "2027-04-30",
            "2027-05-04",
            2,
            "Leave out HOLIDAYS. One falls on a Saturday, so count it only once.",
        ),
        ("2027-03-19", "2027-03-18", "The end is before the start.", "0 would look like a real answer."),
    ]:
        invoke(tool_named(answer, "working_days"), start=start, end=end).equals(expected, tip=tip)
