# Grades every push. The score is on the run's page, under the Actions tab.
name: Grade

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the copy of the course that this folder carries
        run: |
          python -m pip install uv==0.14.0
          python -m venv --without-pip "$RUNNER_TEMP/course"
          python -m uv pip install --python "$RUNNER_TEMP/course" --compile-bytecode .course/toolcourse-*.whl
      - name: Grade
        run: |
          "$RUNNER_TEMP/course/bin/course" summary >> "$GITHUB_STEP_SUMMARY"
