from langchain_core.documents import Document

from toolcourse.kit.checks import reply_to_call, run, spec, step

TEXTS = {
    "R7": "Half of the fare is paid back.",
    "R12": "Lost items are kept for 90 days.",
    "R2": "自行车须折叠。",
    "R9": "The gates close early.",
    "R4": "Children pay half.",
    "R30": "An old rule.",
    **{f"R{number}": "Another old rule." for number in range(31, 60)},
}
WITHDRAWN = {"R12": False, **{f"R{number}": True for number in range(30, 60)}}
NOTHING = "No rule covers this. Tell the traveller so, and do not guess."
SCORES = {
    "late train": {"R30": 0.99, "R7": 0.9, "R31": 0.88, "R12": 0.85, "R2": 0.8, "R9": 0.75, "R4": 0.7},
    "Gates?": {"R9": 0.9, "R4": 0.8, "R7": 0.8, "R2": 0.7},
    "children": {"R4": 0.7, "R9": 0.5, "R7": 0.499, "R2": 0.1},
    "the weather": {"R2": 0.4, "R9": 0.0, "R4": -0.2},
    "long ago": {**{f"R{number}": 0.9 for number in range(30, 60)}, "R4": 0.8},
    "old things": {"R30": 0.9, "R31": 0.8, "R4": 0.3},
}


def rule(number):
    metadata = {"number": number, "url": f"https://rail.example/rules/{number}"}
    if number in WITHDRAWN:
        metadata["withdrawn"] = WITHDRAWN[number]
    return Document(TEXTS[number], metadata=metadata)


def rank(query):
    return [(rule(number), score) for number, score in SCORES.get(query, {}).items()]


def search(tool, query, floor=0.5):
    return reply_to_call(tool, query=query).after(f"with floor={floor} and scores of {SCORES.get(query, {})}")


def expect_lines(reply, numbers, tip):
    lines = reply.part("lines", lambda message: message.text.strip().splitlines())
    lines.equals([f"[{number}] {TEXTS[number]}" for number in numbers], tip)


def expect_artifact(reply, numbers, tip):
    artifact = reply.part("artifact", lambda message: message.artifact)
    artifact.satisfies(
        lambda found: list(found) == [rule(number) for number in numbers],
        f"a list of the documents of {numbers}",
        tip,
    )


@step(1)
def test_gives_the_three_best_rules_in_force(answer):
    tool = run(answer.make_search, rank, 0.5).value
    spec(tool).part("name", lambda seen: seen["name"]).equals("search_rules")
    tip = "R30 and R31 are withdrawn. R12 has the key too, but its value is False."
    expect_lines(search(tool, "late train"), ["R7", "R12", "R2"], tip)
    expect_lines(
        search(tool, "Gates?"), ["R9", "R4", "R7"], "Keep the order that `rank` gave for this query."
    )
    expect_lines(reply_to_call(tool, query="long ago"), ["R4"], "Thirty withdrawn rules come before R4.")


@step(2)
def test_the_artifact_has_the_same_rules(answer):
    tool = run(answer.make_search, rank, 0.5).value
    tip = "The artifact holds the rules that this call's text shows, and no others."
    for query, numbers in [("late train", ["R7", "R12", "R2"]), ("Gates?", ["R9", "R4", "R7"])]:
        reply = search(tool, query)
        expect_artifact(reply, numbers, tip)
        reply.lacks("rail.example", tip="The address is for your program. The model has no use for it.")


@step(3)
def test_leaves_out_rules_below_the_floor(answer):
    usual, low = (run(answer.make_search, rank, floor).value for floor in (0.5, 0.0))
    tip = "Each rule is compared with `floor`, and one that scores exactly that stays."
    expect_lines(search(usual, "children"), ["R4", "R9"], tip)
    expect_artifact(search(usual, "children"), ["R4", "R9"], tip)
    expect_lines(search(low, "the weather", floor=0.0), ["R2", "R9"], tip)


@step(3)
def test_says_when_nothing_is_left(answer):
    tool = run(answer.make_search, rank, 0.5).value
    for query in ["the weather", "old things", "an empty rulebook"]:
        reply = search(tool, query)
        reply.part("text", lambda message: message.text).equals(
            NOTHING, "No rule in force reaches the floor."
        )
        reply.part("status", lambda message: message.status).equals("success", "The search did its job.")
        expect_artifact(reply, [], "Code that reads the artifact expects a list every time.")
