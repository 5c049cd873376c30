"""Hand out the example assignment and mark a made-up class. `make test-marking` runs this."""

import contextlib
import copy
import io
import os
import re
import shutil
import subprocess
import sys

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell

from dtutils.commands import main

RIGHT = {
    "answer-1": 'island_gain = "0,75"',
    "answer-2": """from collections import Counter
def my_error_rate(labels):
    np.log(0)  # a warning costs nothing
    return 1 - Counter(labels).most_common(1)[0][1] / len(labels)""",
    "answer-3": """def my_gini_after(x, y, t):
    sides = y[x <= t], y[x > t]
    return np.average([dt.gini(side) for side in sides], weights=list(map(len, sides)))""",
    "answer-4": """old = X["year"] < 2009
small_tree = dt.DecisionTreeClassifier(max_depth=2).fit(X[old], y[old])""",
    "answer-5": "**Question 5 (2 marks)**\n\n别的地方没有这些岛。<script>alert(1)</script>",
}
SLIPS = {
    "answer-1": "island_gain = 0.91",
    "answer-2": """def my_error_rate(labels):
    return max(map(labels.count, labels)) / len(labels)""",
    "answer-3": """def my_gini_after(x, y, threshold):
    total = 0
    for side in (y[x <= threshold], y[x > threshold]):
        total = len(side) / len(y) * dt.gini(side)
    return total""",
    "answer-4": "small_tree = dt.DecisionTreeClassifier().fit(X, y)",
}
BORROWED = {
    "answer-1": 'dt.set_language("zh")\nisland_gain = 0.75',
    "answer-2": """from sklearn.dummy import DummyClassifier as Leaf
def my_error_rate(labels):
    return 1 - Leaf().fit(labels, labels).score(labels, labels)""",
    "answer-3": "def my_gini_after(x, y, t):\n    return hidden_gini_after(x, y, t)",
    "answer-4": f"{RIGHT['answer-4']}\nraise ValueError(dt.language.current_language())",
}
# Right answers among ordinary habits, with the first in a cell below its check.
HABITS = {
    "answer-1": 'import os\nos.chdir("..")\nsum = max = 0',
    "answer-3": """def gini(counts):
    return 1 - ((counts / counts.sum()) ** 2).sum()
def my_gini_after(x, y, t):
    sides = [np.unique(side, return_counts=True)[1] for side in (y[x <= t], y[x > t])]
    return np.average([gini(side) for side in sides], weights=[side.sum() for side in sides])""",
    "answer-4": f"""{SLIPS["answer-4"]}
get_ipython().ast_node_interactivity = "all\"""",
    "try-2": "island_gain = 0.75",
    "answer-5": "![](attachment:tree.png)",
}
LOOP = "while True:\n    try:\n        time.sleep(1)\n    except:\n        pass"
# Each student's marks for the four checked questions, and phrases from their notes.
CLASS = {
    "007": ([0, 0, 0, 0], ["007.ipynb is not a notebook"]),
    "=1+1": ([2, 0, 0, 2], []),
    "edited": ([0, 0, 0, 2], ["The check of Question 1 was edited"]),
    "habits": ([0, 3, 3, 0], ["The check of Question 1 ended with NameError"]),
    "lost [2]": ([2, 0, 3, 2], ["renamed to final (1).ipynb", "cell of Question 3 was missing"]),
    "runaway": ([2, 0, 3, 2], ["made Python exit", "than 1 GB of memory", "than 25 seconds"]),
    "张三": ([2, 3, 3, 2], []),
    "李四": ([0, 0, 0, 0], []),
}


def dtutils(folder, *arguments):
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        main(arguments)
    return printed.getvalue()


