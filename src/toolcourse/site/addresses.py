"""Where the repository's files are on the site, so that one link works in both."""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from toolcourse.course.catalog import Chapter, Exercise, Lesson
from toolcourse.site.prose import relink

PICTURES = {".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}


def page_of(item: Chapter | Lesson | Exercise) -> str:
    """The path of an item's Markdown among the site's files."""
    if isinstance(item, Chapter):
        return str(item.opening.with_name("index.md"))
    return str((item.path if isinstance(item, Lesson) else item.stub).with_suffix(".md"))


def served_at(page: str) -> str:
    """The address of a page from the site's root, for scripts and HTML, whose links MkDocs leaves alone."""
    return page.removesuffix(".md").removesuffix("/index") + "/"


def relative(target: str, page: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))


@dataclass
class Addresses:
    root: Path
    pages: dict[str, str]  # from a path in the repository
    source_url: str  # where the repository's other files can be read, if anywhere
    attachments: dict[str, Path] = field(default_factory=dict)  # files that a page has linked to

    def rewrite(self, markdown: str, source: PurePosixPath, page: str) -> str:
        """Turn the links of the repository's file `source` into those of the site's `page`."""
        return relink(markdown, lambda link: self._resolve(link, source, page))

    def _resolve(self, link: str, source: PurePosixPath, page: str) -> str | None:
        parts = urlsplit(link)
        if parts.scheme or parts.netloc or not parts.path:
            return link
        path = posixpath.normpath(source.parent / unquote(parts.path))
        fragment = f"#{parts.fragment}" if parts.fragment else ""
        file = self.root / path
        if path in self.pages:
            return relative(self.pages[path], page) + fragment
        if path.startswith("site/") and file.is_file():
            return relative(path.removeprefix("site/"), page) + fragment
        if path.startswith(("../", "/")) or not file.exists():
            return link  # dead, which a strict build reports
        if file.is_file() and (file.suffix in PICTURES or path.startswith("chapters/")):
            self.attachments[path] = file
            return relative(path, page)
        return f"{self.source_url.rstrip('/')}/{path}{fragment}" if self.source_url else None
