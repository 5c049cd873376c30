"""Derive a Chinese notebook or guide from the English one and its catalogue."""

import ast
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from babel.messages import Catalog

from tools.outputs import is_exempt
from tools.translate import catalogues
from tools.translate.faults import number_faults
from tools.translate.sources import BLOCK, ROOT, Source, chinese_path, sources

RELATIVE_LINK = re.compile(r'(\]\(|src=")(?!\w+:|#)([^)#"]+)')


def derived(source: Source) -> str:
    assert source.english is not None
    catalogue = catalogues.read(source)
    derive = _notebook if source.english.suffix == ".ipynb" else _guide
    return derive(source.english, catalogue)


def faults(source: Source) -> Iterator[str]:
    assert source.english is not None
    path = chinese_path(source.english)
    name = path.relative_to(ROOT)
    if not path.exists() or path.read_text(encoding="utf-8") != derived(source):
        yield f"{name} differs from its catalogue. Run `python -m tools.translate {source.name}`"
    elif path.suffix == ".ipynb":
        both = (nbformat.read(edition, as_version=4).cells for edition in (source.english, path))
        for english, chinese in zip(*both, strict=True):
            if english.cell_type == "code" and not is_exempt(english):
                if chinese.execution_count is None:
                    yield f"{name} needs running: `python -m tools.refresh {name}`"
                    return
                for fault in number_faults(english, chinese):
                    yield f"{name}, cell {english.id}: {fault}"


def _translated(catalogue: Catalog, english: str, context: str | None = None) -> str:
    message = catalogue.get(english, context)
    return english if message is None or message.fuzzy else str(message.string or english)


def _guide(english: Path, catalogue: Catalog) -> str:
    text = english.read_text(encoding="utf-8")
    return _relinked(BLOCK.sub(lambda block: _translated(catalogue, block[0]), text), english)


def _notebook(english: Path, catalogue: Catalog) -> str:
    """Each cell keeps the outputs that the Chinese notebook has stored for it."""
    notebook, path = nbformat.read(english, as_version=4), chinese_path(english)
    stored = {c.id: c for c in nbformat.read(path, as_version=4).cells} if path.exists() else {}
    is_chosen = False
    for cell in notebook.cells:
        cell.source = _translated(catalogue, cell.source, cell.id)
        if cell.cell_type != "code":
            cell.source = _relinked(cell.source, english)
            continue
        if not is_chosen and "import dtutils as dt" in cell.source:
            cell.source, is_chosen = _choosing_chinese(cell.source), True
        old = stored.get(cell.id, {})
        cell.outputs, cell.execution_count = old.get("outputs", []), old.get("execution_count")
        if "code_hash" in cell.metadata:  # names the code that made these outputs
            cell.metadata.code_hash = old.get("metadata", {}).get("code_hash", "")
    # Lines are shorter or longer in Chinese, so they wrap differently.
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(path)]
    text = (nbformat.writes(notebook) + "\n").encode()
    formatted = subprocess.run(command, input=text, capture_output=True, check=True, cwd=ROOT)
    return nbformat.writes(nbformat.reads(formatted.stdout.decode(), as_version=4)) + "\n"


def _choosing_chinese(code: str) -> str:
    imports = [s for s in ast.parse(code).body if isinstance(s, ast.Import | ast.ImportFrom)]
    lines, end = code.split("\n"), imports[-1].end_lineno
    return "\n".join([*lines[:end], "", 'dt.set_language("zh")', *lines[end:]])


def _relinked(markdown: str, english: Path) -> str:
    """Links are written as in the English file, and lead to the Chinese page where there is one."""
    has_an_edition = {source.english for source in sources().values()}

    def relink(link: re.Match[str]) -> str:
        target = (english.parent / link[2]).resolve()
        if target == chinese_path(english):  # the link to the other language
            target = english
        elif target in has_an_edition:
            target = chinese_path(target)
        return link[1] + Path(os.path.relpath(target, chinese_path(english).parent)).as_posix()

    return RELATIVE_LINK.sub(relink, markdown)
