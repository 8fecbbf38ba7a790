from pydantic import ValidationError

from toolcourse.kit.checks import attempt, invoke, refused, step

TRIP = {"origin": "Nanjing", "destination": "Suzhou"}
LI = {"name": "Li Wei", "age": 34}
NOWHERE = {"origin": "Xi'an", "destination": "Xi'an", "passengers": [LI]}


def explanation(answer, **arguments):
    def explain_the_error():
        try:
            return answer.Group(**arguments)
        except ValidationError as error:
            return answer.explain(error)

    return attempt(f"explain(the error for {arguments})", explain_the_error).if_raised(
        TypeError, "A position in a `loc` is a number, and `join` takes only strings.", saying="int found"
    )


def lines_for(answer, **arguments):
    return explanation(answer, **arguments).part("lines", lambda text: text.splitlines())


@step(1)
def test_a_line_for_each_problem(answer):
    lines_for(answer, destination="Suzhou", passengers=[LI, {"name": "王芳", "age": -3}]).equals(
        ["origin: Field required", "passengers.1.age: Input should be greater than or equal to 0"],
        tip="`loc` is a tuple of names and list positions. The model needs all of it to find the passenger.",
    )
    lines_for(answer, **TRIP, passengers=[{}]).equals(
        ["passengers.0.name: Field required", "passengers.0.age: Field required"],
        tip="One passenger, at position 0, has two problems. Keep the order of `errors()`.",
    )


@step(1)
def test_a_rule_about_the_whole_call(answer):
    tip = "This problem belongs to no one argument, so its `loc` is empty."
    lines_for(answer, **NOWHERE).if_raised(IndexError, tip).equals(
        ["arguments: Value error, origin and destination must differ"], tip=tip
    )


@step(2)
def test_shows_three_and_counts_the_rest(answer):
    first_three = [f"passengers.{n}.name: Field required" for n in range(3)]
    for problems, last in [(13, ["and 10 more"]), (4, ["and 1 more"]), (3, [])]:
        lines_for(answer, **TRIP, passengers=[{"age": 30}] * problems).equals(
            first_three + last, tip=f"There are {problems} problems. Count only those that you leave out."
        )


@step(2)
def test_counts_problems_and_not_passengers(answer):
    lines_for(answer, **TRIP, passengers=[{}] * 3).part(
        "lines after the third", lambda lines: lines[3:]
    ).equals(["and 3 more"], tip="Each of these three passengers has two problems.")


@step(3)
def test_the_model_gets_the_explanation(answer):
    tip = "Which of the tool's two error settings covers its schema? Give it your function."
    for arguments, words in [
        ({**TRIP, "passengers": [{"name": "Maya Singh"}] * 5}, "passengers.0.age: Field required"),
        (NOWHERE, "must differ"),
    ]:
        text = refused(answer.book_group, arguments, tip, escapes=ValidationError)
        text.contains(explanation(answer, **arguments).value, tip=tip).contains(words).lacks(
            "Maya Singh", tip="The model does not need every passenger's details again."
        )
    invoke(answer.book_group, **TRIP, passengers=[LI]).equals("Booked 1 from Nanjing to Suzhou.")
