"""`dtutils problems`, as a teacher runs it."""

import html
import re
from pathlib import Path

import pandas as pd
import pytest

from dtutils.commands import main
from dtutils.course.problems.class_list import read_names
from dtutils.course.problems.exercise import written_table
from dtutils.course.problems.kinds import KINDS, draw
from dtutils.language import current_language


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    main(["problems", *words])
    folder = max(Path().glob("problems*"))
    return [(folder / name).read_text(encoding="utf-8") for name in ("sheets.html", "key.html")]


def tables(page):
    return re.findall(r'<div class="beside">(<table>.*?</table>)', page)


def saved(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    return Path(name)


def test_the_key_answers_the_sheets_which_give_nothing_away():
    sheets, key = run("root", "root", "xgboost", "--versions", "3", "--seed", "424242")
    calls = re.findall(r'problem\("(\w+)", (\d+)\)', html.unescape(key))
    problems = [draw(kind, int(seed)) for kind, seed in calls]
    assert tables(sheets) == tables(key) == [written_table(p.table).html for p in problems]
    assert len(set(tables(sheets))) == 9
    summary = key.split("</section>")[0]
    for problem, (_, seed) in zip(problems, calls, strict=True):
        answer = str(round(problem.correct_answer[-1], 3))
        assert answer in summary and seed not in sheets
        assert len(answer) < 5 or answer not in sheets
    assert "424242" in key and "424242" not in sheets


@pytest.mark.parametrize("language", ["en", "zh"])
def test_pages_need_no_script_and_no_network(language):
    for page in run(*KINDS, "--language", language, "--seed", "1"):
        assert not re.search(r"<script|<link|src=|href=|url\(|@import|\$|\\frac|`", page)
        assert ("信息熵" in page) == (language == "zh")
    assert current_language() == "en"


def test_a_run_is_fresh_unless_its_seed_is_given_and_overwrites_nothing(capsys):
    first = run("entropy")
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert run("entropy") != first
    assert run("entropy", "--seed", seed) == first
    with pytest.raises(SystemExit, match="in use"):
        run("entropy", "--output", "problems")


def test_one_more_student_changes_nobody_elses_problems():
    before, _ = run("root", "--seed", "1", "--names", str(saved("a.txt", "张伟\n张伟\n")))
    after, _ = run("root", "--seed", "1", "--names", str(saved("b.txt", "李娜\n张伟\n张伟\n")))
    assert tables(after)[1:] == tables(before) and len(set(tables(after))) == 3


def test_a_teachers_text_stays_text():
    name, title = "<b>O'Neil & {name}", "</title><i>Quiz {1}"
    for page in run("entropy", "--names", str(saved("a.txt", f"{name}\n")), "--title", title):
        assert name not in page and title not in page
        assert html.escape(name) in page and html.escape(title) in page


@pytest.mark.parametrize(
    ("file", "text", "encoding", "names"),
    [
        ("a.txt", "张伟\n\n李娜 \n欧阳修\n", "gbk", ["张伟", "李娜", "欧阳修"]),
        ("a.txt", "张伟\r\n李娜", "utf-16", ["张伟", "李娜"]),
        ("a.txt", "Name\nSmith, Jo\nNan\nNA\n", "utf-8-sig", ["Smith, Jo", "Nan", "NA"]),
        ("a.txt", "007\n010\n", "utf-8", ["007", "010"]),
        ("a.csv", "Li Na\nWang Wei\nLi Na\n", "utf-8", ["Li Na", "Wang Wei", "Li Na (2)"]),
        ("a.csv", "学号,姓 名\n01,张伟\n02,李娜\n", "gbk", ["张伟", "李娜"]),
        ("a.csv", "Class 3,\nid,name\n1,Ann\n2,Bo\n", "utf-8", ["Ann", "Bo"]),
    ],
)
def test_class_lists_as_people_save_them(file, text, encoding, names):
    assert read_names(saved(file, text, encoding)) == names


def test_columns_of_a_workbook_are_joined():
    pd.DataFrame({"姓名": ["张伟", "张伟"], "学号": ["007", 20240102]}).to_excel("a.xlsx")
    assert read_names(Path("a.xlsx"), ["学号", "姓名"]) == ["007 张伟", "20240102 张伟"]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--versions", "0"], "at least 1"),
        (["--versions", "1000000000"], "limit is 5,000"),
        (["--column", "name"], "--names"),
        (["--names", "two.csv"], "--column HEADING. Its first row has: id, who"),
        (["--names", "two.csv", "--column", "whom"], "id, who"),
        (["--names", "heading.txt"], "no names"),
        (["--names", "empty.txt"], "empty"),
        (["--names", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(words, advice):
    saved("two.csv", "id,who\n1,Ann\n"), saved("heading.txt", "name\n"), saved("empty.txt", "")
    with pytest.raises(SystemExit, match=advice):
        run("entropy", *words)
    assert not Path("problems").exists()
