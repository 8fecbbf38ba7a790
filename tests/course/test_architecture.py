import ast

import pytest

from toolcourse import catalog

PACKAGE = catalog.course_root() / "src" / "toolcourse"
# A module may import from its own part and from lower layers only.
LAYERS = [
    {"errors"},
    {"markers", "files", "kit"},
    {"catalog"},
    {"mistakes", "submission"},
    {"contents"},
    {"assignment", "wheel"},
    {"grading"},
    {"student", "classroom", "publish"},
    {"cli"},
    {"__main__", "__init__"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                if dotted.startswith("toolcourse."):
                    yield dotted.split(".")[1]


@pytest.mark.parametrize(
    "part", sorted({path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")})
)
def test_imports_run_one_way(part):
    own = part.removesuffix(".py")
    for path in [PACKAGE / part] if part.endswith(".py") else (PACKAGE / part).rglob("*.py"):
        assert [
            other for other in imported_parts(path) if other != own and LEVEL[other] >= LEVEL[own]
        ] == [], path
