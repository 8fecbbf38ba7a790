from langchain.messages import AIMessage
from langchain_core.callbacks import CallbackManager
from langchain_core.outputs import ChatGeneration, LLMResult

from toolcourse.kit.checks import attempt, step


def billed(answer, calls):
    def overlap():
        bill = answer.Bill()
        bill.raise_error = True  # or LangChain would only log the handler's own exception
        managers = [CallbackManager([bill], metadata={"thread_id": thread}) for thread, _ in calls]
        runs = [manager.on_chat_model_start({}, [[AIMessage("")]])[0] for manager in managers]
        for run, (_, total) in zip(runs, calls, strict=True):
            if total == "fails":
                run.on_llm_error(TimeoutError())
                continue
            usage = total and {"input_tokens": total - 1, "output_tokens": 1, "total_tokens": total}
            run.on_llm_end(
                LLMResult(generations=[[ChatGeneration(message=AIMessage("", usage_metadata=usage))]])
            )
        return dict(bill.tokens), dict(bill.failures)

    return attempt(f"model calls that all start before any ends, as (thread, tokens): {calls}", overlap)


@step(1)
def test_tokens(answer):
    got = billed(answer, [("li", 30), ("maya", 7), ("li", 12), ("maya", None)])
    got.part("tokens", lambda got: got[0]).equals({"li": 42, "maya": 7})


@step(2)
def test_failures(answer):
    got = billed(answer, [("li", "fails"), ("li", "fails"), ("maya", 7)])
    got.part("failures", lambda got: got[1]).equals({"li": 2})
