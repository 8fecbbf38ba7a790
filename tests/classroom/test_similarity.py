import re

from hypothesis import given, settings
from hypothesis import strategies as st

from toolcourse.classroom.marks import Mark, Marked
from toolcourse.classroom.people import Person
from toolcourse.classroom.similarity import Likeness, tokens
from toolcourse.course.assignment import Assignment
from toolcourse.grading.results import ExerciseResult

ASSIGNMENT = Assignment.load(only=["first_tool"])
(EXERCISE,) = ASSIGNMENT.exercises
OWN = """
def ticket_price(train, passengers=1):
    total = 0
    for seat in range(passengers):
        if train.upper() in FARES and seat >= 0:
            total += FARES[train.upper()]
    return str(total) if total else "No train " + train + "."
"""
OTHER = """
def ticket_price(train, passengers=1):
    try:
        return "{} yuan".format(sum([FARES[train]] * passengers))
    except KeyError as error:
        return "No train {}.".format(error.args[0])
"""


def pairs(answers, team=""):
    result, likeness = ExerciseResult.of(EXERCISE, []), Likeness(ASSIGNMENT)
    everyone = {
        student: Marked(Person(student, team=team), [Mark("graded", result, source=source)])
        for student, source in answers.items()
    }
    for marked in everyone.values():
        likeness.add(marked)
    return [pair.students for pair in likeness.pairs(everyone.get)]


@settings(max_examples=15)
@given(st.lists(st.from_regex(r"v_[a-z]{1,8}", fullmatch=True), min_size=4, max_size=4, unique=True))
def test_a_copy_is_found_whatever_its_names_and_comments(names):
    renamed = dict(zip(["total", "seat", "train", "passengers"], names, strict=True))
    copy = re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), OWN).replace(":\n", ":  # mine\n\n")
    answers = {"a": OWN, "b": OTHER, "c": copy}
    assert pairs({student: EXERCISE.stub_source + code for student, code in answers.items()}) == [("a", "c")]


def test_the_stub_the_solution_and_one_shared_slip_make_no_pair():
    right, slip = EXERCISE.answer_source, EXERCISE.answer_source.replace("* passengers", "* 1")
    assert not pairs({"a": right, "b": right, "c": slip, "d": slip, "e": EXERCISE.stub_source + "#"})


def test_the_same_odd_words_make_a_pair():
    odd = EXERCISE.answer_source + "# rember teh xyzzy multiplcation\n"
    assert pairs({"a": odd, "b": EXERCISE.answer_source, "c": odd}) == [("a", "c")]


def test_what_many_wrote_or_a_team_shares_is_not_unusual():
    assert not pairs({f"s{n}": OWN for n in range(20)})
    assert not pairs({"a": OWN, "b": OWN}, team="owls")


@given(st.text("def(x):\n\r\t '\"\\#王\0", max_size=40))
def test_any_text_can_be_compared(source):
    assert all(isinstance(token, str) for token in tokens(source))
