from langchain_core.tools import BaseTool, BaseToolkit, Tool

from toolcourse.kit.checks import attempt, step


class Kit(BaseToolkit):
    names: list[str]

    def get_tools(self) -> list[BaseTool]:
        return [Tool(name, str, "A tool that only has to be picked.") for name in self.names]


def pick(answer, kits, names):
    called = f"pick(toolkits with the tools {kits}, {names})"
    return attempt(called, lambda: answer.pick([Kit(names=each) for each in kits], list(names)))


def expect_tools(outcome, names, tip=""):
    outcome.part("tools", lambda tools: [each.name for each in tools]).equals(names, tip=tip)


@step(1)
def test_picks_in_the_order_asked(answer):
    kits = [["fare", "book", "book_group"], [], ["weather", "news", "News"]]
    for names in [["news", "fare", "weather", "book"], ["book_group"], ["News", "news"], []]:
        expect_tools(pick(answer, kits, names), names, "Each name, spelt exactly, gives one tool.")


@step(1)
def test_gives_a_repeated_name_once(answer):
    outcome = pick(answer, [["fare", "book", "news"]], ["news", "fare", "news", "book", "fare"])
    expect_tools(outcome, ["news", "fare", "book"], "A name counts where it first appears, and only there.")


@step(2)
def test_names_all_that_is_missing(answer):
    kits = [["fare", "book"], ["weather"], ["news"]]
    tip = "A name that matches nothing must not pass in silence."
    pick(answer, kits, ["fair", "book", "wether"]).raises(ValueError, tip).contains(
        "fair", "wether", tip="Give every missing name."
    ).contains("fare", "book", "weather", "news", tip="Give every name that exists, in any toolkit.")


@step(2)
def test_nearly_a_name_is_missing_too(answer):
    for kits, name in [([["fare", "book"]], "Book"), ([["book_group"]], "book"), ([], "fare")]:
        pick(answer, kits, [name]).raises(ValueError, f"No tool is named exactly {name!r}.").contains(name)


@step(3)
def test_refuses_a_clash(answer):
    for kits, names in [
        ([["search", "fare"], ["news"], ["search"]], ["fare", "search", "news"]),
        ([["search", "fare", "search"]], ["search", "fare"]),
        ([["fare", "news"], ["news", "search"], ["search"]], ["fare", "search"]),
    ]:
        pick(answer, kits, names).raises(ValueError, tip="Two tools are named `search`.").contains(
            "search", tip="Say which of the wanted names clashes."
        )


@step(3)
def test_ignores_a_clash_that_does_not_matter(answer):
    outcome = pick(answer, [["search", "fare"], ["search", "search_news"]], ["fare", "search_news"])
    tip = "Each wanted name has one tool here. Nobody asked for `search`, so its clash does not matter."
    expect_tools(outcome.if_raised(ValueError, tip), ["fare", "search_news"])
