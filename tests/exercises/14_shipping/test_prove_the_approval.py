from toolcourse.kit.checks import attempt, step


def tried(check, fault, waiting=(), yes=("G1",), no=()):
    async def converse(*replies):
        """Stands in for an agent, by the tickets that it would have sold."""
        return list(waiting if not replies else yes if replies[0] == "G1" else no)

    return attempt(f"your test, on an agent that {fault}", lambda: check(converse))


@step(1)
def test_yes(answer):
    tried(answer.check_yes, "is sound").satisfies(lambda _: True, "no error")
    for sold in [[], ["G1", "G1"], ["G2"]]:
        tried(answer.check_yes, f"sells {sold} on approval", yes=sold).raises(AssertionError)


@step(2)
def test_no(answer):
    tried(answer.check_no, "is sound").satisfies(lambda _: True, "no error")
    tried(answer.check_no, "sells first, and withdraws if refused", waiting=["G1"]).raises(AssertionError)
    tried(answer.check_no, "takes any reply for a yes", no=["G1"]).raises(AssertionError)
