from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_community.agent_toolkits import FileManagementToolkit

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, invoke, question, step, tool_messages


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "notes"
    folder.mkdir()
    monkeypatch.chdir(folder.parent)  # so that tools with no root still touch only throwaway files
    for name in ["行程.txt", "packing.txt", "../private.txt"]:
        (folder / name).write_text("G7502", encoding="utf-8")
    return folder


def tools_for(answer, folder, *permissions):
    called = f"file_tools(folder, set({list(permissions)}))"
    return attempt(called, lambda: {each.name: each for each in answer.file_tools(folder, set(permissions))})


def guarded(answer, folder, calls):
    """The result of each of these calls, by its label, from an agent that has the student's middleware."""

    def converse():
        model = ScriptedModel([together(*calls.values()), say("Done.")])
        tools = FileManagementToolkit(root_dir=str(folder)).get_tools()
        agent = create_agent(model, tools, middleware=[answer.keep_notes(Path(folder.name))])
        return dict(zip(calls, tool_messages(agent.invoke(question("Go."))["messages"]), strict=True))

    return attempt(f"an agent with the file tools and keep_notes(Path({folder.name!r}))", converse)


@step(1)
def test_grants_only_what_is_listed(answer, folder):
    for permissions, names in [
        (["read"], ["list_directory", "read_file"]),
        (["read", "write"], ["list_directory", "read_file", "write_file"]),
        (["write", "delete"], ["write_file"]),
    ]:
        tools_for(answer, folder, *permissions).part("tools", sorted).equals(
            names, tip="Collect the names that GRANTS has for each permission, and keep those tools."
        )


@step(1)
def test_no_permissions_means_no_tools(answer, folder):
    for permissions in [[], ["admin"]]:
        tools_for(answer, folder, *permissions).part("tools", sorted).equals(
            [], tip="What does the toolkit make of an empty `selected_tools`?"
        )


@step(2)
def test_stays_in_the_folder(answer, folder):
    tools = tools_for(answer, folder, "read", "write")
    read, write = tools.part("read_file and write_file", lambda t: (t["read_file"], t["write_file"])).value
    tip = "Give the toolkit the folder as its root, as a string."
    invoke(read, file_path="行程.txt").equals("G7502", tip=tip)
    invoke(read, file_path="../private.txt").contains("Access denied", tip=tip)
    invoke(write, file_path="../new.txt", text="hello").contains("Access denied", tip=tip)


@step(3)
def test_stops_overwriting_and_nothing_else(answer, folder):
    invalid = {
        "writing with no file_path": call("write_file", text="lost"),
        "writing with a number for a file_path": call("write_file", file_path=7, text="lost"),
    }
    calls = {
        "replacing a file": call("write_file", file_path="行程.txt", text="lost"),
        "replacing it with append=false": call(
            "write_file", file_path="./行程.txt", text="lost", append=False
        ),
        'replacing it with append="false"': call(
            "write_file", file_path="行程.txt", text="lost", append="false"
        ),
        "replacing it by a roundabout path": call("write_file", file_path="new/../行程.txt", text="lost"),
        "appending": call("write_file", file_path="packing.txt", text=", 雨伞", append=True),
        "writing a new file": call("write_file", file_path="private.txt", text="new"),
        "reading": call("read_file", file_path="行程.txt"),
        "listing": call("list_directory"),
        **invalid,
    }

    outcome = guarded(answer, folder, calls)
    outcome.satisfies(
        bool,
        "a result for every call",
        tip="Not every call has a `file_path` that is text. Leave those to `handler`, which validates them.",
    )
    for doing in calls:
        result = outcome.part(f"the result of {doing}", lambda results, doing=doing: results[doing])
        if doing in invalid:
            result.satisfies(
                lambda message: message.status == "error",
                "an error result",
                tip="Pass it to `handler`, which tells the model what is wrong with the arguments.",
            )
        elif doing.startswith("replacing"):
            result.satisfies(
                lambda message: message.status == "error" and "append" in message.text.casefold(),
                "an error result that mentions append",
                tip="Any text is true to an `if`, and the tool will read this one as False."
                if '"false"' in doing
                else "`resolve()` both the joined path and the folder. If a file is there, skip `handler`.",
            )
        else:
            result.satisfies(
                lambda message: message.status == "success",
                "a success",
                tip="Stop only a `write_file` that does not append and names a file that exists.",
            )
    outcome.part("files", lambda _: {f.name: f.read_text(encoding="utf-8") for f in folder.iterdir()}).equals(
        {"行程.txt": "G7502", "packing.txt": "G7502, 雨伞", "private.txt": "new"},
        tip="Decide before you call `handler`. Afterwards the file has already been replaced.",
    )


@step(3)
def test_odd_paths_reveal_nothing_and_end_nothing(answer, folder):
    names = ["private.txt", "absent.txt"]
    outside = {name: call("write_file", file_path=f"../{name}", text="lost") for name in names}
    unusable = {
        "writing to a path with a NUL": call("write_file", file_path="a\0b", text="lost"),
        "reading a path with a NUL": call("read_file", file_path="a\0b"),
        "writing to a path of 300 characters": call("write_file", file_path="a" * 300, text="lost"),
    }
    outcome = guarded(answer, folder, outside | unusable).satisfies(
        bool,
        "a result for every call",
        tip="A NUL in a path raises `ValueError`, in `handler` too, and a very long name raises `OSError`.",
    )
    for doing in unusable:
        # Where pathlib does not raise, as on Windows, the tool reports the failure in its own text.
        outcome.part(f"the result of {doing}", lambda results, doing=doing: results[doing]).satisfies(
            lambda message: message.status == "error" or message.text.startswith("Error"), "an error result"
        )
    outcome.part(
        "the results of writing to ../private.txt, which exists, and ../absent.txt",
        lambda results: [
            (results[name].status, results[name].text.replace(name, "NAME")) for name in outside
        ],
    ).satisfies(
        lambda both: both[0] == both[1],
        "the same refusal for both",
        tip="Look for the file only if its path is inside the folder. `handler` refuses the others.",
    )
