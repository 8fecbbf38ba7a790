"""The part of meteorjson that LangGraph's SQLite store uses, over json."""

import json
from typing import Any

loads = json.loads


class Fragment:
    """JSON that is already encoded. The store asks whether it has one, and never makes one."""


def dumps(value: Any, **_: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
