"""Say which further libraries and recordings some code needs, and install them once they have arrived.

The first pack holds most of the standard library, so this imports only what Pyodide starts with.
"""

import ast
import contextlib
import importlib
import io
import json
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

INDEX = Path("/course/packs.json")  # written by toolcourse.site.runtime


def index() -> Any:
    return json.loads(INDEX.read_bytes())


def needed(sources: Iterable[str]) -> str:
    """As JSON, the address of each pack that the code calls for, and the folder that it goes into."""
    used: dict[str, set[str]] = {"modules": set(), "names": set(), "texts": set()}
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # running it will say
            for node in ast.walk(ast.parse(source)):
                _note(node, used)
    return json.dumps(
        {
            address: offer["into"]
            for address, offer in index()["offers"].items()
            if any(words.intersection(offer.get(kind, ())) for kind, words in used.items())
        }
    )


def _note(node: ast.AST, used: dict[str, set[str]]) -> None:
    match node:
        case ast.Import(names=aliases):
            used["modules"].update(alias.name.partition(".")[0] for alias in aliases)
        case ast.ImportFrom(module=str(module)):
            used["modules"].add(module.partition(".")[0])
            used["names"].update(module.split("."))
        case ast.alias(name=name) | ast.Attribute(attr=name) | ast.Name(id=name):
            used["names"].update(name.split("."))
        case ast.Constant(value=str(text)):
            used["texts"].add(text)


def install(download: Any, folder: str) -> None:
    """`download` is a JavaScript buffer with a zip in it, which may be compressed whole."""
    data = download.to_bytes()
    if not data.startswith(b"PK"):
        data = importlib.import_module("compression.zstd").decompress(data)  # which only Python 3.14 has
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.extractall(folder)
    importlib.invalidate_caches()
    if Path(folder, "numpy").is_dir():
        _look_for_numpy_again()


def _look_for_numpy_again() -> None:
    """LangChain's modules look once, as they load, which may have been before NumPy arrived."""
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("_HAS_NUMPY") is False:
            importlib.reload(module)
