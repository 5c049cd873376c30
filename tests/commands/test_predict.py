import datetime
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.pipeline import make_pipeline

import dtutils as dt
from dtutils.commands import main

TRAINING = (
    "born;weight;animal\n13/01/2020;7,2;cat\n13/01/2020;20;dog\n20/11/2022;18;dog\n"
    "20/11/2022;8,8;cat\n09/09/2018;15,5;dog\n"
)


@pytest.fixture(autouse=True)
def saved_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TRAINING)
    table = dt.read_table("train.csv")
    y = table.pop("animal")
    dt.save(make_pipeline(dt.TableCleaner(), dt.DecisionTreeClassifier()).fit(table, y), "m.json")


def predict(text, *options):
    Path("new.csv").write_text(text, encoding="utf-8")
    main(["predict", "m.json", "new.csv", *options])
    return openpyxl.load_workbook("new.predictions.xlsx").active


def test_rows_are_read_as_in_training_and_come_back_whole(capsys):
    sheet = predict(
        "no;name;weight;born\n007;=1+1;7,250;01/07/2023\n008;小白;19;02/08/2023\n"
        "009;NA;unknown;\n010;#REF!;6;01/01/1899\n"
    )
    header, *rows = sheet.values
    assert header == ("prediction", "no", "name", "weight", "born")
    assert rows[0] == ("cat", "007", "=1+1", 7.25, datetime.datetime(2023, 7, 1))
    assert rows[1] == ("dog", "008", "小白", 19, datetime.datetime(2023, 8, 2))
    assert rows[2][1:] == ("009", "NA", "unknown", None)
    assert rows[3] == ("cat", "010", "#REF!", 6, "1899-01-01")
    assert {cell.data_type for cell in sheet["C"]} == {"s"}
    out, err = capsys.readouterr()
    assert "4 rows" in out and "accuracy" not in out
    assert "unknown" in err and "line 4" in err and ".py" not in err


def test_nothing_is_overwritten():
    predict(TRAINING)
    Path("new.predictions.xlsx").write_text("mine")
    main(["predict", "m.json", "new.csv"])
    assert len(pd.read_excel("new.predictions-2.xlsx")) == 5
    with pytest.raises(SystemExit, match="already exists"):
        main(["predict", "m.json", "new.csv", "--output", "new.predictions.xlsx"])
    assert Path("new.predictions.xlsx").read_text() == "mine"


def test_a_column_called_prediction_is_kept():
    header, row = predict("prediction,weight,born\nmine,7,2020-01-01\n").values
    assert (header[:2], row[:2]) == (("prediction_", "prediction"), ("cat", "mine"))


def test_the_score_skips_blank_targets_and_counts_unseen_classes_as_wrong(capsys):
    rows = [(7, "cat"), (19, "cat"), (20, "dog"), (7, "cat"), (7, "?"), (7, "fox")]
    predict("weight,animal,born\n" + "".join(f"{w},{a},2020-01-01\n" for w, a in rows))
    out = capsys.readouterr().out
    assert "5 rows with a target, accuracy is 0.600 and balanced accuracy 0.556" in out
    assert "cat would get 0.600 and 0.333" in out


def test_it_speaks_chinese(capsys):
    sheet = predict(TRAINING, "--language", "zh")
    assert (sheet.title, sheet["A1"].value, sheet["A2"].value) == ("预测结果", "预测值", "cat")
    assert "5 个样本上，准确率为 1.000" in capsys.readouterr().out


def test_a_console_without_chinese_still_gets_the_score(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", console)
    Path("动物.csv").write_text(TRAINING)
    main(["predict", "m.json", "动物.csv"])
    assert b"accuracy is 1.000" in console.buffer.getvalue()


@pytest.mark.parametrize("cleaned", [True, False])
@pytest.mark.parametrize("classes", [(0, 1), (False, True), ("01", "02"), (1.0, 2.0)])
def test_labels_of_any_type_are_scored(cleaned, classes, capsys):
    X, y = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5]}), pd.Series(np.repeat(classes, 2), name="y")
    tree = dt.DecisionTreeClassifier()
    dt.save((make_pipeline(dt.TableCleaner(), tree) if cleaned else tree).fit(X, y), "m.json")
    sheet = predict(X.join(y).to_csv(index=False) + "5.5,?\n", "--target", "y")
    assert [cell.value for cell in sheet["A"]][1:5] == y.tolist()
    assert "4 rows with a target, accuracy is 1.000" in capsys.readouterr().out


def test_a_regressor_without_a_cleaner(capsys):
    X, y = pd.DataFrame({"rooms": [1, 2, 3]}), [200, 1200, 4800]
    dt.save(dt.DecisionTreeRegressor().fit(X, y), "m.json")
    text = 'flat,rooms,rent\na,1,300\nb,2,"1,200"\nc,3,"4,000"\nd,3,ask\n'
    assert list(predict(text, "--target", "rent").values)[1][:3] == (200, "a", 1)
    r2 = metrics.r2_score([300, 1200, 4000], y)
    assert f"R2 is {r2:.3f}, and the mean absolute error is 300." in capsys.readouterr().out


def test_a_sheet_and_the_order_of_dates_can_be_named():
    with pd.ExcelWriter("new.xlsx") as book:
        pd.DataFrame({"about": ["pets"]}).to_excel(book, sheet_name="notes", index=False)
        pets = pd.DataFrame({"weight": [7, 19], "born": "01/07/2023"})
        pets.to_excel(book, sheet_name="2023", index=False)
    main(["predict", "m.json", "new.xlsx", "--sheet-name", "2023", "--no-dayfirst"])
    written = pd.read_excel("new.predictions.xlsx")
    assert written["prediction"].tolist() == ["cat", "dog"]
    assert (written["born"] == "2023-01-07").all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["m.json", "short.csv"], r"lacks the training column\(s\) \['born'\]"),
        (["m.json", "absent.csv"], "absent.csv"),
        (["train.csv", "m.json"], "train.csv"),
        (["m.json", "train.csv", "--target", "Animal"], "no column 'Animal'. Choose from"),
        (["m.json", "train.csv", "--output", "out.csv"], "Call it out.xlsx"),
    ],
)
def test_a_slip_is_named_and_writes_nothing(arguments, message):
    Path("short.csv").write_text("weight\n7\n8\n")
    with pytest.raises(SystemExit, match=message):
        main(["predict", *arguments])
    assert {path.name for path in Path().iterdir()} == {"m.json", "train.csv", "short.csv"}
