"""What people read follows the language. What programs read does not."""

import io
import pickle
import re
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import dtutils as dt
from dtutils import plots
from dtutils.course import source
from dtutils.course.authoring import Case, CodeExercise, Mistake
from dtutils.course.checking import cards
from dtutils.course.widgets.controls import Choice, Panel, Slider
from dtutils.language import columns_of, sentences, speaking
from dtutils.plots.text import text_width, wrap

# The table is all Chinese, so any English word that is shown must be the package's own.
RNG = np.random.default_rng(0)
X = pd.DataFrame({"密度": RNG.random(60).round(2), "色泽": RNG.choice(list("青乌浅白"), 60)})
AMOUNTS = (X["密度"] * 10 + 4 * X["色泽"].isin(["青", "白"]) + RNG.normal(size=60)).rename("甜度")
CLASSES = pd.Series(np.where(AMOUNTS > 7, "是", "否"))
BLANKS = X.mask(RNG.random(X.shape) < 0.15)
ONE = X[["密度"]]
SYMBOLS = {"Ent", "Gini", "Var", "Err", "IV", "log", "exp", "Shapley", "softmax", "cover"}


@pytest.fixture(autouse=True)
def chinese():
    with speaking("zh"):
        yield


def english_in(text):
    without_code = re.sub(r"`[^`]*`|\w*_\w*|AdaBoost|explain", "", text, flags=re.ASCII)
    return set(re.findall("[A-Za-z]{2,}", without_code)) - SYMBOLS


def tree(table=BLANKS, **settings):
    return dt.DecisionTreeClassifier(max_depth=3, **settings).fit(table, CLASSES)


def forest():
    return dt.RandomForestClassifier(8, oob_score=True, random_state=0).fit(BLANKS, CLASSES)


def booster(table=BLANKS):
    model = dt.GradientBoostingRegressor(n_estimators=8, max_depth=2)
    return model.fit(table, AMOUNTS, eval_set=[(table, AMOUNTS)])


def adaboost():
    return dt.AdaBoostClassifier(n_estimators=6).fit(X, CLASSES)


FIGURES = {
    "plot_tree": lambda: dt.plot_tree(tree(), row=BLANKS.iloc[0], stop_reasons=True),
    "plot_tree of a booster": lambda: dt.plot_tree(booster(), X=BLANKS, y=AMOUNTS, max_depth=1),
    "plot_tree of AdaBoost": lambda: dt.plot_tree(adaboost(), index=1),
    "plot_impurity": lambda: dt.plot_impurity(criteria=["entropy", "gini", "error"]),
    "plot_split": lambda: dt.plot_split(BLANKS["色泽"], CLASSES),
    "plot_threshold_gains": lambda: dt.plot_threshold_gains(X["密度"], CLASSES, threshold=0.3),
    "plot_partition": lambda: dt.plot_partition(tree(X), X, CLASSES),
    "plot_partition_and_tree": lambda: dt.plot_partition_and_tree(tree(X), X, CLASSES)[0],
    "plot_regression_steps": lambda: dt.plot_regression_steps(
        dt.DecisionTreeRegressor(max_depth=2).fit(ONE, AMOUNTS), ONE, AMOUNTS
    ),
    "plot_boosting_rounds": lambda: dt.plot_boosting_rounds(booster(ONE), ONE, AMOUNTS),
    "plot_boosting_loss": lambda: dt.plot_boosting_loss(booster()),
    "plot_oob_error": lambda: dt.plot_oob_error(forest()),
    "plot_validation_curve": lambda: dt.plot_validation_curve(
        tree(), X, CLASSES, param_name="max_depth", param_range=[1, 2], cv=2
    ),
    "plot_pruning_curve": lambda: dt.plot_pruning_curve(tree(), X, CLASSES, cv=2),
    "plot_importances": lambda: dt.plot_importances(tree(), top=1),
    "plot_errors": lambda: dt.plot_errors(tree(), X, CLASSES),
    "plot_errors of a regressor": lambda: dt.plot_errors(booster(), X, AMOUNTS),
    "plot_shap": lambda: dt.plot_shap(forest(), BLANKS),
    "plot_shap of one row": lambda: dt.plot_shap(booster(), BLANKS.iloc[0]),
    "plot_partial_dependence": lambda: dt.plot_partial_dependence(tree(), BLANKS, "密度"),
}
BLANK_ROW = BLANKS[BLANKS["色泽"].isna()].iloc[0]
ACCOUNTS = {
    "a tree's path": lambda: dt.explain(tree(), BLANK_ROW),
    "a shared row": lambda: dt.explain(tree(branching="multiway"), BLANK_ROW),
    "a weighted leaf": lambda: dt.explain(tree(class_weight={"是": 3, "否": 1}), X.iloc[0]),
    "a forest": lambda: dt.explain(forest(), BLANK_ROW),
    "a booster": lambda: dt.explain(booster(), BLANK_ROW),
    "AdaBoost": lambda: dt.explain(adaboost(), X.iloc[0]),
    "a gain ratio": lambda: dt.show_work(BLANKS["色泽"], CLASSES, criterion="gain_ratio"),
    "a variance": lambda: dt.show_work(X["密度"] > 0.5, AMOUNTS, criterion="squared_error"),
    "a worked tree": lambda: dt.show_tree_work(tree(), BLANKS, CLASSES),
    "rules": lambda: dt.export_text(tree(), reasons=True),
    "cut rules": lambda: dt.export_text(booster(), max_depth=1),
}


