"""What the docs say about the repository and about the package's limits is true."""

import re
from pathlib import Path

import pytest

from dtutils.files.reading import grid, source
from dtutils.files.saving import files as storage
from dtutils.files.saving import models
from dtutils.tables import columns, encoders, labels
from tools.doc_examples import find_examples
from tools.notebooks import NOTEBOOKS

ROOT = Path(__file__).resolve().parents[2]
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", *DOCS]
CHINESE_PAGES = [ROOT / "README.zh.md", *sorted(ROOT.glob("docs/zh/*.md"))]
LIMITS = [
    ("assignments.md", f"Classes | {labels.MAX_CLASSES:,} |"),
    ("assignments.md", f"| {columns.MAX_CATEGORIES:,} |"),
    ("assignments.md", f"| {encoders.MAX_INDICATOR_CELLS:,} |"),
    ("assignments.md", f"±{columns.LARGEST_NUMBER:g}"),
    ("assignments.md", f"±{labels.LARGEST_TARGET:g}"),
    ("assignments.md", "from {:g} to {:g}".format(*labels.WEIGHT_RANGE)),
    ("files.md", f"Over {source.MAX_BYTES // 10**6} MB"),
    ("files.md", f"over {grid.MAX_COLUMNS:,} columns or {grid.MAX_CELLS // 10**6} million cells"),
    ("saving.md", f"up to {storage.MAX_BYTES // 10**6:,} MB and nest {storage.MAX_NESTING} deep"),
    ("saving.md", f"up to {storage.MAX_NODES // 10**6} million nodes"),
    ("saving.md", f"may come to {models.MAX_SHARES // 10**6} million"),
]


def read(page):
    return page.read_text(encoding="utf-8")


def links(page):
    text = re.sub(r"(?s)```.*?```|`.*?`", "", read(page))
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', text)
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", read(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(
    "page", [*PAGES, *CHINESE_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_links_lead_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page_and_notebook():
    files = [*DOCS, *NOTEBOOKS]
    assert {file.relative_to(ROOT).as_posix() for file in files} <= set(links(ROOT / "README.md"))


@pytest.mark.parametrize(("name", "statement"), LIMITS)
def test_a_limit_is_stated_once_and_is_the_codes(name, statement):
    assert [page.name for page in PAGES if statement in " ".join(read(page).split())] == [name]


def test_an_assignment_takes_ten_lines():
    examples = find_examples(ROOT / "docs" / "assignments.md")
    (code,) = [example.code for example in examples if "dt.save(" in example.code]
    assert len([line for line in code.splitlines() if line]) == 10
