"""The site's pages: where each comes from, where it goes, and how they link to each other."""

import os
import posixpath
import re
from dataclasses import dataclass
from html import escape
from io import BytesIO
from pathlib import Path

from PIL import Image

from tools.notebooks import NOTEBOOKS
from tools.site.markup import tag
from tools.translate.sources import ROOT, chinese_path

SITE = ROOT / "build" / "site"
FOLDERS = {"en": SITE, "zh": SITE / "zh"}
ARCHIVE = SITE / "course.zip"
README = ROOT / "README.md"
GUIDES = sorted(ROOT.glob("docs/*.md"))
NAMES = {
    README: "index",
    ROOT / "dtutils" / "datasets" / "data" / "SOURCES.md": "docs/sources",
    **{path: path.relative_to(ROOT).with_suffix("").as_posix() for path in [*NOTEBOOKS, *GUIDES]},
}
ENGLISH = {path: english for english in NAMES for path in (english, chinese_path(english))}
LINK = re.compile(r"(?<=\]\()([^)#\s]+)([^)\s]*)(?=\))")


@dataclass(frozen=True)
class Page:
    english: Path
    language: str

    @property
    def name(self) -> str:
        return NAMES[self.english]

    @property
    def source(self) -> Path:
        """A guide that has no Chinese edition is shown in English."""
        chinese = chinese_path(self.english)
        return chinese if self.language == "zh" and chinese.exists() else self.english

    @property
    def folder(self) -> Path:
        return (FOLDERS[self.language] / self.name).parent

    def url(self, path: Path) -> str:
        """Always relative, so that the site works wherever it is put."""
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def link(self, english: Path) -> str:
        """To another page's Markdown, so that Sphinx checks it."""
        return posixpath.relpath(NAMES[english], posixpath.dirname(self.name) or ".") + ".md"

    def target(self, link: str) -> Path:
        path = (self.source.parent / link).resolve()
        return ENGLISH.get(path, path)

    def own(self, anchor: str) -> str:
        """An untranslated guide names English headings. Both editions have them in one order."""
        if not anchor or self.source == self.english:
            return anchor
        pairs = zip(_anchors(self.english), _anchors(self.source), strict=False)
        return dict(pairs).get(anchor, anchor)

    def relinked(self, markdown: str) -> str:
        def relink(link: re.Match[str]) -> str:
            path, anchor = self.target(link[1]), link[2]
            if path in NAMES:
                return self.link(path) + Page(path, self.language).own(anchor)
            if path.is_file():  # such as the licence, which is offered as a download
                return f"path:/{os.path.relpath(path, drafts(self.language))}"
            return link[0]

        return LINK.sub(relink, markdown)

    def store(self, name: str, content: bytes) -> str:
        """Put a file beside the page, and return its address."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return self.url(path)

    def store_picture(self, name: str, png: bytes) -> dict[str, object]:
        """The attributes of its `img`. A palette makes it a third of the size."""
        image, file = Image.open(BytesIO(png)).convert("RGB"), BytesIO()
        image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")
        url = self.store(f"figures/{self.english.stem}-{name}.png", file.getvalue())
        return {"src": url, "width": image.width, "height": image.height}


def _anchors(guide: Path) -> list[str]:
    prose = re.sub(r"(?s)```.*?```", "", guide.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return ["#" + re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def drafts(language: str) -> Path:
    """The folder of Markdown that Sphinx reads."""
    return SITE.with_name("site-drafts") / language


def figure(picture: dict[str, object], alt: str) -> str:
    return tag("div", tag("img", alt=alt, loading="lazy", **picture), class_="picture")


def button(text: str, url: str, kind: str = "", **attributes: str) -> str:
    return tag("a", escape(text), class_=f"button {kind}".strip(), href=url, **attributes)
