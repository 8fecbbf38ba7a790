"""Give a traveller only the file tools that they are allowed.

Each traveller has a folder of notes and a set of permissions. At present anyone can do anything, anywhere.

1. `file_tools` returns the toolkit's tools that `GRANTS` lists for these permissions, and no others. A
   permission that is not in `GRANTS` grants nothing.
2. The tools work in `folder`, and refuse any path that leads outside it.
3. `keep_notes` makes middleware that stops `write_file` from replacing a file that is already in `folder`,
   however its path is spelt. The model gets an error result that mentions `append`. Appending, new files
   and other tools go ahead. No result may reveal whether a file exists outside `folder`.
   Middleware sees the arguments before they are validated: `append="false"` must replace nothing. With any
   tool, a `file_path` that is missing, is not text, holds "\\0" or is 300 characters long must give an error
   result, not a crash.

Two calls in one reply can both find the same new name free. A lock would close that gap, but you need not.

    [each.name for each in file_tools(folder, {"write"})]  ->  ["write_file"]
"""

from collections.abc import Callable
from pathlib import Path

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest, wrap_tool_call
from langchain.messages import ToolMessage
from langchain.tools import BaseTool
from langchain_community.agent_toolkits import FileManagementToolkit

GRANTS = {"read": ["list_directory", "read_file"], "write": ["write_file"]}


def file_tools(folder: Path, permissions: set[str]) -> list[BaseTool]:
    # --- answer
    granted = {name for permission in permissions for name in GRANTS.get(permission, [])}
    return [each for each in FileManagementToolkit(root_dir=str(folder)).get_tools() if each.name in granted]
    # --- stub
    # return FileManagementToolkit().get_tools()
    # --- end


def keep_notes(folder: Path) -> AgentMiddleware:
    @wrap_tool_call
    def guard(request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolMessage]) -> ToolMessage:
        # --- answer
        call = request.tool_call
        # The arguments are not validated yet: the path may be missing, and the text "false" is truthy.
        replaces = call["name"] == "write_file" and call["args"].get("append") is not True
        try:
            path = (folder / str(call["args"].get("file_path"))).resolve()
            if not (replaces and path.is_relative_to(folder.resolve()) and path.is_file()):
                return handler(request)
            text = "That file exists. Send append=true to add to it, or choose another name."
        except (OSError, ValueError):  # too long, or it holds a NUL
            text = "That path cannot be used. Choose a short, plain name."
        return ToolMessage(text, tool_call_id=call["id"], status="error")
        # --- stub
        # return handler(request)
        # --- end

    return guard
