"""The part of ormsgpack that LangGraph's checkpoints use, over msgpack."""

from collections.abc import Callable
from enum import Enum
from typing import Any

import msgpack  # type: ignore[import-not-found]

Ext = msgpack.ExtType
MsgpackEncodeError = TypeError
# msgpack behaves as if all of these were set, and LangGraph always sets them.
OPT_NON_STR_KEYS = OPT_REPLACE_SURROGATES = 0
OPT_PASSTHROUGH_DATACLASS = OPT_PASSTHROUGH_DATETIME = OPT_PASSTHROUGH_ENUM = OPT_PASSTHROUGH_UUID = 0


def packb(value: Any, *, default: Callable[[Any], Any], option: int = 0) -> bytes:
    def simplify(item: Any) -> Any:
        """ormsgpack packs tuples and most subclasses, but leaves enums and named tuples to `default`."""
        if type(item) is tuple:
            return list(item)
        base = next((base for base in (str, int, list, dict) if isinstance(item, base)), None)
        return default(item) if base is None or isinstance(item, Enum) else base(item)

    return bytes(msgpack.packb(value, default=simplify, strict_types=True, unicode_errors="replace"))


def unpackb(data: bytes, *, ext_hook: Callable[[int, bytes], Any] = Ext, option: int = 0) -> Any:
    return msgpack.unpackb(data, ext_hook=ext_hook, strict_map_key=False)
