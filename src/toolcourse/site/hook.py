"""The MkDocs hook, which hands the generated files and navigation to a build."""

from pathlib import Path

import mkdocs.contrib.search
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

from toolcourse.errors import CourseError
from toolcourse.site import bundle, pages, search

# MkDocs carries this library for its own themes, so search works in a site built without Node.
LUNR = Path(mkdocs.contrib.search.__file__).parent / "templates" / "search" / "lunr.js"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    root = Path(config.config_file_path).resolve().parent
    try:
        site = pages.generate(root, bundle.existing(root), config.extra["source_url"])
    except CourseError as error:
        raise PluginError(str(error)) from None
    config.nav = site.nav
    for_search: dict[str, bytes | Path] = {"search/lunr.js": LUNR, "search/extras.json": search.extras()}
    for path, content in (site.files | for_search).items():
        if replaced := files.get_file_from_path(path):
            files.remove(replaced)
        if isinstance(content, Path):
            files.append(File.generated(config, path, abs_src_path=str(content)))
        else:
            files.append(File.generated(config, path, content=content))
    return files
