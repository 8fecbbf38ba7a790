"""Ask the running Python which entries it has. Pythons without the course run this file as a script."""

import inspect
import json
import pkgutil
import sys
import warnings


def has(entry: str) -> bool | None:
    """Whether `name` or `name(keyword)` works here. None if the function does not tell its keywords."""
    name, _, keyword = entry.removesuffix(")").partition("(")
    try:
        with warnings.catch_warnings(action="ignore"):
            found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    if not keyword:
        return True
    try:
        signature = inspect.signature(found)
    except (TypeError, ValueError, AttributeError):
        return None
    if keyword in signature.parameters:
        return signature.parameters[keyword].kind is not inspect.Parameter.POSITIONAL_ONLY
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    return None if takes_any else False


if __name__ == "__main__":
    json.dump({entry: has(entry) for entry in json.load(sys.stdin)}, sys.stdout)
