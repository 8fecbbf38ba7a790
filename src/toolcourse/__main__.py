"""`python -m toolcourse` is the `course` command, for when scripts are not on the PATH."""

from toolcourse.cli import main

main()
