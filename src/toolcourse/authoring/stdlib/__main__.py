"""Write the table. Typeshed proposes each entry, and a real Python of each version has to confirm it."""

import json
import subprocess
import sys

from toolcourse.authoring.stdlib import probe, typeshed
from toolcourse.grading.portable import table
from toolcourse.grading.portable.problems import VERSIONS

LABELS = [f"{major}.{minor}" for major, minor in VERSIONS]
USAGE = f"Name one interpreter for each of Python {', '.join(LABELS)}, in that order."


def main(pythons: list[str]) -> None:
    if [
        _run(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])") for python in pythons
    ] != LABELS:
        sys.exit(USAGE)
    libraries = typeshed.read(VERSIONS)
    missing = _confirmed(_proposals(libraries), pythons)
    classes = {entry.partition("(")[0].rpartition(".")[0] for entry in missing}
    results = {
        name: result for name, result in libraries[0].results.items() if result.removesuffix("[]") in classes
    }
    sections = [_section("missing", missing), _section("results", results)]
    table.FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")
    print(f"Wrote {len(missing)} differences to {table.FILE}.")


def _proposals(libraries: list[typeshed.Library]) -> dict[str, list[bool]]:
    """Each public entry that may differ, and whether typeshed gives it to each version."""
    proposals = {module: [True] * len(libraries) for module in typeshed.modules_with_limits()}
    for name in set().union(*(library.names for library in libraries)):
        present = [name in library.names for library in libraries]
        if not all(present):
            proposals[name] = present
        elif all(name in library.keywords for library in libraries):
            accepted = [library.keywords[name] for library in libraries]
            for keyword in set().union(*accepted) - {"**"}:
                entry = f"{name}({keyword})"
                present = [keyword in each or "**" in each for each in accepted]
                if not all(present):
                    # Some that typeshed calls positional take a keyword too, so only a Python may say no.
                    pairs = zip(present, libraries, strict=True)
                    proposals[entry] = [said or entry in library.positional for said, library in pairs]
    return {entry: present for entry, present in proposals.items() if "._" not in f".{entry}"}


def _confirmed(proposals: dict[str, list[bool]], pythons: list[str]) -> dict[str, list[str]]:
    asked = json.dumps(sorted({*proposals, *(entry.partition("(")[0] for entry in proposals)}))
    replies = [json.loads(_run(python, probe.__file__, given=asked)) for python in pythons]
    missing: dict[str, list[str]] = {}
    for entry, in_typeshed in sorted(proposals.items()):
        function, _, keyword = entry.partition("(")
        if keyword and not all(reply[function] for reply in replies):
            continue
        seen = zip(LABELS, replies, in_typeshed, strict=True)
        lacking = [
            label for label, reply, said in seen if not (said if reply[entry] is None else reply[entry])
        ]
        said_by_parent = missing.get(entry.rpartition(".")[0]) == lacking
        if 0 < len(lacking) < len(LABELS) and not said_by_parent:
            missing[entry] = lacking
    return missing


def _run(python: str, *arguments: str, given: str = "") -> str:
    done = subprocess.run([python, "-I", "-S", *arguments], input=given, text=True, stdout=subprocess.PIPE)
    done.check_returncode()
    return done.stdout.strip()


def _section(title: str, entries: dict[str, str] | dict[str, list[str]]) -> str:
    """JSON with one entry a line, so that a change to the table can be read."""
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(entries.items())]
    return f'"{title}": {{\n' + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    main(sys.argv[1:])
