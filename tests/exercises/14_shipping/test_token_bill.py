from uuid import uuid4

from langchain.messages import AIMessage
from langchain_core.callbacks import CallbackManager
from langchain_core.outputs import ChatGeneration, LLMResult

from toolcourse.kit.checks import attempt, step


def reply(total):
    # The total can be more than input and output together, as when a provider counts reasoning apart.
    usage = total and {"input_tokens": 2, "output_tokens": 1, "total_tokens": total}
    return LLMResult(generations=[[ChatGeneration(message=AIMessage("", usage_metadata=usage))]])


def billed(answer, *rounds):
    """Each round's (thread, tokens) calls all start, and then end in another order."""

    def overlap():
        bill, parent = answer.Bill(), uuid4()
        bill.raise_error = True  # or LangChain would only log the handler's own exception

        def start(thread, total):
            manager = CallbackManager([bill], parent_run_id=parent, metadata={"thread_id": thread})
            if total == "a tool fails":
                return manager.on_tool_start({"name": "book"}, "G1"), total
            if total == "the run fails":
                return manager.on_chain_start({}, {}), total
            return manager.on_chat_model_start({}, [[AIMessage("")]])[0], total

        for calls in rounds:
            runs = [start(*each) for each in calls]
            for run, total in runs[1::2] + runs[::2]:
                if total == "a tool fails":
                    run.on_tool_error(TimeoutError())
                elif total == "the run fails":
                    run.on_chain_error(TimeoutError())
                elif isinstance(total, Exception):
                    run.on_llm_error(total, response=LLMResult(generations=[]))
                else:
                    run.on_llm_end(reply(total))
        fresh = answer.Bill()
        return {
            "tokens": dict(bill.tokens),
            "failures": dict(bill.failures),
            "calls left in `running`": len(getattr(bill, "running", ())),
            "a new Bill's totals": {**fresh.tokens, **fresh.failures},
        }

    shown = ", and then ".join(map(str, rounds))
    return attempt(f"overlapping calls, as (thread, tokens or error): {shown}", overlap)


def expect(got, name, value, tip=""):
    got.part(name, lambda got: got[name]).equals(value, tip=tip)


@step(1)
def test_tokens(answer):
    got = billed(answer, [("li", 30), ("maya", 7), ("li", 12), ("Li", 100)], [("li", 30)])
    expect(
        got, "tokens", {"li": 72, "maya": 7, "Li": 100}, "Add each `total_tokens` to its `run_id`'s thread."
    )
    expect(got, "calls left in `running`", 0, "A server runs for months. Forget a call when it ends.")
    expect(got, "a new Bill's totals", {})


@step(1)
def test_a_reply_with_no_usage(answer):
    got = billed(answer, [("li", 30)], [("li", None), ("maya", None)])
    got = got.if_raised((AttributeError, TypeError), "`usage_metadata` can be None.", saying="NoneType")
    expect(
        got, "tokens", {"li": 30, "maya": 0}, "A reply with no usage counts as 0, so its thread is listed."
    )
    expect(got, "calls left in `running`", 0)
    expect(got, "failures", {})


@step(2)
def test_failures(answer):
    first = [("li", TimeoutError()), ("maya", 7), ("li", ValueError()), ("li", 5), ("wen", TimeoutError())]
    got = billed(answer, first, [("li", 9), ("maya", "a tool fails"), ("li", "the run fails")])
    expect(got, "failures", {"li": 2, "wen": 1}, "Count every failed model call, and nothing else.")
    expect(got, "tokens", {"li": 14, "maya": 7}, "A failed call has no reply, and leaves `tokens` as it was.")
    expect(got, "calls left in `running`", 0, "A call that fails has ended too.")
    expect(got, "a new Bill's totals", {})
