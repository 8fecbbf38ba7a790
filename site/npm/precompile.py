"""Pack the standard library and the course's libraries as bytecode, which a browser then need not compile.

build.js runs this under Pyodide.
"""

import marshal
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

WORK = Path("/work")
PYC_HEADER = MAGIC_NUMBER + bytes(12)  # flags, and the time and size of a source file that is not shipped
# Without its own source, anyio gives up lazy loading and imports a module that Pyodide lacks.
AS_SOURCE = re.compile(r"anyio/(abc/)?__init__\.py")
UNUSED = re.compile(r"^bin/|\.(pyi|c)$|/RECORD$|^pygments/lexers/(?!(__init__|_mapping|diff|python)\.)")


def pack(files: dict[str, bytes], archive_name: str, installed_at: str) -> None:
    with ZipFile(WORK / "out" / archive_name, "w", ZIP_DEFLATED, compresslevel=9) as archive:
        for name, data in sorted(files.items()):
            if UNUSED.search(name):
                continue
            if name.endswith(".py") and not AS_SOURCE.fullmatch(name):
                code = compile(data, f"{installed_at}/{name}", "exec", dont_inherit=True)
                archive.writestr(f"{name}c", PYC_HEADER + marshal.dumps(code))
            else:
                archive.writestr(name, data)


with ZipFile(WORK / "node_modules/pyodide/python_stdlib.zip") as standard:
    pack({name: standard.read(name) for name in standard.namelist()}, "python_stdlib.zip", "/lib")

libraries = WORK / "libraries"
paths = (path for path in libraries.rglob("*") if path.is_file())
pack({str(path.relative_to(libraries)): path.read_bytes() for path in paths}, "libraries.zip", "/libraries")
