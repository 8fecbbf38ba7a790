from toolcourse.kit.checks import attempt, step


def tried(check, kind, waiting=(), yes=("G1",), no=(), ignored=0, crashes_on=None):
    async def converse(*replies):
        """Stands in for an agent, by the tickets that it would have sold."""
        if replies[:1] == crashes_on:
            raise RuntimeError("The agent crashed.")
        heard = replies[ignored:]
        return list({"G1": yes, "no": no}.get(heard[0], ()) if heard else waiting)

    return attempt(f"your test, on an agent that {kind}", lambda: check(converse))


def passes_when_sound(check):
    tip = "This agent has no fault, so your test must pass. Await each `converse`."
    tried(check, "is sound").if_raised(AssertionError, tip).satisfies(lambda _: True, "no error")


def catches(check, kind, tip, **fault):
    got = tried(check, kind, **fault).part("your test", lambda _: "passed")
    got.raises(AssertionError, tip=tip)


def shows_a_crash(check, when, replies):
    tried(check, f"crashes {when}", crashes_on=replies).raises(
        (RuntimeError, AssertionError), tip="A test that hides the agent's error passes on a broken agent."
    )


@step(1)
def test_yes(answer):
    passes_when_sound(answer.check_yes)
    for sold in [[], ["G1", "G1"], ["G2"], ["G10"], ["g1"], ["G1", "G2"], ["G2", "G1"]]:
        catches(answer.check_yes, f"sells {sold} on approval", "Compare the whole list.", yes=sold)
    catches(answer.check_yes, "needs approving twice", "One approval must be enough.", ignored=1)
    shows_a_crash(answer.check_yes, "on approval", ("G1",))


@step(2)
def test_no(answer):
    passes_when_sound(answer.check_no)
    for sold in [["G1"], ["G2"], ["G1", "G1"]]:
        early = "With no reply, `converse` gives the tickets sold while waiting. There must be none."
        catches(answer.check_no, f"sells {sold} first, and withdraws if refused", early, waiting=sold)
        catches(
            answer.check_no, f"sells {sold} after 'no'", "A refusal must leave no ticket at all.", no=sold
        )
    both = {"waiting": ["G1"], "no": ["G1"]}
    catches(answer.check_no, "sells without asking", "Both lists must be empty, not just alike.", **both)
    shows_a_crash(answer.check_no, "before it asks", ())
    shows_a_crash(answer.check_no, "when refused", ("no",))
