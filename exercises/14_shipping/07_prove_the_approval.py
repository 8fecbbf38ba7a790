"""Write the tests that an approval needs.

`await converse(*replies)` asks a new agent to book G1, resumes it with each reply, and returns the list of
tickets sold. "G1" approves, and "no" refuses. Each test must pass on a sound agent, fail by
`assert`, and hide no error that the agent raises.

1. `check_yes` fails if one approval does not give exactly the one ticket, "G1".
2. `check_no` fails if a ticket is sold while the run is waiting, even one that is later withdrawn, or after a
   refusal.

    await converse("G1")  ->  ["G1"]
"""

from collections.abc import Callable


async def check_yes(converse: Callable) -> None:
    assert await converse("G1")


async def check_no(converse: Callable) -> None:
    await converse("no")
