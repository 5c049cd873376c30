"""Hand out the example assignment and mark a made-up class. `make test-marking` runs this."""

import copy
import shutil
import subprocess
import sys

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell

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
    "answer-2": """from sklearn.dummy import DummyClassifier as Leaf
def my_error_rate(labels):
    return 1 - Leaf().fit(labels, labels).score(labels, labels)""",
    "answer-3": "def my_gini_after(x, y, t):\n    return hidden_gini_after(x, y, t)",
}
LOOP = "while True:\n    try:\n        time.sleep(1)\n    except:\n        pass"
# Each student's marks for the four checked questions, and a phrase from their notes.
CLASS = {
    "007": ([0, 0, 0, 0], None),
    "=1+1": ([2, 0, 0, 2], None),
    "broken": ([0, 0, 0, 0], "broken.ipynb is not a notebook"),
    "edited": ([0, 0, 0, 2], "The check of Question 1 was edited"),
    "exits": ([2, 3, 3, 2], "It made Python exit"),
    "greedy": ([0, 3, 3, 2], "more than 1 GB of memory"),
    "loops": ([2, 0, 3, 2], "more than 25 seconds"),
    "lost cells": ([2, 0, 3, 2], "The cell of Question 3 was missing"),
    "renamed [2]": ([2, 3, 3, 2], "renamed to final (1).ipynb"),
    "张三": ([2, 3, 3, 2], None),
    "李四": ([0, 0, 0, 0], None),
}


def dtutils(folder, *arguments):
    command = [sys.executable, "-X", "utf8", "-m", "dtutils", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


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
    exits = filled(blank, RIGHT)
    exits.cells.insert(2, new_code_cell("exit()"))
    exits.cells.append(nbformat.v4.new_markdown_cell("More on question 5."))
    lost = filled(blank, RIGHT)
    lost.cells = [cell for cell in lost.cells if cell.id not in ("setup", "answer-2", "check-3")]
    greedy = "hoard = []\nfor _ in range(150):\n    hoard.append(np.ones(10**6))\ntime.sleep(20)"
    notebooks = {
        "007": blank,
        "=1+1": filled(blank, RIGHT | BORROWED),
        "edited": edited,
        "exits": exits,
        "greedy": filled(blank, RIGHT | {"answer-1": f"import time\n{greedy}"}),
        "loops": filled(blank, RIGHT | {"answer-2": f"import time\n{LOOP}"}),
        "lost cells": lost,
        "renamed [2]/final (1)": filled(blank, RIGHT),
        "张三/penguins": filled(blank, RIGHT),
        "李四": filled(blank, SLIPS),
    }
    for name, notebook in notebooks.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    (folder / "broken.ipynb").write_text(nbformat.writes(blank)[:500], encoding="utf-8")


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def table(path):
    return list(openpyxl.load_workbook(path).active.values)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("作业 [1]")
    assert dtutils(folder, "assign", "--example").returncode == 0
    for name in ("data", "hidden"):
        (folder / name).mkdir()
        (folder / name / "rows.csv").write_text("a\n1\n", encoding="utf-8")
    done = dtutils(folder, "assign", "penguins.ipynb")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def blank(desk):
    return nbformat.read(desk / "penguins-for-students" / "penguins.ipynb", as_version=4)


@pytest.fixture(scope="module")
def marks(desk, blank):
    make_class(blank, desk / "handed in")
    before = snapshot(desk / "handed in")
    done = dtutils(desk, "grade", "penguins.ipynb", "handed in", "--seconds=25", "--gigabytes=1")
    assert done.returncode == 0, done.stderr
    assert all(name in done.stdout for name in CLASS)
    assert snapshot(desk / "handed in") == before
    return desk / "penguins-marks"


def test_the_students_version_holds_no_solution_and_no_hidden_case(desk, blank):
    folder = desk / "penguins-for-students"
    assert {path.name for path in folder.rglob("*")} == {"penguins.ipynb", "data", "rows.csv"}
    text = (folder / "penguins.ipynb").read_text(encoding="utf-8")
    for secret in ("hidden_", "SOLUTION", "0.750", "np.unique", "max_depth", "measured anywhere"):
        assert secret not in text
    sources = {cell.id: cell.source for cell in blank.cells}
    assert sources["answer-1"] == "island_gain = ..."
    assert sources["answer-2"] == "def my_error_rate(labels):\n    ..."


@pytest.mark.parametrize("name", CLASS)
def test_each_student_gets_their_own_marks(marks, name):
    header, *rows = table(marks / "marks.xlsx")
    assert header[5:] == ("Total (10)", "Question 5 (2), by hand", "Notes")
    assert [row[0] for row in rows] == list(CLASS)
    row, (scores, note) = rows[list(CLASS).index(name)], CLASS[name]
    assert list(row[1:6]) == [*scores, sum(scores)]
    assert row[6] == (0 if name in ("007", "李四") else None)
    assert row[7] is None if note is None else note in row[7]


def test_a_name_stays_text(marks):
    assert {
        cell.data_type for cell in openpyxl.load_workbook(marks / "marks.xlsx").active["A"]
    } == {"s"}


def test_the_feedback_names_mistakes_and_keeps_secrets(marks):
    pages = {name: (marks / "feedback" / f"{name}.html").read_text("utf-8") for name in CLASS}
    for phrase in ("Weight each island", "the leaf gets right", "<code>+=</code>", "leaves."):
        assert phrase in pages["李四"]
    assert "they come from <code>sklearn</code>" in pages["=1+1"]
    assert "they come from <code>hidden_gini_after</code>" in pages["=1+1"]
    assert "别的地方没有这些岛。&lt;script&gt;" in pages["张三"]
    assert "More on question 5." in pages["exits"]
    assert not any("def hidden_" in page or "<script" in page for page in pages.values())


def test_marking_again_gives_the_same_table_and_keeps_the_first(desk, marks):
    first = snapshot(marks)
    some = ["=1+1", "broken", "greedy", "李四"]
    (desk / "some").mkdir()
    for name in some:
        shutil.copy(desk / "handed in" / f"{name}.ipynb", desk / "some")
    again = ["grade", "penguins.ipynb", "some", "--gigabytes=1"]
    assert "is in use" in dtutils(desk, *again, "--output", marks.name).stderr
    assert dtutils(desk, *again).returncode == 0
    header, *rows = table(marks / "marks.xlsx")
    expected = [header, *(row for row in rows if row[0] in some)]
    assert table(desk / "penguins-marks-2" / "marks.xlsx") == expected
    assert snapshot(marks) == first


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("max_depth=2", "max_depth=1", "do not get full marks for Question 4"),
        ("    island_gain,", "    0.75,", "untouched notebook gets marks for Question 1"),
    ],
)
def test_an_unsound_assignment_is_not_handed_out(desk, tmp_path, old, new, complaint):
    text = (desk / "penguins.ipynb").read_text(encoding="utf-8")
    (tmp_path / "mine.ipynb").write_text(text.replace(old, new), encoding="utf-8")
    done = dtutils(tmp_path, "assign", "mine.ipynb")
    assert done.returncode == 1
    assert complaint in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.ipynb"]
