"""Build a SQL agent that answers in two requests.

The timetable is small, so the model need not spend requests on discovering it. Repair `build_agent`.

1. Of the toolkit's tools, offer the model `sql_db_query` alone.
2. Put the schema of `stations` and `trains` in the system prompt, as it is in the database that you are
   given. Say nothing there about any other table.
3. Make the results plain. A query that fails reaches the model with status "error" and the database's
   complaint. One that finds nothing gives the text "No rows.". Rows stay as the tool wrote them.

    sql_db_query(query="SELECT * FROM trains WHERE fare < 0")  ->  "No rows."
"""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain.chat_models import BaseChatModel
from langchain.messages import ToolMessage
from langchain_community.agent_toolkits import SQLDatabaseToolkit
from langchain_community.utilities import SQLDatabase
from langgraph.graph.state import CompiledStateGraph
from sqlalchemy import Engine


@wrap_tool_call
def plain_results(request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolMessage]) -> ToolMessage:
    return handler(request)


def build_agent(model: BaseChatModel, engine: Engine) -> CompiledStateGraph:
    """The agent can do whatever the engine can. The next lesson shows how to limit that."""
    toolkit = SQLDatabaseToolkit(db=SQLDatabase(engine), llm=model)
    return create_agent(model, [toolkit], system_prompt="Answer questions about trains.")
