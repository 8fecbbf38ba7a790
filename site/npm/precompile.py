"""Pack the standard library and the course's libraries as bytecode, which a browser then need not compile.

build.js runs this under Pyodide. A pack is a zip that is compressed whole, which halves its size.
"""

import io
import json
import marshal
import re
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from compression import zstd

WORK = Path("/work")
# Pyodide reads these from a zip of its own before any pack can be opened.
FOR_STARTING = {name.partition(".")[0] for name in sys.modules} | {"webbrowser"}
PYC_HEADER = MAGIC_NUMBER + bytes(12)  # flags, and the time and size of a source file that is not shipped
# Without its own source, anyio gives up lazy loading and imports a module that Pyodide lacks.
AS_SOURCE = re.compile(r"anyio/(abc/)?__init__\.py")
UNUSED = re.compile(
    r"^bin/|\.(pyi|pyx|pxd|c|h|a)$|/RECORD$|/sboms/|^numpy/.*tests/|^sqlalchemy/testing/"
    r"|^langsmith/(async_client|cli|integrations|resources|sandbox|testing|wrappers)\b|^pydantic/(v1/)?mypy"
    r"|^pygments/lexers/(?!(__init__|_mapping|diff|python)\.)"
)
SQUEEZE = {zstd.CompressionParameter.compression_level: 19, zstd.CompressionParameter.window_log: 25}


def zipped(files: dict[str, bytes], installed_at: str, compression: int) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", compression, compresslevel=9) as archive:
        for name, data in sorted(files.items()):
            if UNUSED.search(name):
                continue
            if name.endswith(".py") and not AS_SOURCE.fullmatch(name):
                code = compile(data, f"{installed_at}/{name}", "exec", dont_inherit=True)
                archive.writestr(f"{name}c", PYC_HEADER + marshal.dumps(code))
            else:
                archive.writestr(name, data)
    return buffer.getvalue()


def module_of(name: str) -> str:
    return re.split(r"[/.]", name)[0]


with ZipFile(WORK / "node_modules/pyodide/python_stdlib.zip") as archive:
    standard = {name: archive.read(name) for name in archive.namelist()}
first = {name: data for name, data in standard.items() if module_of(name) in FOR_STARTING}
(WORK / "out/python_stdlib.zip").write_bytes(zipped(first, "/lib", ZIP_DEFLATED))

modules = {}
for folder in sorted((WORK / "libraries").iterdir()):
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    modules[folder.name] = sorted({module_of(name) for name in files if name.endswith((".py", ".so"))})
    if folder.name == "core":
        files |= {name: data for name, data in standard.items() if name not in first}
    packed = zstd.compress(zipped(files, "/libraries", ZIP_STORED), options=SQUEEZE)
    (WORK / "out" / f"{folder.name}.pack").write_bytes(packed)
(WORK / "out/modules.json").write_text(json.dumps(modules))
