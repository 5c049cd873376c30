"""The page that a student hands in needs no network, and shows no markup."""

import asyncio

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from dtutils.commands import main
from dtutils.course.checking.cards import Card
from dtutils.course.folder.server import WIDGET_VIEW, Contents
from tools.notebooks import EVERY_EDITION


def shown(source, data):
    return new_code_cell(source, execution_count=1, outputs=[new_output("display_data", data)])


@pytest.fixture
def path(tmp_path):
    card = Card("Task", r"Find $\frac{a}{b}$ for **x**.", "<b>$5 or $6</b>")
    view = {"model_id": "gone", "version_major": 2, "version_minor": 0}
    cells = [
        new_markdown_cell("$$p_k < 1$$\n\n`$typed$` [next](02.ipynb) $\\frac{$"),
        shown("card", {"text/markdown": card._repr_markdown_()}),
        shown("formula", {"text/latex": r"$\sqrt{2}$"}),
        shown('dt.course.widget("01")', {WIDGET_VIEW: view, "text/plain": "VBox(children=())"}),
        new_code_cell("not_run"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "作业 1.ipynb")
    return tmp_path / "作业 1.ipynb"


def page_of(path, *options):
    main(["hand-in", str(path), *map(str, options)])
    output = options[-1] if options else path.with_suffix(".html")
    return BeautifulSoup(output.read_bytes(), "html.parser")


def test_formulas_cards_and_widgets(path, capsys):
    page = page_of(path)
    assert page.select("script, link, a[href]") == []
    assert [math.get_text() for math in page.select("math")] == ["pk<1", "ab", "2"]
    assert [image["src"][:22] for image in page.select("img")] == ["data:image/png;base64,"]
    assert page.select_one("div[style*=border-left] strong").get_text() == "Task"
    text = page.main.get_text()
    assert [part for part in ("$typed$", "<b>$5 or $6</b>", r"\frac{") if part not in text] == []
    assert [part for part in ("<div", "**", "VBox") if part in text] == []
    assert "was saved: 1." in capsys.readouterr().out


def test_a_chinese_notebook_is_chinese_wherever_it_lies(path, capsys):
    english = page_of(path)
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_code_cell('dt.set_language("zh")'))
    nbformat.write(notebook, path)
    chinese = page_of(path)
    assert (english.html["lang"], chinese.html["lang"]) == ("en", "zh")
    assert (english.img["alt"], chinese.img["alt"]) == ("A figure", "插图")
    assert "还有 2 个代码单元格没有运行" in capsys.readouterr().out


def test_only_an_earlier_page_is_overwritten(path):
    assert page_of(path).title == page_of(path).title
    before = path.read_bytes()
    with pytest.raises(SystemExit, match="--output"):
        page_of(path, "--output", path)
    assert path.read_bytes() == before
    with pytest.raises(SystemExit, match="not a notebook"):
        page_of(path.with_suffix(".html"))
    with pytest.raises(SystemExit, match="no notebook"):
        page_of(path.with_name("misspelt.ipynb"))


def test_every_formula_of_the_course_is_typeset(tmp_path):
    cells = []
    for lesson in EVERY_EDITION:
        for cell in nbformat.read(lesson, as_version=4).cells:
            texts = [
                out.get("data", {}).get("text/markdown", "") for out in cell.get("outputs", [])
            ]
            texts += [cell.source] if cell.cell_type == "markdown" else []
            cells += [new_markdown_cell(text) for text in texts if "$" in text or "**" in text]
    nbformat.write(new_notebook(cells=cells), tmp_path / "all.ipynb")
    page = page_of(tmp_path / "all.ipynb")
    assert len(page.select("math")) > 200
    for block in page.select("pre"):
        block.decompose()
    texts = [text for text in page.main.strings if not text.startswith('r"C:')]  # a Windows path
    assert [text for text in texts if "\\" in text or "$$" in text] == []
    formulas = [math.get_text() for math in page.select("math")]
    assert [text for text in formulas if "&" in text or "pt]" in text] == []
    prose = [text for text in page.main.strings if text.parent.name != "code"]
    assert [text for text in prose if "**" in text] == []
    assert [code for code in page.select("code") if not code.get_text()] == []


def test_a_dead_widget_is_neither_opened_nor_saved(path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(path.parent))
    contents = Contents(root_dir=str(path.parent))
    model = {"type": "notebook", "content": nbformat.read(path, as_version=4)}
    asyncio.run(contents.save(model, "saved.ipynb"))
    opened = asyncio.run(contents.get(path.name))["content"]
    for notebook in (opened, nbformat.read(path.with_name("saved.ipynb"), as_version=4)):
        assert list(notebook.cells[3].outputs[0].data) == ["text/markdown"]
