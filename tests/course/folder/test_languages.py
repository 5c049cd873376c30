"""One folder serves both editions, and the commands speak its language where the console can."""

import io
import json
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import dtutils as dt
from dtutils.commands import SUBCOMMANDS, lab, main
from dtutils.course.folder import server
from dtutils.language import current_language

TITLES = {"01_a.ipynb": "Lesson 1", "zh/01_a.ipynb": "第 1 课"}
ANSWER = """\
def my_entropy(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -p @ np.log2(p)
dt.course.exercise("01/entropy").check(my_entropy)"""


def publish(source, edition):
    for name, title in TITLES.items():
        cells = [
            new_markdown_cell(f"# {title}\n\n{edition}"),
            new_code_cell(
                'dt.course.exercise("01/entropy")\ndt.course.exercise("01/next")', id="x"
            ),
        ]
        (source / "notebooks" / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=cells), source / "notebooks" / name)


def type_in(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_code_cell(ANSWER))
    nbformat.write(notebook, path)
    return path.read_bytes()


@pytest.fixture
def open_lab(folder, tmp_path, monkeypatch):
    """Runs `dtutils lab` up to the start of the server, and gives the start page."""
    publish(tmp_path / "source", 1)
    monkeypatch.setattr(lab, "source_folder", lambda: tmp_path / "source")
    monkeypatch.setattr(server.LabApp, "launch_instance", lambda arguments: None)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH", "JUPYTERLAB_WORKSPACES_DIR", "PATH"):
        monkeypatch.setenv(name, "")

    def run(*options):
        main(["lab", str(folder), *options])
        return (folder / "START.md").read_text(encoding="utf-8")

    return run


def menus(folder):
    path = folder / ".dtutils/jupyter/labconfig/default_setting_overrides.json"
    return json.loads(path.read_bytes())["@jupyterlab/translation-extension:plugin"]["locale"]


def test_the_choice_is_remembered_and_the_locale_is_ignored(open_lab, folder, monkeypatch):
    for name in ("LANG", "LANGUAGE", "LC_ALL"):
        monkeypatch.setenv(name, "zh_CN.UTF-8")
    assert "Begin with [Lesson 1](01_a.ipynb)" in open_lab()
    assert menus(folder) == "en"
    assert not (folder / "zh").exists()
    assert "从这里开始**：[第 1 课](zh/01_a.ipynb)" in open_lab("--language", "zh")
    assert "从这里开始" in open_lab()
    assert menus(folder) == "zh_CN"
    assert "[起始页](../START.md)" in (folder / "zh/01_a.ipynb").read_text(encoding="utf-8")
    assert current_language() == "en"
    (folder / ".dtutils/language.txt").write_bytes(b"\xff?")
    assert "Begin with" in open_lab()


def test_switching_shares_progress_and_keeps_work(open_lab, folder, new_kernel, tmp_path):
    open_lab("--language=zh")
    chinese = type_in(folder / "zh/01_a.ipynb")
    new_kernel(folder / "zh/01_a.ipynb")(ANSWER)
    page = (folder / "START.md").read_text(encoding="utf-8")
    assert "| 1 / 2 | [01/next](zh/01_a.ipynb#cell-id=x) |" in page

    page = open_lab("--language=en")
    assert "| 1 of 2 | [01/next](01_a.ipynb#cell-id=x) |" in page
    assert "other language's edition" in page
    assert "your own" in new_kernel(folder / "01_a.ipynb")('dt.course.yours_or_ours("01/entropy")')
    english = type_in(folder / "01_a.ipynb")

    publish(tmp_path / "source", 2)
    assert "`01_a.ipynb` has a new version" in open_lab()
    assert "`zh/01_a.ipynb` 有了新版" in open_lab("--language=zh")
    assert [(folder / name).read_bytes() for name in TITLES] == [english, chinese]


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_commands_on_a_console_that_is_not_utf8(open_lab, folder, monkeypatch, encoding):
    def printed(*words):
        console = io.TextIOWrapper(io.BytesIO(), encoding=encoding, write_through=True)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", console)
            try:
                main(words)
            except SystemExit as end:
                assert end.code == 0
        return console.buffer.getvalue().decode(encoding)

    def says(text, chinese, english):
        return (chinese if encoding == "gbk" else english) in text

    assert says(printed("lab", str(folder), "--language=zh"), f"文件夹：{folder}", "Your course")
    monkeypatch.chdir(folder)
    assert says(printed("--help"), "决策树课程", "decision-tree course")
    for name in SUBCOMMANDS:
        assert "usage: dtutils" in printed(name.replace("_", "-"), "--help")
    # GBK has no emoji either.
    (folder / "zh/01_a.ipynb").rename("作业🍉.ipynb")
    assert says(printed("hand-in", "作业🍉.ipynb"), "请提交", "Hand in")

    X, y = dt.datasets.load_watermelon(language="zh")
    dt.save(dt.DecisionTreeClassifier().fit(X, y), "model.json")
    X.to_csv("西瓜🍉.csv", index=False)
    assert "17" in printed("predict", "model.json", "西瓜🍉.csv")
    assert "?" in printed("problems", "entropy", "--language=zh", "--output=习题🍉")
