"""Keep a file reader inside its folder.

`read_notice` looks for ".." in the name. It refuses a harmless file, and reads any other on the machine.
Repair it. `root` may be a relative path, and to refuse is to give the model an error result.

1. Read any `.txt` or `.md` file that is really inside `root`, as UTF-8, however its path is spelt.
2. Refuse any path that leads outside `root`, whether by "..", an absolute path or a symbolic link.
3. Refuse other kinds of file, such as `.env`, even inside `root`. For a link, go by what it leads to.
4. Refuse what cannot be read: a missing file, a folder, a file that is not UTF-8, an impossible name. Use the
   text `REFUSAL` for every refusal, so that none gives away what exists, or where.

    make_reader(Path("notices")).invoke({"name": "2027/../fares..old.txt"})  ->  the text of fares..old.txt
"""

from pathlib import Path

from langchain.tools import BaseTool, ToolException, tool

REFUSAL = "There is no such notice."


def make_reader(root: Path) -> BaseTool:
    @tool
    def read_notice(name: str) -> str:
        """Read a passenger notice, by its path in the notices folder."""
        if ".." in name:
            raise ToolException(f"{name} is outside {root}.")
        return (root / name).read_text(encoding="utf-8")

    read_notice.handle_tool_error = True
    return read_notice
