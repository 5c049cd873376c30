"""The template runs on other tables when only its settings are changed.

Its cells run here without a kernel. `pytest --nbval` runs the example in one, twice, and checks
that it leaves no file behind.
"""

import io
import os
import re
import subprocess
import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from dtutils.language import speaking

ROOT = Path(__file__).parents[2]


def code_cells(folder):
    cells = nbformat.read(ROOT / folder / "your_own_data.ipynb", as_version=4).cells
    return {cell.id: cell for cell in cells if cell.cell_type == "code"}


CELLS = code_cells("notebooks")
FIGURES = {"tree", "test", "importance", "explain", "picture"}
# These tests are of the template's steps, which a small search takes as well as a large one.
SMALLER = {
    "min(5,": "min(3,",
    "[1, 2, 3, 4, 6, 8, 12]": "[1, 3, 8]",
    "[1, 5, 20]": "[1]",
    "Forest(100,": "Forest(10,",
    "[50, 200]": "[40]",
    "[2, 4, 6]": "[3]",
    "n_repeats=10": "n_repeats=2",
}


class Run:
    """The template's cells as far as `until`, with what each printed, warned of and drew."""

    def __init__(self, until="picture", edits=SMALLER, cells=CELLS, **settings):
        self.names, self.printed, self.warned, self.drew = {}, {}, {}, set()
        self.edits, self.cells = edits, cells
        for id in list(CELLS)[: list(CELLS).index(until) + 1]:
            self.cell(id)
            if id == "settings":
                assert settings.keys() <= self.names.keys()
                self.names |= settings

    def cell(self, id):
        source = self.cells[id].source
        for old, new in self.edits.items():
            source = source.replace(old, new)
        with (
            redirect_stdout(io.StringIO()) as out,
            warnings.catch_warnings(record=True, action="always") as caught,
        ):
            exec(source, self.names)
            for number in plt.get_fignums():
                plt.figure(number).canvas.draw()  # a missing glyph warns here
                self.drew.add(id)
            plt.close("all")
        self.printed[id] = out.getvalue()
        if caught:
            self.warned[id] = [str(warning.message) for warning in caught]

    def __getattr__(self, name):
        return self.names[name]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["display.precision", 6, "display.unicode.east_asian_width", False]
    with pd.option_context(*options), speaking("en"):  # the template changes them
        yield


def files_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def write_students(path):
    """A registrar's export. A student passes with enough hours, and needs fewer in 数学."""
    rng, n = np.random.default_rng(0), 240
    hours, major = rng.uniform(0, 20, n).round(1), rng.choice(["数学", "历史", "计算机"], n)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(0, 700, n), unit="D")
    table = pd.DataFrame(
        {
            "序号": np.arange(1, n + 1),
            "姓名": [f"学生{i}" for i in range(n)],
            "班级": rng.choice(["01", "02", "03"], n),
            "专业": [f" {name} " for name in major],
            "学时[周]": hours,
            "年龄<20": rng.choice(["是", "否", "?"], n),
            "期中": rng.integers(40, 100, n),
            "出勤率": [f"{share}%" for share in rng.integers(50, 100, n)],
            "报名日期": [f"{day.year}年{day.month}月{day.day}日" for day in days],
            "住校": rng.choice(["TRUE", "FALSE", ""], n),
            "备注": "",
            "结果": np.where(hours > np.where(major == "数学", 5, 12), "及格", "不及格"),
        },
        dtype=object,
    )
    table.loc[[3, 50], "期中"] = "缺考"
    table.loc[[7, 8, 9], "结果"] = ""
    table.loc[11, "结果"] = "休学"
    table.loc[12, "报名日期"] = ""
    table.loc[13, "专业"] = "哲学"
    text = "学生成绩表\r\n\r\n" + table.to_csv(index=False, lineterminator="\r\n")
    path.write_bytes(text.encode("gbk"))


def write_flats(path):
    """A price is 3,000 a square metre, and 100,000 more in the centre."""
    rng, n = np.random.default_rng(1), 240
    area, district = rng.uniform(30, 150, n).round(1), rng.choice(["centre", "$5-$10", "<b>"], n)
    price = 3000 * area + 100_000 * (district == "centre") + rng.normal(0, 5000, n)
    table = pd.DataFrame(
        {
            "id": rng.permutation(n) + 1000,
            "area": area,
            "district": district,
            "floor": np.where(rng.random(n) < 0.1, np.nan, rng.integers(1, 9, n)),
            "lift": rng.random(n) < 0.5,
            "sold": pd.date_range("2024-01-01", periods=n, freq="31h"),
            "price": price.round().astype(object),
        }
    )
    table.loc[5, "price"] = None
    table.loc[6, "price"] = "on request"
    table.to_excel(path, index=False, startrow=2, startcol=1)


def write_loans(path, seed):
    """A loan goes bad 3 times in 10 if the debt is high, and else hardly ever: 5% in all."""
    rng, n = np.random.default_rng(seed), 600
    debt = rng.uniform(0, 1, n).round(2)
    bad = rng.random(n) < np.where(debt > 0.85, 0.3, 0.005)
    age = np.where(rng.random(n) < 0.1, 999, rng.integers(20, 70, n))
    loans = pd.DataFrame({"debt": debt, "age": age, "loan": np.where(bad, "bad", "good")})
    loans.to_csv(path, index=False)
    return loans


