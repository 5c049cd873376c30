"""Each way in which the Chinese edition could fall behind is caught, and named."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.translate import catalogues, editions, sources
from tools.translate.faults import code_faults, number_faults, text_faults


@pytest.mark.parametrize("name", sources.sources())
def test_the_chinese_edition_is_whole_and_current(name):
    source = sources.sources()[name]
    faults = [*catalogues.faults(source), *(editions.faults(source) if source.english else [])]
    assert not faults, "\n".join(faults)


def test_the_packages_catalogues_agree():
    package = [source for source in sources.sources().values() if source.english is None]
    assert list(catalogues.conflicts(package)) == []


@pytest.mark.parametrize(
    ("english", "chinese", "fault"),
    [
        ("It has {n} rows.", "共有 {m} 行。", "placeholder"),
        ("Gain {gain:.3f}", "增益 {gain:.2f}", "placeholder"),
        ("So $p = 1/2$.", "所以 $p = 1/3$。", "formula"),
        ("It is 0.381.", "它是 0.318。", "number"),
        ("See [this](a.md).", "见[这里](b.md)。", "link"),
        ("It is a leaf.", "It is a leaf.", "still English"),
        ("Yes, so.", "对,是这样。", "full-width"),
        ("**Try.** Go", "**试一试。**开始", "stars"),
        ("One line.", "第一行\n第二行。", "line break"),
        ("A node.", "一个结点。", "glossary"),
    ],
)
def test_faulty_text(english, chinese, fault):
    (found,) = text_faults(english, chinese)
    assert fault in found


def test_sound_text():
    english = r"**Try.** The {n} rows of `f(a, b)` give $D_\text{left}$, see [0.5](a.md#top)."
    chinese = r"**试一试**。见 [0.5](a.md#开头)：`f(甲, b)` 的 {n} 行给出 $D_\text{左}$。"
    assert list(text_faults(english, chinese)) == []


def test_code_may_differ_only_in_its_words():
    english = 'X = load("a")  # get all the rows\nprint(f"{n} rows of {p:.2f}")'
    chinese = 'X = load("甲", language="zh")  # 读入\nprint(f"{p:.2f} 的 {n} 行")'
    assert list(code_faults(english, chinese)) == []
    for old, new in [("X =", "Y ="), (".2f", ".3f"), ("{n}", "{m}"), ("读入", "get all the rows")]:
        assert len(list(code_faults(english, chinese.replace(old, new)))) == 1


def test_a_computed_number_may_not_differ():
    def printing(text):
        return new_code_cell(outputs=[new_output("stream", text=text)])

    assert not list(number_faults(printing("3 rows, 0.5"), printing("0.5，共 3 行")))
    assert list(number_faults(printing("3 rows, 0.5"), printing("0.5，共 4 行")))


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A notebook yet to be written, in a project of its own."""
    for module in (sources, catalogues, editions):
        monkeypatch.setattr(module, "ROOT", tmp_path)
    path = tmp_path / "notebooks" / "01.ipynb"
    (path.parent / "zh").mkdir(parents=True)
    return sources.Source("01", tmp_path / "01.po", lambda: sources._in_notebook(path), path)


def test_a_contributor_who_changes_a_sentence_is_told_which_entry_to_mend(source):
    path = source.english

    def write(sentence):
        nbformat.write(new_notebook(cells=[new_markdown_cell(sentence, id="idea")]), path)

    def faults():
        return "\n".join([*catalogues.faults(source), *editions.faults(source)])

    write("A pure node is a leaf.")
    catalogue = catalogues.updated(source)
    catalogue.get("A pure node is a leaf.", "idea").string = "纯节点就是叶节点。"
    catalogues.write(source, catalogue)
    assert "differs from its catalogue" in faults()
    sources.chinese_path(path).write_text(editions.derived(source), encoding="utf-8")
    assert faults() == ""

    write("A pure node is always a leaf.")
    assert "01.po, entry idea 'A pure node is always a leaf.': the English is new" in faults()
    catalogues.write(source, catalogues.updated(source))
    assert "delete its `fuzzy` flag" in faults()
    assert "纯节点就是叶节点。" in source.catalogue.read_text(encoding="utf-8")


def test_translating_does_not_undo_a_refresh(source):
    path = source.english
    for edition, code_hash in ((path, "english"), (sources.chinese_path(path), "chinese")):
        timed = new_code_cell("race()", id="race", metadata={"code_hash": code_hash})
        nbformat.write(new_notebook(cells=[timed]), edition)
    assert nbformat.reads(editions.derived(source), 4).cells[0].metadata.code_hash == "chinese"
