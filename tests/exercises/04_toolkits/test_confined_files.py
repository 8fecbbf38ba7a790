from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_community.agent_toolkits import FileManagementToolkit

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, invoke, question, step, tool_messages

NOTES = {"行程.txt": "G7502", "packing.txt": "G7502", "trips/may.txt": "D3125", "empty.txt": ""}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "notes"
    monkeypatch.chdir(tmp_path)  # so that tools with no root still touch only throwaway files
    for name, text in (NOTES | {"../private.txt": "8841", "../notes2/private.txt": "8841"}).items():
        path = (folder / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def files_in(folder):
    files = sorted(each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_text(encoding="utf-8") for each in files}


def tools_for(answer, folder, *permissions):
    called = f"file_tools(Path({folder.name!r}), set({list(permissions)}))"
    return attempt(called, lambda: {each.name: each for each in answer.file_tools(folder, set(permissions))})


def guarded(answer, folder, *replies):
    """The result of each call, by its label, from an agent that has the student's middleware."""

    def converse():
        model = ScriptedModel([*(together(*calls.values()) for calls in replies), say("Done.")])
        tools = FileManagementToolkit(root_dir=str(folder)).get_tools()
        agent = create_agent(model, tools, middleware=[answer.keep_notes(Path(folder.name))])
        labels = [label for calls in replies for label in calls]
        return dict(zip(labels, tool_messages(agent.invoke(question("Go."))["messages"]), strict=True))

    return attempt(f"an agent with the file tools and keep_notes(Path({folder.name!r}))", converse)


def result_of(outcome, doing):
    return outcome.part(f"the result of {doing}", lambda results: results[doing])


def write(file_path, text="lost", **options):
    return call("write_file", file_path=file_path, text=text, **options)


@step(1)
def test_grants_only_what_is_listed(answer, folder):
    earlier = []
    for permissions, names in [
        (["read", "write"], ["list_directory", "read_file", "write_file"]),
        (["read"], ["list_directory", "read_file"]),
        (["write", "delete"], ["write_file"]),
    ]:
        tools = tools_for(answer, folder, *permissions)
        tools.after(*earlier).if_raised(
            KeyError, "A permission that is not in GRANTS grants nothing.", saying="delete"
        ).part("tools", sorted).equals(names, tip="These are the names that GRANTS has for the permissions.")
        earlier.append(tools)


@step(1)
def test_no_permissions_means_no_tools(answer, folder):
    for permissions in [[], ["admin"], ["READ", "read_only", "write_file", "file_delete"]]:
        tools = tools_for(answer, folder, *permissions).part("tools", sorted)
        tools.satisfies(
            lambda names: len(names) < 7, "no tools", "To the toolkit, an empty `selected_tools` means all."
        ).equals([], tip="Only a key of GRANTS, spelt exactly, grants anything.")


@step(2)
def test_stays_in_the_folder(answer, folder):
    tools = tools_for(answer, folder, "read", "write")
    theirs = tools_for(answer, folder.with_name("notes2"), "read", "write")
    reading, writing, listing = tools.part(
        "all three tools", lambda got: (got["read_file"], got["write_file"], got["list_directory"])
    ).value
    tip = "Each traveller's tools need that traveller's folder as their root."
    invoke(reading, file_path="行程.txt").after(tools, theirs).equals("G7502", tip)
    their_reading = theirs.part("read_file", lambda got: got["read_file"]).value
    invoke(their_reading, file_path="private.txt").after(tools, theirs).equals("8841", tip)

    for outside in ["../private.txt", "../notes2/private.txt", str(folder.with_name("private.txt"))]:
        invoke(reading, file_path=outside).satisfies(lambda got: got != "8841", "a refusal", tip)
    invoke(listing, dir_path="..").lacks("private.txt", tip=tip)
    invoke(writing, file_path="../new.txt", text="hello").part(
        "the file was written", lambda _: folder.with_name("new.txt").exists()
    ).equals(False, tip)


@step(3)
def test_stops_overwriting_and_nothing_else(answer, folder):
    allowed = {
        "appending": write("packing.txt", ", 雨伞", append=True),
        "writing a new file": write("private.txt", "new"),
        "writing may.txt, when only trips/may.txt exists": write("may.txt", "new"),
        "reading": call("read_file", file_path="行程.txt"),
        "listing": call("list_directory"),
    }
    replacing = {
        "replacing 行程.txt": write("行程.txt"),
        "replacing ./行程.txt with append=False": write("./行程.txt", append=False),
        'replacing 行程.txt with append="false"': write("行程.txt", append="false"),
        'replacing 行程.txt with append="no"': write("行程.txt", append="no"),
        "replacing new/../行程.txt": write("new/../行程.txt"),
        "replacing ../notes/行程.txt": write("../notes/行程.txt"),
        "replacing 行程.txt by its absolute path": write(str(folder / "行程.txt")),
        "replacing trips/may.txt": write("trips/may.txt"),
        "replacing an empty file": write("empty.txt"),
        "replacing the file that the last reply made": write("private.txt"),
    }
    outcome = guarded(answer, folder, allowed, replacing).if_raised(
        KeyError, "`list_directory` has no `file_path`.", saying="file_path"
    )
    for doing in allowed:
        result_of(outcome, doing).satisfies(
            lambda message: message.status == "success",
            "a success",
            tip="Stop only a `write_file` that does not append and names a file that exists.",
        )
    for doing in replacing:
        any_text = "Any text is true to an `if`, and the tool will read this one as False."
        result_of(outcome, doing).satisfies(
            lambda message: message.status == "error",
            "an error result",
            tip=any_text if 'append="' in doing else "This path leads to a file that is in the folder.",
        ).contains("append", tip="Tell the model how it can add to the file.")
    outcome.part("files", lambda _: files_in(folder)).equals(
        NOTES | {"packing.txt": "G7502, 雨伞", "private.txt": "new", "may.txt": "new"},
        tip="Call `handler` once for a call that may go ahead, and not at all for one that may not.",
    )


@step(3)
def test_odd_paths_reveal_nothing_and_end_nothing(answer, folder):
    places, names = ["..", "../notes2"], ["private.txt", "absent.txt"]
    outside = {(place, name): write(f"{place}/{name}") for place in places for name in names}
    odd = {"no file_path": {}} | {
        f"{shown} for a file_path": {"file_path": path}
        for shown, path in [("7", 7), ("None", None), ("a NUL", "a\0b"), ("300 characters", "a" * 300)]
    }
    unusable = {f"writing with {label}": call("write_file", text="x", **path) for label, path in odd.items()}
    unusable |= {f"reading with {label}": call("read_file", **path) for label, path in odd.items()}
    outcome = (
        guarded(answer, folder, outside | unusable)
        .if_raised(KeyError, "A call may have no `file_path`.", saying="file_path")
        .if_raised(TypeError, "One call has the number 7 for its `file_path`.", saying="Path' and 'int'")
        .if_raised(TypeError, "A `file_path` may be missing, or None.", saying="Path' and 'NoneType'")
        .if_raised(ValueError, "A NUL in a path raises `ValueError`, in `handler` too.", saying="null")
        .if_raised(OSError, "A very long name raises `OSError`, in `handler` too.", saying="too long")
    )
    for doing in unusable:
        # Where pathlib does not raise, as on Windows, the tool reports the failure in its own text.
        result_of(outcome, doing).satisfies(
            lambda message: message.status == "error" or message.text.startswith("Error"), "an error result"
        )
    for place in places:
        outcome.part(
            f"the results of writing to {place}/private.txt, which exists, and {place}/absent.txt",
            lambda results, place=place: [
                (results[place, name].status, results[place, name].text.replace(name, "NAME"))
                for name in names
            ],
        ).satisfies(
            lambda both: both[0] == both[1],
            "the same refusal for both",
            tip="Neither path is inside the folder, so do not look for the file. `handler` refuses both.",
        )
