"""Write the generated pages out as a project that needs no hook, for a builder such as Zensical.

python -m toolcourse.site.export DIR
"""

import json
import re
import shutil
import sys
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically
from toolcourse.site import bundle, pages


def export(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise CourseError(f"{folder} is in use. Name a new or empty folder.")
    root = catalog.course_root()
    site = pages.generate(root, bundle.existing(root))
    shutil.copytree(root / "site", folder / "site", ignore=shutil.ignore_patterns(*pages.NOT_PAGES))
    for path, content in site.files.items():
        write_atomically(
            folder / "site" / path, content.read_bytes() if isinstance(content, Path) else content
        )
    settings = (root / "mkdocs.yml").read_text(encoding="utf-8")
    # The one override is the search dialog, which reads an index that only Material writes.
    settings = re.sub(r"^ *(hooks|watch|custom_dir):.*\n", "", settings, flags=re.MULTILINE)
    nav = json.dumps(site.nav, ensure_ascii=False)  # JSON is YAML
    (folder / "mkdocs.yml").write_text(f"{settings}\nnav: {nav}\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        export(Path(sys.argv[1]))
    except (CourseError, OSError) as error:
        sys.exit(str(error))
