from pydantic import ValidationError

from toolcourse.kit.checks import attempt, in_agent, step

TRIP = {"origin": "Nanjing", "destination": "Suzhou"}
LI = {"name": "Li Wei", "age": 34}


def lines_for(answer, **arguments):
    error = attempt("Group(...)", lambda: answer.Group(**arguments)).raises(ValidationError).value
    return attempt(f"explain(the error for {arguments})", lambda: answer.explain(error)).part(
        "lines", lambda text: text.splitlines()
    )


@step(1)
def test_a_line_for_each_problem(answer):
    lines_for(answer, destination="Suzhou", passengers=[LI, {"name": "王芳", "age": -3}]).equals(
        ["origin: Field required", "passengers.1.age: Input should be greater than or equal to 0"],
        tip="`loc` is a tuple of names and list positions. The model needs all of it to find the passenger.",
    )


@step(1)
def test_a_rule_about_the_whole_call(answer):
    lines_for(answer, origin="Xi'an", destination="Xi'an", passengers=[LI]).equals(
        ["arguments: Value error, origin and destination must differ"],
        tip="This problem belongs to no one argument, so its `loc` is empty.",
    )


@step(2)
def test_shows_three_and_counts_the_rest(answer):
    first_three = [f"passengers.{n}.name: Field required" for n in range(3)]
    for problems, last in [(7, ["and 4 more"]), (4, ["and 1 more"]), (3, [])]:
        lines_for(answer, **TRIP, passengers=[{"age": 30}] * problems).equals(
            first_three + last, tip=f"There are {problems} problems. Count only those that you leave out."
        )


@step(3)
def test_the_model_gets_the_explanation(answer):
    in_agent(answer.book_group, {**TRIP, "passengers": [{"name": "Maya Singh"}]}).contains(
        "passengers.0.age: Field required", tip="Which of the tool's two error settings covers its schema?"
    ).lacks("Maya Singh", tip="That is the agent's own message. Give the tool your function.")
