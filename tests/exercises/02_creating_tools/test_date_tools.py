from datetime import UTC, datetime, timedelta, timezone
from functools import cache

from toolcourse.kit.checks import invoke, run, spec, step

MORNING = datetime(2028, 2, 28, 1, 5, tzinfo=UTC)  # 09:05 in China
SMALL_HOURS = datetime(2029, 12, 31, 17, 40, tzinfo=UTC)  # already 1 January in China
FAR_WEST = datetime(2028, 7, 4, 9, 0, tzinfo=timezone(timedelta(hours=-7)))  # midnight in China
FAR_EAST = datetime(2028, 7, 5, 3, 59, 45, tzinfo=timezone(timedelta(hours=12)))  # just before it
now = [MORNING]


def clock():
    return now[0]


@cache
def made(factory):
    """The tools are made once, as in a real program, and the clock then moves on."""
    return run(factory, clock)


def tool_named(answer, name, *dates):
    """One of the tools, once it is known to take just these arguments, as dates."""
    names = made(answer.make_date_tools).part("tool names", lambda tools: [each.name for each in tools])
    names.satisfies(lambda got: name in got, f"a tool named {name!r}", "Is it in the list that you return?")
    tool = made(answer.make_date_tools).value[names.value.index(name)]
    spec(tool).part(
        "formats",
        lambda s: {key: about.get("format") for key, about in s["parameters"]["properties"].items()},
    ).equals(dict.fromkeys(dates, "date"), tip='An argument of type `date` is shown with the format "date".')
    return tool


def at(moment, tool, **arguments):
    now[0] = moment
    return invoke(tool, **arguments).after(f"the clock moves to {moment}")


def whole(outcome):
    return outcome.satisfies(lambda got: type(got) is int, "a whole number, as an `int`")


@step(1)
def test_gives_the_present_time_in_china(answer):
    time_now = tool_named(answer, "time_now")
    for moment, expected in [
        (MORNING, "2028-02-28 09:05"),
        (SMALL_HOURS, "2030-01-01 01:40"),
        (FAR_WEST, "2028-07-05 00:00"),
        (FAR_EAST, "2028-07-04 23:59"),
    ]:
        at(moment, time_now).equals(
            expected, tip="Give what the clock says now, at +08:00, with hours from 00 to 23."
        )


@step(2)
def test_counts_calendar_days(answer):
    days_until = tool_named(answer, "days_until", "day")
    for day, expected in [("2028-02-28", 0), ("2028-03-01", 2), ("2028-02-20", -8), ("2029-02-28", 366)]:
        whole(at(MORNING, days_until, day=day)).equals(
            expected, tip="Today is 2028-02-28. The time of day makes no difference to a count of days."
        )


@step(2)
def test_today_is_the_date_in_china(answer):
    days_until = tool_named(answer, "days_until", "day")
    for moment, today in [(SMALL_HOURS, "2030-01-01"), (FAR_WEST, "2028-07-05"), (FAR_EAST, "2028-07-04")]:
        at(moment, days_until, day=today).equals(0, tip=f"At that moment, the date in China is {today}.")


@step(3)
def test_names_the_day(answer):
    weekday = tool_named(answer, "weekday", "day")
    names = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
    for day, name in enumerate(names, start=6):
        invoke(weekday, day=f"2028-02-{day:02}").equals(name, tip="See `%A` in `strftime`.")


@step(4)
def test_counts_working_days(answer):
    working_days = tool_named(answer, "working_days", "start", "end")
    for start, end, expected, tip in [
        ("2027-03-15", "2027-03-19", 5, "Monday to Friday is five days. Both ends count."),
        ("2027-03-17", "2027-03-17", 1, "A range may be one day long."),
        ("2027-03-12", "2027-03-22", 7, "Saturday and Sunday are `weekday()` 5 and 6."),
        ("2027-03-13", "2027-03-14", 0, "This range is one weekend."),
        ("2027-04-30", "2027-05-04", 2, "This range has two HOLIDAYS, and one of them is a Saturday."),
        ("2027-04-05", "2027-05-03", 19, "Both ends of this range are in HOLIDAYS."),
        ("2027-12-30", "2028-05-03", 90, "This range crosses New Year, and HOLIDAYS has no day of 2028."),
    ]:
        whole(invoke(working_days, start=start, end=end)).equals(expected, tip=tip)


@step(4)
def test_refuses_a_backward_range(answer):
    working_days = tool_named(answer, "working_days", "start", "end")
    for start, end in [("2027-03-19", "2027-03-18"), ("2028-01-02", "2027-12-30")]:
        invoke(working_days, start=start, end=end).equals(
            "The end is before the start.", tip="Any number would look like a real answer."
        )


@step(1)
def test_each_set_of_tools_has_its_own_clock(answer):
    time_now = tool_named(answer, "time_now")
    run(answer.make_date_tools, lambda: SMALL_HOURS)
    at(MORNING, time_now).after("more tools are made with another clock").equals("2028-02-28 09:05")
