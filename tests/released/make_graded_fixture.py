"""Make graded_class.zip: a class that the released version graded, and that its instructor then edited.

python tests/released/make_graded_fixture.py
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

RELEASE = "58e0449"
HERE = Path(__file__).resolve().parent
EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (55),Midterm (56)
    Points Possible,,,,,10.00,100.00
"Li, Wei",101,s1,li,A,,80
"Wu, Zoe",102,s2,wu,A,,71
王芳,103,s3,wf,A,,90
"Oz, Bo",104,s4,oz,A,,60
"Ng, Amy",105,s5,ng,A,,65
"""


def make(code, work):
    def course(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(code / "src")}
        command = [sys.executable, "-m", "toolcourse", *arguments]
        subprocess.run(command, cwd=work, env=environment, check=True)

    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=HERE.parents[1], capture_output=True, check=True
    )
    subprocess.run(["tar", "-x", "-C", code], input=archive.stdout, check=True)
    right = (code / "solutions/01_tool_concepts/01_first_tool.py").read_text() + "\nMINE = True\n"
    two = right.replace("* passengers", "* 1")
    with zipfile.ZipFile(work / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as download:
        download.writestr("liwei_101_501_01_first_tool.py", right)
        download.writestr("wuzoe_102_502_01_first_tool.py", two)
        download.writestr("王芳_LATE_103_503_01_first_tool.py", two + "# again\n")
        download.writestr("ozbo_104_504_work.rar", "Rar!")
    (work / "export.csv").write_text(EXPORT, encoding="utf-8")
    options = ["--only", "first_tool", "--gradebook", "export.csv", "--column", "Homework 1"]
    course("grade", "submissions.zip", *options, "--out", "graded")

    grades, feedback = work / "graded/grades.csv", work / "graded/feedback/王芳_103.txt"
    grades.write_bytes(grades.read_bytes().replace(b"wuzoe_102,2,2,", b"wuzoe_102,2.5,2.5,appeal granted"))
    feedback.write_bytes(feedback.read_bytes() + b"\nCome and see me about step 3.\n")
    with zipfile.ZipFile(HERE / "graded_class.zip", "w", zipfile.ZIP_DEFLATED) as fixture:
        for path in filter(Path.is_file, sorted(work.rglob("*"))):
            fixture.write(path, path.relative_to(work))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as code, tempfile.TemporaryDirectory() as work:
        make(Path(code), Path(work))