def test_every_kind_of_figure_is_tried():
    assert set(plots.__all__) <= set(FIGURES)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_has_no_english_and_no_missing_glyph(name):
    fig = FIGURES[name]().get_figure(root=True)
    with warnings.catch_warnings(action="error"):
        fig.savefig(io.BytesIO(), dpi=30)
    assert not english_in(" ".join(text.get_text() for text in fig.findobj(Text)))


@pytest.mark.parametrize("name", ACCOUNTS)
def test_an_account_has_no_english_and_the_same_decimals(name):
    in_chinese = str(ACCOUNTS[name]())
    with speaking("en"):
        in_english = str(ACCOUNTS[name]())
    assert english_in(in_english)
    assert not english_in(in_chinese)
    decimals = re.compile(r"\d+\.\d+")
    assert sorted(decimals.findall(in_chinese)) == sorted(decimals.findall(in_english))


def what_programs_read(path):
    model = tree()
    dt.save(model, path)
    return {
        "pickle": pickle.dumps(model),
        "saved": path.read_bytes(),
        "dict": model.to_dict(),
        "conditions": [str(node.condition) for node in model.tree_.walk()],
        "reasons": [node.stop_reason for node in model.tree_.walk()],
        "scores": dt.show_tree_work(model, BLANKS, CLASSES).scores.to_csv(),
        "shap": dt.shap_values(model, BLANKS).to_csv(),
        "dependence": dt.partial_dependence(model, BLANKS, "色泽").to_csv(),
        "ranking": dt.rank_features(X, CLASSES).to_csv(),
    }


def test_what_programs_read_is_the_same_in_both_languages(tmp_path):
    in_chinese = what_programs_read(tmp_path / "zh.dt")
    with speaking("en"):
        assert what_programs_read(tmp_path / "en.dt") == in_chinese
    assert "or missing" in str(in_chinese["dict"])


def my_share(labels):
    """Count the cats.

    Then divide.
    """
    return labels.count("cat") / len(labels)  # a share


SHARE = CodeExercise(
    id="week1/share",
    title="Cats",
    task="""Write it.
        Now.""",
    hints=["Count."],
    answer=my_share,
    cases=[Case(["cat", "cat"], note="all cats"), Case(["cat", "dog"])],
    mistakes=[Mistake(lambda labels: labels.count("cat"), "Divide.")],
    takeaway="Good.",
)


def test_every_fixed_text_of_an_exercise_is_looked_up_when_shown(monkeypatch):
    catalogue = {
        "Cats": "猫",
        "Write it.\nNow.": "请写。",
        "Count.": "数一数。",
        "all cats": "全是猫",
        "Divide.": "要除。",
        "Good.": "好。",
        "Count the cats.\n\nThen divide.": "数猫。\n\n再除。",
        "a share": "比例",
    }
    monkeypatch.setattr(cards, "tr", lambda text: catalogue.get(text, text))
    ex = replace(SHARE)
    assert str(ex).startswith("练习 week1/share · 猫\n\n请写。")
    assert ex.hint().prose == "数一数。"
    assert ex.verdict(SHARE.mistakes[0].wrong).message.startswith("要除。\n\n# 全是猫")
    assert ex.verdict(my_share).message.endswith("正确。好。")
    assert ex.solution().verbatim.splitlines()[1:] == [
        '    """数猫。',
        "",
        "    再除。",
        '    """',
        '    return labels.count("cat") / len(labels)  # 比例',
    ]
    assert ex.solution_source() == source.source_of(my_share)


def test_a_card_follows_a_change_of_language():
    ex = replace(SHARE)
    assert str(ex).startswith("练习")
    assert ex.verdict(...).message.startswith("这道练习尚未作答。把")
    with speaking("en"):
        assert str(ex).startswith("Exercise")


def test_controls_show_chinese_and_give_the_same_values():
    ipywidgets = pytest.importorskip("ipywidgets")
    controls = [Slider("n", "entropy", 1, 10, 2), Choice("by", "impurity", ["Gini"], "Gini")]
    settings = {}
    slider, menu = Panel(controls, ipywidgets, settings.update).inputs.values()
    assert (slider.description, slider.style.description_width) == ("信息熵：2", "10ch")
    assert (menu.description, menu.label) == ("不纯度", "基尼值")
    assert settings == {"n": 2, "by": "Gini"}


@pytest.mark.parametrize("width", range(40, 130, 10))
def test_chinese_wraps_without_stranding_punctuation(width):
    text = "覆盖量（二阶导数之和）很大，“纹理”最重要；其余的，都不重要。"
    lines = wrap(text, width, 10, lines=20).split("\n")
    assert "".join(lines) == text
    assert all(text_width(line, 10) <= width + 1e-6 for line in lines)
    assert not any(line[0] in "，。；）”" or line[-1] in "（“" for line in lines)


def test_sentences_and_widths():
    assert sentences("One.", "", "Two.") == "One. Two."
    assert sentences("一。", "二。") == "一。二。"
    assert columns_of("深度：3") == 7
