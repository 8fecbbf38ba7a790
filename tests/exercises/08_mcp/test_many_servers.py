from contextlib import asynccontextmanager

from fastmcp import FastMCP

import toolcourse.kit.checks.mcp  # noqa: F401  (the grader then warms FastMCP, and quietens its log)
from toolcourse.kit.checks import attempt, step, whole_call


def server_for(label, offers):
    """`offers` is the names of its tools, or the error that connecting to it raises."""
    if not isinstance(offers, list):

        @asynccontextmanager
        async def refuse(server):
            raise offers("refused")
            yield

        return FastMCP("down", lifespan=refuse)

    def replying(text):
        return lambda: text

    server = FastMCP("not the label")
    for name in offers:
        server.tool(replying(f"{name} of {label}"), name=name, description="Say which tool this is.")
    return server


def gather(answer, servers, call_each=False):
    async def gather_and_call():
        tools, down = await answer.gather({label: server_for(label, servers[label]) for label in servers})
        replies = [(await each.ainvoke(whole_call(each.name, {}))).text for each in tools if call_each]
        return {"names": [each.name for each in tools], "replies": replies, "down": list(down)}

    shown = {label: offers if isinstance(offers, list) else "down" for label, offers in servers.items()}
    return attempt(
        f"await gather(servers like {shown}){', then each tool' if call_each else ''}", gather_and_call
    )


def names(outcome):
    return outcome.part("names", lambda got: got["names"])


@step(1)
def test_tools_of_one_name_reach_their_own_servers(answer):
    outcome = gather(answer, {"web": ["search", "translate"], "rail": ["search"]}, call_each=True)
    names(outcome).equals(
        ["web_search", "web_translate", "rail_search"],
        tip="Every name starts with its server's label, and the order is the one given.",
    )
    outcome.part("replies", lambda got: got["replies"]).equals(
        ["search of web", "translate of web", "search of rail"], tip="Each tool must reach its own server."
    )
    outcome.part("down", lambda got: got["down"]).equals([])


@step(1)
def test_one_server_has_its_prefix_too(answer):
    names(gather(answer, {"news": ["search", "news_flash"]})).equals(
        ["news_search", "news_news_flash"],
        tip="Every name gets the prefix, so that none changes on the day that a server or tool is added.",
    )


@step(2)
def test_makes_labels_legal(answer):
    names(gather(answer, {"Amap-2 高德/v１": ["search"], "amap-2 高德/v１": ["search"]})).equals(
        ["Amap-2____v__search", "amap-2____v__search"],
        tip="Replace each such character with one `_`, and change no other. "
        "Beware that `\\w`, `\\d` and `isalnum` accept more than ASCII.",
    )


@step(2)
def test_two_labels_with_one_prefix(answer):
    tip = "Both Chinese labels become `__`. That is a clash although one of their servers is down."
    outcome = gather(answer, {"web": [], "铁路": ConnectionError, "rail": [], "新闻": ["search"]})
    outcome.raises(ValueError, tip).contains("铁路", "新闻", tip="Say which labels clash.")


@step(2)
def test_two_tools_with_one_name(answer):
    tip = "The label rail with cn_search, and the label rail.cn with search, make the same name."
    outcome = gather(answer, {"rail": ["fares", "cn_search", "stops"], "rail.cn": ["book", "search", "pay"]})
    outcome.raises(ValueError, tip).contains("rail_cn_search", tip="Say which name clashes.")


@step(3)
def test_goes_on_without_the_servers_that_are_down(answer):
    servers = {"old maps": ConnectionError, "rail": ["search"], "empty": [], "news": ValueError}
    outcome = gather(answer, servers, call_each=True).if_raised(
        RuntimeError,
        "A server that is down raises, and so does any group that it is in. Try each server by itself.",
        saying="failed to connect",
    )
    outcome.part("down", lambda got: sorted(got["down"])).equals(
        ["news", "old maps"],
        tip="`down` has the label, as it was given, of every server that raised, and no other.",
    )
    outcome.part("replies", lambda got: got["replies"]).equals(["search of rail"])
