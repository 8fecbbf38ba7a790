"""One encyclopedia, two languages.

Travellers ask in English and in Chinese, and the assistant should have one Wikipedia tool for both.

1. Return what `WikipediaAPIWrapper` gives for the best matching page alone, cut to `MAX_CHARS` characters.
2. Add an argument `language`, which the schema limits to "en" (the default) and "zh". Each call asks that
   language's Wikipedia, whatever was asked before. Set the language and do the lookup in one hold of `LOCK`.
3. When Wikipedia cannot be reached, or does not reply in JSON, its client raises a `RequestException`.
   Turn that into an error result with the word "unavailable" in it, and catch no other exception.

The lock surrounds a client with no timeout, so one request that hangs would hold up every other lookup. That
cannot be mended here, and is a reason to call the API yourself, as the next lesson does.

    encyclopedia.invoke({"query": "西湖", "language": "zh"})  ->  "Page: 西湖\\nSummary: 西湖是..."
"""

import threading
import warnings
from typing import Literal

from langchain.tools import ToolException, tool
from requests import RequestException

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message="`langchain-community` is being sunset")
    from langchain_community.utilities import WikipediaAPIWrapper

MAX_CHARS = 150
LOCK = threading.Lock()  # an agent runs parallel calls in threads


# --- answer
@tool
def encyclopedia(query: str, language: Literal["en", "zh"] = "en") -> str:
    """Look up a place or a subject on Wikipedia. Write the query in the language that you choose."""
    with LOCK:
        # Making an API wrapper is what sets the language, for the whole process.
        wrapper = WikipediaAPIWrapper(lang=language, top_k_results=1, doc_content_chars_max=MAX_CHARS)
        try:
            return wrapper.run(query)
        except RequestException as error:
            raise ToolException("Wikipedia is unavailable. Tell the user to try later.") from error


encyclopedia.handle_tool_error = True
# --- stub
# wrapper = WikipediaAPIWrapper()
#
#
# @tool
# def encyclopedia(query: str) -> str:
#     """Look up a place or a subject on Wikipedia."""
#     with LOCK:
#         return wrapper.run(query)
# --- end
