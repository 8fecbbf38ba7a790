"""Repair a fallback that never takes over.

During an outage, travellers were shown the provider's error as the answer, and the spare was never asked.

1. On a `ModelError` whose `is_retryable` is true, ask the main model three times in all, and then the spare.
   The spare gets three tries too, and if it fails as well, the run raises its error. The first wait is
   about `delay` seconds.
2. Any other exception ends the run at once, with no retry and no spare.

    create_agent(main, middleware=steady(spare, delay=1))  ->  main, main, main, spare
"""

from langchain.agents.middleware import AgentMiddleware, ModelFallbackMiddleware, ModelRetryMiddleware
from langchain.chat_models import BaseChatModel
from langchain_core.exceptions import ModelError


def steady(spare: BaseChatModel, delay: float) -> list[AgentMiddleware]:
    # --- answer
    def may_pass(error: Exception) -> bool:
        return isinstance(error, ModelError) and error.is_retryable

    retry = ModelRetryMiddleware(max_retries=2, retry_on=may_pass, on_failure="error", initial_delay=delay)
    return [ModelFallbackMiddleware(spare, fallback_on=may_pass), retry]
    # --- stub
    # return [ModelFallbackMiddleware(spare), ModelRetryMiddleware(initial_delay=delay)]
    # --- end