def test_a_messy_table_in_gbk_goes_through_the_chinese_edition():
    write_students(Path("成绩.csv"))
    Path("新生.csv").write_text(
        "学时[周],专业,班级,年龄<20,期中,出勤率,报名日期,住校\n"
        "8.5,数学,1,是,70,80%,2024/3/1,true\n8.5,历史,2,否,缺考,80%,2024/3/1,\n",
        encoding="utf-8",
    )
    run = Run(cells=code_cells("notebooks/zh"), PATH="成绩.csv", TARGET="结果", NEW_ROWS="新生.csv")

    assert "3 个没有目标值的样本。任务是分类" in run.printed["task"]
    assert run.summary.loc["期中"].tolist()[:3] == ["保留为数值", 2, "缺考"]
    assert "['休学']" in run.printed["target"]
    assert set(run.rows) - set(run.cleaner.sources_) == {"序号", "姓名", "备注"}
    assert run.scoring == "accuracy"
    assert run.test_score > 0.9 and run.baseline_score < 0.6
    assert list(run.warned) == ["read"], run.warned  # read_table's doubts, and no missing glyph
    assert run.drew == FIGURES
    assert run.predictions.tolist() == ["及格", "不及格"]
    assert files_in(".") == {"成绩.csv", "新生.csv", "成绩.model.json"}


def test_a_regression_workbook():
    Path("data").mkdir()
    write_flats("data/flats.xlsx")
    Path("new.csv").write_text(
        "area,district,floor,lift,sold\n100,centre,,TRUE,2024-06-01\n100,<b>,,TRUE,2024-06-01\n"
    )
    run = Run(PATH="data/flats.xlsx", TARGET="price", NEW_ROWS="new.csv")

    assert "2 row(s) without a target. The task is regression" in run.printed["task"]
    assert set(run.rows) - set(run.cleaner.sources_) == {"id"}
    assert run.test_score > 0.95 and run.baseline_score <= 0
    assert list(run.warned) == ["read"], run.warned
    assert run.drew == FIGURES
    assert run.predictions.tolist() == pytest.approx([400_000, 300_000], rel=0.07)
    assert files_in("data") == {"flats.xlsx", "flats.model.json"}


def test_a_rare_class_is_found_by_the_saved_model_in_a_new_process():
    write_loans("loans.csv", seed=0)
    new = write_loans("new.csv", seed=1)
    run = Run("new", PATH="loans.csv", TARGET="loan", NEW_ROWS="new.csv", BLANKS={"age": 999})
    assert "bad is rare" in run.printed["baseline"]
    assert run.threshold < 0.5 and run.baseline_score == 0.5
    assert run.warned == {}
    assert run.X["age"].max() < 70
    assert run.loaded[0].transform(run.new_rows)["age"].isna().equals(new["age"] == 999)

    before = dict(run.printed)
    for id in ["test", "threshold", "baseline"]:
        run.cell(id)
    assert run.printed == before

    command = [sys.executable, "-m", "dtutils", "predict", "loans.model.json", "new.csv"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    said = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    written = pd.read_excel("new.predictions.xlsx")["prediction"]
    assert written.tolist() == run.predictions.tolist()
    score = balanced_accuracy_score(new["loan"], written)
    assert score > 0.75 and f"balanced accuracy {score:.3f}" in said.stdout


def test_the_example_beats_its_baseline():
    score, baseline = map(float, re.findall(r"\d\.\d+", CELLS["test"].outputs[0].text))
    assert score > baseline + 0.3


def test_a_target_with_thousands_a_note_and_a_code():
    rents = [200, 950, "unknown", 999, *(f"{rent:,}" for rent in range(1200, 4801, 300))]
    pd.DataFrame({"rooms": 2, "rent": rents}).to_csv("flats.csv", index=False)
    run = Run("features", PATH="flats.csv", TARGET="rent", BLANKS={"rent": 999})
    assert run.y.tolist() == [200, 950, *range(1200, 4801, 300)]


def test_a_sheet_is_named_once():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"about": ["pets"]}).to_excel(book, sheet_name="notes", index=False)
        pets = pd.DataFrame({"weight": [7, 20] * 5, "animal": ["cat", "dog"] * 5})
        pets.to_excel(book, sheet_name="pets", index=False)
    edits = {"read_table(PATH)": "read_table(PATH, sheet_name='pets')"}
    assert Run("features", edits, PATH="book.xlsx", TARGET="animal").X.shape == (10, 1)
    assert sum(cell.source.count("read_table(PATH") for cell in CELLS.values()) == 1


def test_postcodes_give_xgboost_few_columns():
    rng, n = np.random.default_rng(0), 500
    postcodes = [f"P{code}" for code in rng.integers(0, 200, n)]
    table = pd.DataFrame({"postcode": postcodes, "x": rng.random(n), "y": rng.random(n)})
    table.to_csv("homes.csv", index=False)
    run = Run("baseline", PATH="homes.csv", TARGET="y")
    run.cell("xgboost")
    assert run.xgboost.best_estimator_[-1].n_features_in_ == 20 + 1


def test_the_task_may_have_a_capital():
    assert Run("target", TARGET="year", TASK="Regression ").classify is False
    assert Run("target", TARGET="flipper_length_mm", TASK="Classification").classify is True


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"TARGET": "Sex"}, r"no column 'Sex'\. Set TARGET to one of \['spec"),
        ({"TASK": "classify"}, 'Set it to "classification", "regression" or None'),
        ({"TASK": "regression"}, "'sex' holds text"),
        ({"LEAVE_OUT": ["Island"]}, r"\['Island'\].* Choose from \['species', 'island'"),
        ({"BLANKS": {"mass": 999}}, r"\['mass'\].* Choose from \['species', 'island'"),
        ({"KINDS": {"Year": "category"}}, r"\['Year'\].* Choose from \['species', 'island'"),
    ],
)
def test_a_misspelt_setting_says_what_to_type(settings, message):
    with pytest.raises(ValueError, match=message):
        Run("features", **settings)
