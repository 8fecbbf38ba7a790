"""The index's advice reaches a student through the grader, and only for the mistake that they made."""

import pytest

BULLETED = '''
@tool(parse_docstring=True)
def platform(train: str) -> str:
    """Give a train's platform.

    Args:
        - train (str): Its number.
    """
'''
BLOCKS = """
import json
from langchain.messages import ToolMessage
message = ToolMessage([{"type": "text", "text": "73"}], tool_call_id="1")
json.loads(message.content)
"""
SLIPS = [
    ("from langchain.agents import create_agent\ncreate_agent(\n    None, prompt='Hi.')", "`system_prompt`"),
    (BULLETED, "`name: text`, with no bullet"),
    (BLOCKS, "a list of blocks"),
    ("from mcp.server.fastmcp import FastMCP", "Keep the course's pins"),
    ("from langchain_mcp_adapters.client import MultiServerMCPClient", "import MCPAdapter"),
    ("await ticket_price.ainvoke({'train': 'G1'})", "inside an `async def`"),
    ("async with open('f') as file:\n    pass", "inside an `async def`"),
    ("%pip install langchain", "already installed"),
    ("!pip install -q langchain", "already installed"),
    ("%load_ext autoreload", "a command to the notebook"),
    ("display(ticket_price)", "Use `print`"),
]


def feedback_on(addition, runner, exercise):
    solution = (exercise.root / exercise.solution).read_text(encoding="utf-8")
    return runner.grade(exercise, f"{solution}\n{addition}\n".encode()).steps[0].failure


@pytest.mark.parametrize(("slip", "advice"), SLIPS, ids=[advice for _, advice in SLIPS])
def test_a_listed_mistake_is_explained(slip, advice, runner, first_tool):
    failure = feedback_on(slip, runner, first_tool)
    assert advice in failure.advice
    assert "schema" not in failure.advice
    assert "a file of yours" not in failure.advice


def test_a_misspelt_keyword_of_any_other_function_gets_no_guess(runner, first_tool):
    failure = feedback_on("def total(fare): ...\ntotal(fares=73)", runner, first_tool)
    assert "unexpected keyword argument 'fares'" in failure.got
    assert failure.advice == ""
