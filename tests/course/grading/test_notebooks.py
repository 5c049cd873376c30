"""Reading a teacher's notebook and students' notebooks. tests/marking runs them."""

import copy
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.compilerop import CachingCompiler
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from dtutils.commands import main
from dtutils.course.authoring import Case, Option, mark
from dtutils.course.grading import isolation
from dtutils.course.grading.source import questions, read_source, stubs
from dtutils.course.grading.submissions import find_submissions, prepare

ANSWER = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"
HIDDEN = "### BEGIN HIDDEN TESTS\nassert x\n### END HIDDEN TESTS"
CHECK = f"# Q1 (2 marks)\n{HIDDEN}"


def saved(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def test_questions_are_found_by_their_first_lines(tmp_path):
    written = new_markdown_cell(f"**Why? (1 mark)**\n{ANSWER}")
    cells = [
        ANSWER,
        CHECK,
        "# 第二题（1.5分）\nassert x",
        written,
        new_markdown_cell("A (2 marks)"),
    ]
    found = questions(read_source(saved(tmp_path / "a.ipynb", cells)))
    assert [(q.title, q.points, q.written) for q in found] == [
        ("Q1", 2, False),
        ("第二题", 1.5, False),
        ("Why?", 1, True),
    ]


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ([ANSWER], "No cell of a.ipynb carries marks"),
        (["x = 1", CHECK], "has no .* to hide a solution"),
        ([ANSWER, HIDDEN], "Cell 2 of a.ipynb needs a first line"),
        ([ANSWER, CHECK, CHECK], "Two questions are called 'Q1'"),
        ([f"{CHECK}\n{ANSWER}"], "a code cell of their own"),
        ([ANSWER.lower(), ANSWER, CHECK], "Cell 1 .* exact partner"),
        ([ANSWER, CHECK.replace("TESTS", "TEST")], "Cell 2 .* exact partner"),
        ([ANSWER.replace("### END SOLUTION", ""), CHECK], "exact partner"),
    ],
)
def test_a_faulty_source_is_refused(tmp_path, cells, complaint):
    with pytest.raises(ValueError, match=complaint):
        read_source(saved(tmp_path / "a.ipynb", cells))


@pytest.mark.parametrize(
    ("solution", "stub"),
    [
        ("a = 1\ntotal = f(\n    b=2,\n)", "total = ..."),
        ('choice = "b"', 'choice = ""'),
        ("low, high = 1, 2", "low, high = ..."),
        ("    a = 1\n    return a", "..."),
        ("a = 1\na == 2", "..."),
    ],
)
def test_a_stub_keeps_only_the_name(solution, stub):
    assert stubs(new_code_cell(ANSWER.replace("x = 1", solution))) == [stub]


def test_submissions_are_named_by_their_file_or_folder(tmp_path):
    names = [
        "a.ipynb",
        "a.html",
        "b.c.ipynb.txt",
        "张三/x/w.ipynb",
        "张三/.ipynb_checkpoints/w.ipynb",
    ]
    for name in [*names, ".DS_Store", "__MACOSX/a.ipynb", "Thumbs.db"]:
        saved(tmp_path / name, [])
    (tmp_path / "empty").mkdir()
    counts = {name: len(files) for name, files in find_submissions(tmp_path).items()}
    assert counts == {"a": 2, "b.c": 1, "empty": 0, "张三": 1}


@pytest.fixture
def blank(tmp_path):
    cells = ["import math", ANSWER, CHECK, ANSWER.replace("x", "y"), CHECK.replace("Q1", "Q2")]
    return read_source(saved(tmp_path / "hw.ipynb", cells))


def prepared(tmp_path, blank, cells):
    notebook, notes = prepare("a", [saved(tmp_path / "a.ipynb", cells)], blank, "hw.ipynb")
    return [cell.source.split("\n")[0] for cell in notebook.cells], notes


def test_a_lost_check_comes_back_after_the_students_own_cell(tmp_path, blank):
    order, notes = prepared(tmp_path, blank, [blank.cells[0], "x = 2", *blank.cells[3:]])
    assert order[:4] == ["import math", "x = 2", "# Q1 (2 marks)", "### BEGIN SOLUTION"]
    assert "The cell of Q1 was missing, and put back." in notes


def test_answers_in_a_new_notebook_are_marked(tmp_path, blank):
    order, notes = prepared(tmp_path, blank, ["x = 2", "y = 2"])
    assert order == ["import math", "x = 2", "y = 2", "# Q1 (2 marks)", "# Q2 (2 marks)"]
    assert notes == ["This notebook has none of the assignment's cells."]


