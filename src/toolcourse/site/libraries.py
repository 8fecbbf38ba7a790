"""Fetch the course's libraries for Python in the browser, at the versions that are installed here."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from toolcourse.site.programs import run, run_module

# These two follow the Pyodide release in site/npm/package.json.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0"

WANTED = ["httpx", "langchain", "pytest", "python-dotenv", "tzdata"]
# With no wheel for the browser. browser/shims stands in for the first two, and nothing needs the others.
LEFT_OUT = {"meteorjson", "ormsgpack", "httpx2-jsfetch", "zstandard"}
FOR_SHIMS = ["msgpack==1.2.4"]
PURE_PART_ONLY = {"pyyaml"}  # no wheel for the browser either, but it works without its compiled part


def pins() -> list[str]:
    """What is wanted and all that it requires, as `name==version`."""
    browser = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix", "extra": ""}
    browser |= {"python_version": PYTHON, "python_full_version": f"{PYTHON}.0"}
    versions: dict[str, str] = {}
    waiting = list(WANTED)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in versions and name not in LEFT_OUT:
            installed = distribution(name)
            versions[name] = installed.version
            required = map(Requirement, installed.requires or [])
            waiting += [each.name for each in required if not each.marker or each.marker.evaluate(browser)]
    return sorted([*FOR_SHIMS, *(f"{name}=={version}" for name, version in versions.items())])


def install(target: Path) -> None:
    everything = pins()
    pure = [pin for pin in everything if pin.partition("==")[0] in PURE_PART_ONLY]
    _install(pure, target, "x86_64-manylinux_2_28", "manylinux_2_28_x86_64")
    for compiled in target.rglob("*.so"):
        compiled.unlink()
    _install(
        [pin for pin in everything if pin not in pure], target, f"wasm32-{PLATFORM}", f"{PLATFORM}_wasm32"
    )


def _install(wanted: list[str], target: Path, uv_platform: str, pip_platform: str) -> None:
    """An environment that uv made has no pip, and one that pip filled may have no uv."""
    options = ["--target", str(target), "--no-deps", "--only-binary", ":all:", "--python-version", PYTHON]
    if shutil.which("uv"):
        options += ["--python", sys.executable, "--python-platform", uv_platform, "--link-mode", "copy"]
        run("uv", "pip", "install", *options, *wanted, cwd=target.parent)
    else:
        options += ["--no-compile", "--platform", pip_platform]
        run_module("pip", "install", *options, *wanted, cwd=target.parent)
