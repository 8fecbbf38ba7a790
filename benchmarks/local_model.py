"""Time to the local model's first reply, and its memory. Run `course model` first, on a quiet machine."""

import statistics
import time

import psutil

from toolcourse.local_model.engine import Engine

STARTS = 5
TOOL = {
    "type": "function",
    "function": {
        "name": "departures",
        "description": "List the trains that leave a station, earliest first.",
        "parameters": {
            "type": "object",
            "properties": {"station": {"type": "string"}},
            "required": ["station"],
        },
    },
}


def seconds_to_answer(engine: Engine, station: str) -> float:
    question = {"role": "user", "content": f"Which trains leave {station}?"}
    started = time.perf_counter()
    engine.complete({"messages": [question], "tools": [TOOL]})
    return time.perf_counter() - started


def main() -> None:
    first, later, megabytes = [], [], []
    for _ in range(STARTS):
        with Engine() as engine:
            first.append(seconds_to_answer(engine, "Hangzhou"))
            later += [seconds_to_answer(engine, station) for station in ("Suzhou", "Nanjing", "Chengdu")]
            workers = psutil.Process().children(recursive=True)
            megabytes.append(sum(worker.memory_info().rss for worker in workers) / 1e6)
    print(f"{psutil.cpu_count(logical=False)} cores, {STARTS} starts: median (least to most)")
    for label, values in [
        ("first tool call, with loading, s", first),
        ("each later tool call, s", later),
        ("the model's process, MB", megabytes),
    ]:
        print(f"{label:34}{statistics.median(values):8.1f} ({min(values):.1f} to {max(values):.1f})")


if __name__ == "__main__":
    main()
