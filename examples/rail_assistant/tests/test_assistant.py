import asyncio
import json
import logging
from dataclasses import replace

import pytest
from assistant import tickets
from assistant.identity import STATIONS, Traveller, make_token
from fake_model import FakeModel
from langchain.messages import AIMessage
from langchain_core.exceptions import ModelRateLimitError

pytestmark = pytest.mark.anyio
BOOK = ("book", {"train": "G7502", "seats": 2})
TICKET = "2 on G7502 for 146 yuan"


def asks(*calls):
    made = [{"name": name, "args": args, "id": f"call_{n}"} for n, (name, args) in enumerate(calls)]
    return AIMessage("", tool_calls=made)


def texts(events, kind):
    return [event["text"] for event in events if event["type"] == kind]


@pytest.fixture
def heard(monkeypatch):
    """The tool results in the model's latest request."""
    results, generate = [], FakeModel._generate

    def listen(self, messages, *args, **options):
        results[:] = [(each.status, each.text) for each in messages if each.type == "tool"]
        return generate(self, messages, *args, **options)

    monkeypatch.setattr(FakeModel, "_generate", listen)
    return results


async def test_progress_and_tokens_are_streamed_and_results_are_not(start, heard):
    search = ("find_trains", {"origin": "Hangzhou", "destination": "Shanghai"})
    async with start(asks(search), "Take the G7502.") as browser:
        events = await browser.say("To Shanghai?")
    assert texts(events, "progress") == ["Running find_trains", "Searching from Hangzhou to Shanghai"]
    assert texts(events, "token") == ["Take ", "the ", "G7502."]
    assert heard == [("success", "G7502 leaves at 08:10 and costs 73 yuan.")]
    assert "08:10" not in json.dumps(events)


async def test_an_approval_survives_a_restart_and_a_double_click_books_once(start, office):
    async with start(asks(BOOK)) as browser:
        await browser.say("Book two.")
    assert office.sold_to("li") == []
    async with start("Done.") as browser:
        [question] = (await browser.view())["questions"]
        first, second = await asyncio.gather(*(browser.decide(question, approve=True) for _ in range(2)))
    assert office.sold_to("li") == [TICKET]
    assert first[-1] == second[-1] and not texts(first + second, "error")


async def test_each_of_two_bookings_has_its_own_decision(start, office):
    async with start(asks(BOOK, ("book", {"train": "G1", "seats": 1})), "Done.") as browser:
        await browser.say("Book both.")
        first, second = (await browser.view())["questions"]
        assert list((await browser.decide(first, approve=True))[-1]["questions"]) == [second]
        assert not (await browser.decide(second))[-1]["questions"]
    assert office.sold_to("li") == [TICKET]


async def test_a_fare_that_changed_while_waiting_is_not_charged(start, office, monkeypatch):
    async with start(asks(BOOK)) as browser:
        [question] = (await browser.say("Book two."))[-1]["questions"]
    monkeypatch.setattr(tickets, "TRAINS", [replace(train, fare=999) for train in tickets.TRAINS])
    async with start("Sorry.") as browser:
        await browser.decide(question, approve=True)
    assert office.sold_to("li") == []


async def test_a_question_belongs_to_one_traveller_and_must_be_answered(start, office):
    async with start(asks(BOOK)) as browser:
        [question] = (await browser.say("Book two."))[-1]["questions"]
        [view] = await browser.decide(question, user="maya", approve=True)
        assert (view["messages"], view["questions"]) == ([], {})
        assert texts(await browser.say("Hello?"), "error") == ["Please answer the question first."]
    assert office.sold_to("li") == office.sold_to("maya") == []


async def test_bad_requests_are_refused(start, stations):
    for_stations = make_token(Traveller("li"), STATIONS, stations.secret, 60)
    async with start() as browser:
        for headers in [{}, {"Authorization": "Bearer li"}, {"Authorization": f"Bearer {for_stations}"}]:
            assert (await browser.http.get("/chats/trip", headers=headers)).status_code == 401
        long = {"json": {"text": "a" * 2001}, "headers": browser.headers("li")}
        assert (await browser.http.post("/chats/trip/messages", **long)).status_code == 422


async def test_the_station_server_reports_asks_and_knows_who_is_calling(start, heard):
    count, hold = (asks((name, {"station": "Beijing"})) for name in ("count_lockers", "hold_locker"))
    large = {"locker": {"action": "accept", "content": {"size": "large"}}}
    async with start(count, hold, "Held.", hold.model_copy(), "Not held.") as browser:
        events = await browser.say("A locker, please.", user="maya")
        assert "Checking the south hall" in texts(events, "progress")
        await browser.decide(*events[-1]["questions"], user="maya", responses=large)
        assert heard[-1] == ("success", "A large locker at Beijing is held for maya.")
        await browser.decide(*(await browser.say("A locker, please."))[-1]["questions"])
        assert heard == [("error", "No locker is held: the traveller chose no size.")]


async def test_a_crash_shows_no_details_and_the_chat_goes_on(start, heard, monkeypatch):
    def broken(self, owner):
        raise OSError("password=swordfish")

    monkeypatch.setattr(tickets.TicketOffice, "sold_to", broken)
    async with start(asks(("my_tickets", {})), "Hello.") as browser:
        events = await browser.say("My tickets?")
        assert texts(events, "error") and "swordfish" not in json.dumps(events)
        await browser.say("Hello?")
    assert [status for status, _ in heard] == ["error"]


async def test_a_spare_model_takes_over_and_every_call_is_logged(start, caplog):
    class Busy(FakeModel):
        def _generate(self, *args, **options):
            raise ModelRateLimitError("Slow down.")

    caplog.set_level(logging.INFO, "assistant.call_log")
    async with start(asks(BOOK), before=[Busy(messages=iter([]))]) as browser:
        await browser.say("Book two.")
    entries = [json.loads(each.message) for each in caplog.records if each.name == "assistant.call_log"]
    assert [entry["outcome"] for entry in entries] == [*["ModelRateLimitError"] * 3, "success", "paused"]
    assert "G7502" not in str(entries)
