"""Have Sphinx build one edition of the site."""

import shutil
from pathlib import Path
from typing import Any

import matplotlib
from sphinx.application import Sphinx

import dtutils as dt
from tools.site import guides
from tools.site.lessons import lesson
from tools.site.pages import FOLDERS, NAMES, README, Page, drafts
from tools.site.questions import practice_page
from tools.site.search import SearchBoth
from tools.site.words import say

HERE = Path(__file__).parent
MATHJAX = HERE / "node_modules" / "mathjax"
MATHJAX_FILES = ["LICENSE", "es5/tex-chtml-full.js", "es5/output/chtml/fonts/woff-v2/*"]
LOCALES = {"en": "en", "zh": "zh_CN"}


def settings(language: str) -> dict[str, Any]:
    title = guides.course_title(language)
    return {
        "project": title,
        "language": LOCALES[language],
        "extensions": ["myst_parser", __name__],
        "myst_enable_extensions": ["colon_fence", "dollarmath"],
        "myst_heading_anchors": 4,
        "myst_dmath_double_inline": True,
        "smartquotes": False,
        "highlight_language": "text",
        "mathjax_path": "mathjax/es5/tex-chtml-full.js",
        # The menu's settings fetch scripts from elsewhere, and a closed fold has no font to match.
        "mathjax3_config": {"options": {"enableMenu": False}, "chtml": {"matchFontHeight": False}},
        "templates_path": [str(HERE / "templates")],
        "html_title": title,
        "html_theme": "sphinx_book_theme",
        "html_theme_options": {
            "article_header_start": ["menu-button.html"],
            "article_header_end": ["header-buttons.html"],
            "back_to_top_button": False,
            "navbar_persistent": [],
            "footer_content_items": [],
            "search_bar_text": say("Search"),
            "toc_title": say("On this page"),
        },
        "html_context": {"default_mode": "auto"},
        "html_static_path": [str(HERE / "static")],
        "html_css_files": ["site.css"],
        "html_js_files": [("site.js", {"defer": "defer"})],
        "html_favicon": str(HERE / "static" / "tree.svg"),
        "html_search_language": "en",
        "html_search_scorer": str(HERE / "scorer.js"),
        "html_copy_source": False,
        "html_use_index": False,
    }


def setup(app: Sphinx) -> None:
    """Sphinx calls this, since the module is among its extensions."""
    app.add_search_language(SearchBoth)
    app.connect("builder-inited", write_drafts)
    app.connect("html-page-context", describe_page)


def write_drafts(app: Sphinx) -> None:
    language = app.config.language[:2]
    texts = {guides.PRACTICE: practice_page()}
    for english, name in NAMES.items():
        write = lesson if english.suffix == ".ipynb" else guides.guide
        texts[name] = (guides.front_page if english == README else write)(Page(english, language))
    for name, text in texts.items():
        path = app.srcdir / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", encoding="utf-8")


def describe_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    is_chinese = app.config.language != "en"
    other = f"../{name}.html" if is_chinese else f"zh/{name}.html"
    context["other_edition"] = context["pathto"](other, 1)
    context["menu_label"] = say("Menu")
    pages = [Page(english, "zh") for english in NAMES if NAMES[english] == name]
    if is_chinese and any(page.source == page.english for page in pages):
        context["untranslated"] = say("This page is in English only.")


def build(language: str) -> int:
    matplotlib.use("Agg")
    dt.set_language(language)
    source, folder = drafts(language), FOLDERS[language]
    source.mkdir(parents=True)
    for path in (path for pattern in MATHJAX_FILES for path in MATHJAX.glob(pattern)):
        copy = folder / "_static" / "mathjax" / path.relative_to(MATHJAX)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    trees = source / ".doctrees"
    app = Sphinx(source, None, folder, trees, "html", settings(language), None, warningiserror=True)
    app.build()
    for path in folder.glob("_static/**/*.map"):
        path.unlink()
    return app.statuscode
