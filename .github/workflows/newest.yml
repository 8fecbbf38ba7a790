name: Newest LangChain

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Move the pins and rerun the lessons
        run: python3 run.py course author pins
      - name: Test
        if: ${{ !cancelled() }}
        run: env -u CI python3 run.py pytest -n auto
      - name: Show any lesson whose outputs changed
        if: ${{ !cancelled() }}
        run: git diff --exit-code chapters
