#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Set AUTOGRADER to try it in another folder.
set -euo pipefail
umask 022
# No Python from root's home folder, which the user that runs students' code could not read.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
root="${AUTOGRADER:-/autograder}"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --quiet --upgrade --target "$root/uv" uv==0.14.0

# The system's Python if it is new enough, or else one that uv downloads.
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$root/uv/bin/uv" venv --no-project --clear --python ">=3.11,<3.14" "$root/environment"
"$root/uv/bin/uv" pip install --quiet --compile-bytecode --python "$root/environment" \
    "$root"/source/toolcourse-*.whl

# Fail the build now, rather than every submission later.
"$root/environment/bin/python" -P -c "import toolcourse.classroom.autograder, langchain.agents"
