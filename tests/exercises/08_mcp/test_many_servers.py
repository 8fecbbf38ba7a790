from contextlib import asynccontextmanager

from fastmcp import FastMCP

import toolcourse.kit.checks.mcp  # noqa: F401  (loads FastMCP once, and quietens its log)
from toolcourse.kit.checks import attempt, step


def healthy(label, names=("search",)):
    """A server whose tools each answer with its label."""
    server = FastMCP("not the label")
    for name in names:
        server.tool(lambda: label, name=name, description="Say which server this is.")
    return server


def unreachable():
    @asynccontextmanager
    async def refuse(server):
        raise ConnectionError("refused")
        yield

    return FastMCP("down", lifespan=refuse)


def gather(answer, servers):
    async def gather_and_call():
        tools, down = await answer.gather(servers)
        replies = [(await each.ainvoke({}))[0]["text"] for each in tools]
        return {"names": [each.name for each in tools], "replies": replies, "down": down}

    return attempt(f"await gather(servers labelled {list(servers)}), then each tool", gather_and_call)


def expect(outcome, tip, **parts):
    for key, expected in parts.items():
        outcome.part(key, lambda got, key=key: got[key]).equals(expected, tip=tip)


@step(1)
def test_tools_of_one_name_reach_their_own_servers(answer):
    expect(
        gather(answer, {"web": healthy("web", ["search", "translate"]), "rail": healthy("rail")}),
        "A `ClientGroup` puts each label in front of its server's tools.",
        names=["web_search", "web_translate", "rail_search"],
        replies=["web", "web", "rail"],
        down=[],
    )


@step(1)
def test_one_server_has_its_prefix_too(answer):
    tip = "The name must not change on the day that a second server is added."
    expect(gather(answer, {"news": healthy("news")}), tip, names=["news_search"])


@step(2)
def test_makes_labels_legal(answer):
    expect(
        gather(answer, {"Amap-2 高德/v1": healthy("amap")}),
        "Replace each such character with one `_`. Beware that `\\w` and `isalnum` accept Chinese.",
        names=["Amap-2____v1_search"],
    )


@step(2)
def test_two_labels_with_one_prefix(answer):
    tip = "Both labels become `__`, so one server's tools could hide the other's. Raise outside any `try`."
    servers = {"铁路": unreachable(), "新闻": healthy("news")}
    gather(answer, servers).raises(ValueError, tip).contains("铁路", "新闻", tip="Say which labels clash.")


@step(2)
def test_two_tools_with_one_name(answer):
    tip = "The label rail with cn_search, and the label rail.cn with search, make the same name."
    servers = {"rail": healthy("rail", ["cn_search"]), "rail.cn": healthy("cn")}
    gather(answer, servers).raises(ValueError, tip).contains("rail_cn_search", tip="Say which name clashes.")


@step(3)
def test_goes_on_without_the_servers_that_are_down(answer):
    expect(
        gather(answer, {"old maps": unreachable(), "rail": healthy("rail"), "news": unreachable()}),
        "One member that cannot connect makes a whole group raise. Try each server by itself.",
        down=["old maps", "news"],
        replies=["rail"],
    )
