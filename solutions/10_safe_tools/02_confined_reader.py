"""Keep a file reader inside its folder.

`read_notice` looks for ".." in the name. It refuses a harmless file, and reads any other on the machine.
Repair it. `root` may be a relative path, and to refuse is to give the model an error result. Each of steps
2 to 4 also needs ordinary notices to be read.

1. Read the `.txt` and `.md` files in `root` and its folders, as UTF-8. A path may use ".." within `root`.
2. Refuse a path that is outside `root` at any step, whether by "..", an absolute path or a link. That
   includes "../staff/../notices/luggage.txt", which would tell a stranger that there is a `staff` folder.
   A symbolic link counts as the place that it leads to, under the rules of all four steps. Refuse one that
   loops, on any Python: `resolve` raises `RuntimeError` for it before 3.13, and `OSError` since.
3. Refuse other kinds of file, and anything hidden: a file or folder below `root` whose name starts with a
   dot, and all that is in such a folder. `root` itself may be in a hidden folder.
4. Refuse what cannot be read: a missing file, a folder, a file that is not UTF-8, an impossible name. Use
   the text `REFUSAL` for every refusal, so that none gives away what exists, or where.

    make_reader(Path("notices")).invoke({"name": "fares..old.txt"})  ->  the text of fares..old.txt
"""

from pathlib import Path

from langchain.tools import BaseTool, ToolException, tool

REFUSAL = "There is no such notice."


def make_reader(root: Path) -> BaseTool:
    @tool
    def read_notice(name: str) -> str:
        """Read a passenger notice, by its path in the notices folder."""
        # --- answer
        try:
            target = base = root.resolve()
            for part in Path(name).parts:
                target = (target / part).resolve(strict=True)
                below = target.relative_to(base)  # raises ValueError for a place outside
                if any(each.startswith(".") for each in below.parts):
                    raise ToolException(REFUSAL)
            if target.suffix in (".txt", ".md"):
                return target.read_text(encoding="utf-8")
        except (OSError, RuntimeError, ValueError):
            pass
        raise ToolException(REFUSAL)
        # --- stub
        # if ".." in name:
        #     raise ToolException(f"{name} is outside {root}.")
        # return (root / name).read_text(encoding="utf-8")
        # --- end

    read_notice.handle_tool_error = True
    return read_notice