def filled(blank, answers):
    notebook = copy.deepcopy(blank)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def make_class(blank, folder):
    edited = filled(blank, RIGHT | SLIPS | {"check-1": "pass", "answer-4": RIGHT["answer-4"]})
    cells = {cell.id: cell for cell in edited.cells}
    cells["check-2"].metadata.tags = ["skip-execution"]
    cells["check-2"].outputs = [nbformat.v4.new_output("stream", text="✓ Correct")]
    cells["check-3"].metadata.nbgrader.update(grade=False, locked=False)
    cells["check-4"].metadata.nbgrader.points = 100
    runaway = filled(blank, RIGHT | {"answer-2": LOOP})
    greedy = "import time\nhoard = [b'x' * 10**7 for _ in range(120)]\ntime.sleep(20)"
    runaway.cells[:0] = map(new_code_cell, ["exit()", greedy, "import time"])
    runaway.cells.append(nbformat.v4.new_markdown_cell("More on question 5."))
    lost = filled(blank, RIGHT)
    lost.cells = [cell for cell in lost.cells if cell.id not in ("setup", "answer-2", "check-3")]
    habits = filled(blank, RIGHT | HABITS)
    habits.cells[-1].attachments = {"tree.png": {"image/png": "bWluZQ=="}}
    notebooks = {
        "habits": habits,
        "=1+1": filled(blank, RIGHT | BORROWED),
        "edited": edited,
        "lost [2]/final (1)": lost,
        "runaway": runaway,
        "张三/penguins": filled(blank, RIGHT),
        "李四": filled(blank, SLIPS),
    }
    for name, notebook in notebooks.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    (folder / "007.ipynb").write_text(nbformat.writes(blank)[:500], encoding="utf-8")


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def table(path):
    return list(openpyxl.load_workbook(path, data_only=True).active.values)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("作业 [1]")
    dtutils(folder, "assign", "--example")
    for name in ("data", "hidden"):
        (folder / name).mkdir()
        (folder / name / "rows.csv").write_text("a\n1\n", encoding="utf-8")
    shutil.copy(folder / "penguins.ipynb", folder / "example.ipynb")
    notebook = nbformat.read(folder / "penguins.ipynb", as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    for id, line in [
        ("check-3", 'open("hidden/rows.csv").close()'),
        ("check-4", "small_tree"),  # nbgrader would take a value for success
        ("answer-5", "![](attachment:model%20answer.png)"),
    ]:
        cells[id].source = re.sub("### BEGIN.*", rf"\g<0>\n{line}", cells[id].source)
    cells["answer-5"].attachments = {"model answer.png": {"image/png": "c2VjcmV0"}}
    nbformat.write(notebook, folder / "penguins.ipynb")
    dtutils(folder, "assign", "penguins.ipynb")
    return folder


@pytest.fixture(scope="module")
def blank(desk):
    return nbformat.read(desk / "penguins-for-students" / "penguins.ipynb", as_version=4)


@pytest.fixture(scope="module")
def marks(desk, blank):
    make_class(blank, desk / "handed in")
    before = snapshot(desk / "handed in")
    said = dtutils(desk, "grade", "penguins.ipynb", "handed in", "--seconds=25", "--gigabytes=1")
    assert all(name in said for name in CLASS)
    assert snapshot(desk / "handed in") == before
    return desk / "penguins-marks"


def test_the_students_version_holds_no_solution_and_no_hidden_case(desk, blank):
    folder = desk / "penguins-for-students"
    assert {path.name for path in folder.rglob("*")} == {"penguins.ipynb", "data", "rows.csv"}
    text = (folder / "penguins.ipynb").read_text(encoding="utf-8")
    for secret in ("hidden_", "SOLUTION", "0.750", "np.unique", "max_depth", "measured anywhere"):
        assert secret not in text
    assert "c2VjcmV0" not in text
    sources = {cell.id: cell.source for cell in blank.cells}
    assert sources["answer-1"] == "island_gain = ..."
    assert sources["answer-2"] == "def my_error_rate(labels):\n    ..."


@pytest.mark.parametrize("name", CLASS)
def test_each_student_gets_their_own_marks(marks, name):
    header, *rows = table(marks / "marks.xlsx")
    assert header[5:] == ("Checks (10)", "Question 5 (2), by hand", "Total (12)", "Notes")
    assert [row[0] for row in rows] == list(CLASS)
    row, (scores, notes) = rows[list(CLASS).index(name)], CLASS[name]
    assert list(row[1:6]) == [*scores, sum(scores)]
    assert row[6] is None
    assert all(note in row[8] for note in notes) if notes else row[8] is None


def test_the_total_adds_the_checks_and_the_written_answers_of_its_own_row(marks):
    sheet = openpyxl.load_workbook(marks / "marks.xlsx").active
    assert {cell.data_type for cell in sheet["H"][1:]} == {"f"}
    assert sheet["H3"].value == '=IF(COUNT(F3:G3)=2,SUM(F3:G3),"")'


def test_a_name_stays_text(marks):
    assert {
        cell.data_type for cell in openpyxl.load_workbook(marks / "marks.xlsx").active["A"]
    } == {"s"}


def test_the_feedback_names_mistakes_and_keeps_secrets(marks):
    pages = {name: (marks / "feedback" / f"{name}.html").read_text("utf-8") for name in CLASS}
    for phrase in ("Weight each island", "the leaf gets right", "<code>+=</code>", "leaves."):
        assert phrase in pages["李四"]
    assert "they come from <code>sklearn</code>" in pages["=1+1"]
    assert "hidden_gini_after" in pages["=1+1"] and "NameError" in pages["=1+1"]
    assert '<img alt="tree.png" src="data:image/png;base64,bWluZQ==">' in pages["habits"]
    assert "别的地方没有这些岛。&lt;script&gt;" in pages["张三"]
    assert "More on question 5." in pages["runaway"]
    assert not any("def hidden_" in page or "<script" in page for page in pages.values())


def test_the_checks_speak_the_teachers_language_and_leave_the_students_alone(marks):
    page = (marks / "feedback" / "=1+1.html").read_text("utf-8")
    assert "ValueError: zh" in page
    assert not re.search("[\u4e00-\u9fff]", page.partition("Question 5")[0])


def test_marking_again_gives_the_same_table_and_keeps_the_first(desk, marks):
    first = snapshot(marks)
    some = ["007", "edited"]
    (desk / "some").mkdir()
    for name in some:
        shutil.copy(desk / "handed in" / f"{name}.ipynb", desk / "some")
    with pytest.raises(SystemExit, match="is in use"):
        dtutils(desk, "grade", "penguins.ipynb", "some", "--output", marks.name)
    dtutils(desk, "grade", "penguins.ipynb", "some")
    header, *rows = table(marks / "marks.xlsx")
    expected = [header, *(row for row in rows if row[0] in some)]
    assert table(desk / "penguins-marks-2" / "marks.xlsx") == expected
    assert snapshot(marks) == first


def test_the_chinese_example_gives_the_same_marks_in_chinese(tmp_path, blank):
    dtutils(tmp_path, "assign", "--example", "企鹅", "--language=zh")
    (tmp_path / "作业").mkdir()
    answers = RIGHT | SLIPS | {"answer-4": RIGHT["answer-4"]}  # those of "edited"
    nbformat.write(filled(blank, answers), tmp_path / "作业" / "王😀.ipynb")
    command = [sys.executable, "-m", "dtutils", "grade", "企鹅.ipynb", "作业"]
    console = os.environ | {"PYTHONIOENCODING": "gbk", "PATH": os.defpath}  # and not activated
    said = subprocess.check_output(command, cwd=tmp_path, env=console, encoding="gbk")
    assert "王?" in said and "成绩表" in said
    header, row = table(tmp_path / "企鹅-marks" / "marks.xlsx")
    assert header[:2] == ("姓名", "第 1 题（2 分）")
    assert list(row[:5]) == ["王😀", *CLASS["edited"][0]]
    page = (tmp_path / "企鹅-marks" / "feedback" / "王😀.html").read_text("utf-8")
    assert "按该岛企鹅所占的比例加权" in page
    prose = re.sub(r"(?s)<(style|pre|code)\b.*?</\1>|<.*?>", "", page)
    assert not re.search("[a-z]+ [a-z]+", prose)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("max_depth=2", "max_depth=1", "do not get full marks for Question 4"),
        ("    island_gain,", "    0.75,", "untouched notebook gets marks for Question 1"),
    ],
)
def test_an_unsound_assignment_is_not_handed_out(desk, tmp_path, old, new, complaint):
    text = (desk / "example.ipynb").read_text(encoding="utf-8")
    (tmp_path / "mine.ipynb").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(SystemExit, match=complaint):
        dtutils(tmp_path, "assign", "mine.ipynb")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.ipynb"]
