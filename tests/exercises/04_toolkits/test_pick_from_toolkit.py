from langchain_core.tools import BaseTool, BaseToolkit, Tool

from toolcourse.kit.checks import attempt, step


class Kit(BaseToolkit):
    names: list[str]

    def get_tools(self) -> list[BaseTool]:
        return [Tool(name, str, "A tool that only has to be picked.") for name in self.names]


def pick(answer, kits, names):
    called = f"pick(toolkits with the tools {kits}, {names})"
    return attempt(called, lambda: answer.pick([Kit(names=each) for each in kits], list(names)))


def expect_tools(outcome, names, tip):
    outcome.part("tools", lambda tools: [each.name for each in tools]).equals(names, tip=tip)


@step(1)
def test_picks_in_the_order_asked(answer):
    kits = [["fare", "book", "book_group"], ["weather", "news"]]
    for names in [["news", "fare", "weather"], ["book_group"], []]:
        expect_tools(
            pick(answer, kits, names), names, "Index every toolkit's tools, then go through `names`."
        )


@step(1)
def test_gives_a_repeated_name_once(answer):
    outcome = pick(answer, [["fare", "book"]], ["book", "fare", "book"])
    expect_tools(outcome, ["book", "fare"], "A provider can reject a request that has the same tool twice.")


@step(2)
def test_names_all_that_is_missing(answer):
    outcome = pick(answer, [["fare", "book"], ["weather"]], ["fair", "book", "wether"])
    outcome.raises(ValueError, tip="A name that matches nothing must not pass in silence.").contains(
        "fair",
        "wether",
        "fare",
        "book",
        "weather",
        tip="Give every missing name, and every name that exists.",
    )


@step(3)
def test_refuses_a_clash(answer):
    for kits in [[["search", "fare"], ["news"], ["search"]], [["search", "fare", "search"]]]:
        pick(answer, kits, ["fare", "search"]).raises(
            ValueError, tip="A dict keeps the last tool of a name. Look before you add one."
        ).contains("search", tip="Say which name clashes.")


@step(3)
def test_ignores_a_clash_that_does_not_matter(answer):
    outcome = pick(answer, [["search", "fare"], ["search", "news"]], ["fare", "news"])
    expect_tools(
        outcome, ["fare", "news"], "Nobody asked for `search`, so it does not matter which is meant."
    )