def test_a_text_cell_that_the_student_made_into_code_is_run(tmp_path, blank):
    cells = copy.deepcopy(blank.cells)
    blank.cells[0].cell_type = "markdown"
    notebook, _ = prepare("a", [saved(tmp_path / "a.ipynb", cells)], blank, "hw.ipynb")
    assert notebook.cells[0].cell_type == "code"


def test_a_copied_check_counts_once(tmp_path, blank):
    twin = copy.deepcopy(blank.cells[2])
    twin.id = "twin"
    order, notes = prepared(tmp_path, blank, [twin, *blank.cells])
    assert (order.count("# Q1 (2 marks)"), order[0], notes) == (1, "import math", [])


def test_the_answered_notebook_is_marked_and_not_the_blank_beside_it(tmp_path, blank):
    cells = copy.deepcopy(blank.cells)
    cells[1].source = "x = 2"
    files = [saved(tmp_path / "a/hw.ipynb", blank.cells), saved(tmp_path / "a/mine.ipynb", cells)]
    assert "mine.ipynb was marked" in prepare("a", files, blank, "hw.ipynb")[1][0]


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"nbformat": 4}', b"PK\x03\x04\xff"])
def test_a_file_that_is_no_notebook_is_named(tmp_path, blank, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match=r"a\.ipynb is not a notebook"):
        prepare("a", [tmp_path / "a.ipynb"], blank, "hw.ipynb")


def test_the_example_is_written_but_never_over_a_file(tmp_path):
    main(["assign", "--example", str(tmp_path / "mine")])
    assert sum(q.points for q in questions(read_source(tmp_path / "mine.ipynb"))) == 12
    with pytest.raises(SystemExit, match="exists"):
        main(["assign", "--example", str(tmp_path / "mine.ipynb")])


def test_mark_raises_unless_the_answer_is_right():
    def double(x):
        return 2 * x

    options = [Option("A", "Not so."), Option("B", "Yes.", correct=True)]
    mark("Ｂ", options)
    mark(lambda x: x + x, double, cases=[Case(3)])
    with pytest.raises(AssertionError, match="Not so"):
        mark("a", options)
    with pytest.raises(AssertionError, match="not attempted"):
        mark(..., 1)
    with pytest.raises(AssertionError, match="come from `double`"):
        mark(lambda x: double(x), double, cases=[Case(3)])
    with pytest.raises(TypeError, match="assert"):
        mark("anything", "island")


def test_a_heading_may_go_on_after_its_marks(tmp_path):
    written = new_markdown_cell(f"**Q2 (1 mark)** Why prune?\n{ANSWER}")
    source = read_source(
        saved(
            tmp_path / "a.ipynb",
            [ANSWER, "# Q1 (5 marks): x\nassert x", written, "# A table (100 points) to try"],
        )
    )
    assert [(q.title, q.points) for q in questions(source)] == [("Q1", 5), ("Q2", 1)]


def test_a_new_remark_renames_no_question_of_a_notebook_without_ids(tmp_path):
    def ids(cells):
        notebook = nbformat.read(saved(tmp_path / "a.ipynb", cells), as_version=4)
        notebook.nbformat_minor = 4
        for cell in notebook.cells:
            del cell["id"]
        nbformat.write(notebook, tmp_path / "a.ipynb")
        return [question.id for question in questions(read_source(tmp_path / "a.ipynb"))]

    assert ids([ANSWER, CHECK]) == ids([new_markdown_cell("Note"), "import math", ANSWER, CHECK])


def test_answers_that_lost_their_ids_beat_the_blank_and_a_stray_notebook(tmp_path, blank):
    files = [
        saved(tmp_path / "a/hw.ipynb", blank.cells),
        saved(tmp_path / "a/lesson.ipynb", ["a = 1", "b = 2", "c = 3"]),
        saved(tmp_path / "a/mine.ipynb", ["import math", "x = 2"]),
    ]
    assert "mine.ipynb was marked" in prepare("a", files, blank, "hw.ipynb")[1][0]


def test_a_check_sees_the_students_answers_afresh_and_gives_its_last_value(monkeypatch, tmp_path):
    students = {"depth": 3, "sum": 0}
    shell = SimpleNamespace(user_ns=students, transform_cell=str, compile=CachingCompiler())
    monkeypatch.setattr(isolation.InteractiveShell, "instance", lambda: shell)
    monkeypatch.setattr(isolation, "_names", {})
    assert isolation.run_check("depth\nkept = depth = 1", "en", str(tmp_path)) is None
    assert isolation.run_check("sum([depth, kept])", "en", str(tmp_path)) == 4
    assert students == {"depth": 3, "sum": 0}
