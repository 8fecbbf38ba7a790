"""Importing any module of the package changes no logging, runs nothing and reaches nothing."""

import json
import os
import subprocess
import sys

from toolcourse.course import environment

# Libraries set up their own logging as they load. So a deed is put down to the innermost module being loaded.
WATCHER = """
import importlib, json, logging, os, pkgutil, sys
from langchain_core.callbacks.manager import AsyncCallbackManager, CallbackManager

deeds = set()

def note(deed):
    frame = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame and frame.f_globals["__name__"].startswith("toolcourse"):
        deeds.add(f"{frame.f_globals['__name__']}: {deed}")

def watch(owner, *names):
    for name in names:
        def watched(*args, _real=getattr(owner, name), _name=name, **kwargs):
            note(_name)
            return _real(*args, **kwargs)
        setattr(owner, name, watched)

watch(logging, "basicConfig", "disable", "captureWarnings")
watch(logging.Logger, "setLevel", "addFilter", "addHandler", "removeHandler")
watch(CallbackManager, "configure")  # every run of a tool, model or chain starts here
watch(AsyncCallbackManager, "configure")
OUTWARD = ("socket.connect", "socket.bind", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.fork")
sys.addaudithook(lambda event, _: note(event) if event in OUTWARD else None)
sys.addaudithook(lambda event, args: note(f"sets {os.fsdecode(args[0])}") if event == "os.putenv" else None)

import toolcourse
for module in pkgutil.walk_packages(toolcourse.__path__, "toolcourse."):
    if module.name != "toolcourse.__main__":
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:  # a library of another system, or of the browser
            assert not error.name.startswith("toolcourse"), error
print(json.dumps(sorted(deeds)))
"""


def test_the_only_effect_is_that_the_kit_turns_tracing_off(tmp_path):
    fresh = {name: value for name, value in os.environ.items() if name not in environment.OFFLINE}
    done = subprocess.run(
        [sys.executable, "-c", WATCHER], cwd=tmp_path, env=fresh, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    allowed = {
        f"toolcourse.kit: sets {name}" for name in environment.UNTRACED | environment.FASTMCP_READS_NO_FILE
    }
    assert set(json.loads(done.stdout)) == allowed
