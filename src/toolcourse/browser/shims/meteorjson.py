"""The part of meteorjson that LangGraph's SQLite checkpoints use, over json."""

import json
from typing import Any

loads = json.loads


def dumps(value: Any, **_: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
