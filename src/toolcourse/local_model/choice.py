"""The values of COURSE_MODEL that mean a model on this machine: `local` and `local:FILE`."""

from pathlib import Path

from toolcourse.course.environment import ENV_FILE

LOCAL = "local"


def is_local(setting: str) -> bool:
    return setting.partition(":")[0].strip().lower() == LOCAL


def own_file(setting: str) -> Path | None:
    """The file in `local:FILE`. A relative path starts at `.env`, as each lesson runs in its own folder."""
    from dotenv import find_dotenv

    named = setting.partition(":")[2].strip().strip("\"'")
    if not is_local(setting) or not named:
        return None
    env_file = find_dotenv(ENV_FILE, usecwd=True)
    start = Path(env_file).parent if env_file else Path.cwd()
    return start / Path(named).expanduser()
