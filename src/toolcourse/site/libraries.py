"""Fetch the course's libraries for Python in the browser, at the versions in requirements.txt."""

import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from toolcourse.course.catalog import course_root
from toolcourse.files import write_atomically
from toolcourse.site.programs import run, run_module

# These two follow the Pyodide release in site/npm/package.json.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0"
BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "os_name": "posix",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.0",
}


@dataclass(frozen=True)
class Pack:
    """Libraries that a page downloads together, when code imports one of them or uses one of `names`."""

    wanted: tuple[str, ...]
    names: tuple[str, ...] = ()  # of things elsewhere that import these libraries


CORE = "core"  # the one pack that is always loaded
PACKS = {
    CORE: Pack(("httpx", "langchain", "langgraph-checkpoint-sqlite", "pytest", "python-dotenv", "tzdata")),
    "openai": Pack(("langchain-openai",), ("chat_model", "recorded_model", "scripted_model")),
    "community": Pack(("langchain-community",)),
    "classic": Pack(("langchain-classic",), ("SQLDatabaseToolkit", "load_tools")),
    "sql": Pack(("sqlalchemy",), ("SQLDatabase", "SQLDatabaseToolkit", "load_tools")),
    "web": Pack(("aiohttp", "langchain-tavily", "wikipedia"), ("WikipediaAPIWrapper", "load_tools")),
    "html": Pack(("beautifulsoup4",), ("wikipedia", "WikipediaAPIWrapper", "load_tools")),
    "mcp": Pack(("fastmcp",), ("mcp",)),
    "numbers": Pack(("bm25s", "numpy"), ("InMemoryVectorStore", "RecordedEmbeddings")),
}
LEFT_OUT = {
    # With no wheel for the browser. browser/shims and browser/absent.py stand in for those that are imported.
    *("caio", "cryptography", "httpx2-jsfetch", "meteorjson", "ormsgpack", "sqlite-vec", "tiktoken"),
    *("watchfiles", "zstandard"),
    # For FastMCP's own command, and for signing in to a server over a network.
    *("aiofile", "cyclopts", "dnspython", "joserfc", "pyjwt", "pyperclip"),
}
FOR_SHIMS = ["msgpack==1.2.4"]
# No wheel for the browser either, but their Python files are enough, so those are copied from here.
COPIED = {"frozenlist", "multidict", "propcache", "pyyaml", "wikipedia", "yarl"}
PRETTY_PRINTER = "IPython/lib/pretty.py"  # shows a cell's value as a notebook does, and needs nothing else


def pins(pack: str) -> list[str]:
    """What a pack wants and all that it requires, as `name==version`, without what another pack is for."""
    elsewhere = {name for other in PACKS.keys() - {pack} for name in PACKS[other].wanted}
    required = _with_requirements(PACKS[pack].wanted, LEFT_OUT | elsewhere)
    return sorted([*required, *FOR_SHIMS] if pack == CORE else required - set(pins(CORE)))


def contents() -> str:
    """All that decides what `install` fetches."""
    return repr([distribution("ipython").version, *((pack, pins(pack)) for pack in PACKS)])


def install(folder: Path) -> None:
    """Each pack goes in a folder of its name."""
    folder.mkdir()
    for pack in PACKS:
        names = {pin.partition("==")[0]: pin for pin in pins(pack)}
        _install([pin for name, pin in names.items() if name not in COPIED], folder / pack)
        for name in names.keys() & COPIED:
            _copy(name, r".*\.py|.*/METADATA", folder / pack)
    _copy("ipython", PRETTY_PRINTER, folder / CORE)


@cache
def locked() -> dict[str, str]:
    """The version that requirements.txt gives each library on the browser's Python."""
    lines = (course_root() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pinned = [Requirement(line.partition(" #")[0]) for line in lines if line[:1].isalnum()]
    return {
        canonicalize_name(each.name): str(each.specifier).removeprefix("==")
        for each in pinned
        if not each.marker or each.marker.evaluate(BROWSER)
    }


def _version(name: str) -> str:
    return locked().get(name) or distribution(name).version


def _copy(name: str, pattern: str, target: Path) -> None:
    for file in distribution(name).files or []:
        if re.fullmatch(pattern, file.as_posix()):
            write_atomically(target / file, file.read_binary())


def _with_requirements(wanted: tuple[str, ...], left_out: set[str]) -> set[str]:
    seen: set[tuple[str, str]] = set()
    waiting = [(name, "") for name in wanted]
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) in seen or name in left_out:
            continue
        seen.add((name, extra))
        for each in map(Requirement, distribution(name).requires or []):
            if not each.marker or each.marker.evaluate(BROWSER | {"extra": extra}):
                waiting += [(canonicalize_name(each.name), part) for part in ("", *each.extras)]
    return {f"{name}=={_version(name)}" for name, _ in seen}


def _install(wanted: list[str], target: Path) -> None:
    """An environment that uv made has no pip, and one that pip filled may have no uv."""
    options = ["--target", str(target), "--no-deps", "--only-binary", ":all:", "--python-version", PYTHON]
    if shutil.which("uv"):
        options += ["--python", sys.executable, "--python-platform", f"wasm32-{PLATFORM}"]
        options += ["--link-mode", "copy"]
        run("uv", "pip", "install", *options, *wanted, cwd=target.parent)
    else:
        options += ["--no-compile", "--platform", f"{PLATFORM}_wasm32"]
        run_module("pip", "install", *options, *wanted, cwd=target.parent)
