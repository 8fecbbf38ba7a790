"""What differs between the supported Pythons' standard libraries, as `authoring.stdlib` derived it."""

import json
from pathlib import Path

FILE = Path(__file__).with_name("stdlib.json")
_TABLE = json.loads(FILE.read_bytes())

# The versions that lack each module, name or method, and each keyword, which is written `function(keyword)`.
MISSING: dict[str, list[str]] = _TABLE["missing"]
# The class of what a function or property gives. One that ends in `[]` is an iterator of them.
RESULTS: dict[str, str] = _TABLE["results"]
