"""Every value and tree in data/expected.json, from Zhou, Li, Quinlan and Ng."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.formulas.splits import split_information

DATA = Path(__file__).parent / "data"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
TARGETS = {"好瓜", "类别", "play", "cat", "y"}
ZHOU_ORDER = ["脐部", "色泽", "根蒂", "敲声", "纹理", "触感"]


def weighted_gini(x, y):
    return sum(len(part) / len(y) * dt.gini(part) for _, part in y.groupby(x))


def where(table, condition):
    column, value = condition.split("=")
    return table[table[column] == value]


def multiway(table, y, order, **options):
    return dt.DecisionTreeClassifier(branching="multiway", **options).fit(table[order], y)


def formula(kind, what, table, target):
    y = table[target]
    match kind, what:
        case "entropy", []:
            return dt.entropy(y)
        case "entropy", ["known_色泽"]:
            return dt.entropy(y[table["色泽"].notna()])
        case "entropy", [condition]:
            return dt.entropy(where(table, condition)[target])
        case "conditional_entropy", [column]:
            return dt.weighted_entropy(table[column.removeprefix("known_")], y)
        case "gain", ["密度" | "含糖率" as column]:
            return dt.best_threshold(table[column], y).gain
        case "gain", [question] if "<=" in question:
            return dt.information_gain(table.eval(question), y)
        case "gain", [column]:
            return dt.information_gain(table[column], y)
        case "gain", ["one_hot", category]:
            encoded = dt.OneHotEncoder().fit_transform(table[["ear_shape"]])
            return dt.information_gain(encoded[f"ear_shape={category}"], y)
        case "gain", [condition, column]:
            return formula("gain", [column], where(table, condition), target)
        case "train_gain", [column]:
            return formula("gain", [column], where(table, "split=train"), target)
        case "iv", [column]:
            return split_information(table[column])
        case "gain_ratio", [column]:
            return dt.gain_ratio(table[column], y)
        case "gini", []:
            return dt.gini(y)
        case "gini_index_multiway", [column]:
            ranking = dt.rank_features(table[[column]], y, criterion="gini")
            return dt.gini(y) - ranking["score"][0]
        case "gini_binary", [condition]:
            column, value = condition.split("=")
            return weighted_gini(table[column] == value, y)
        case "threshold", [column]:
            return dt.best_threshold(table[column], y).threshold
        case "candidates", [column]:
            return dt.threshold_gains(table[column], y)["threshold"].tolist()
    raise AssertionError(f"No way to compute {kind} {what}")


def pruning_example(kind, what, table):
    train, val = where(table, "split=train"), where(table, "split=validation")
    X_val, y_val = val[ZHOU_ORDER], val["好瓜"]
    models = {"unpruned": multiway(train, train["好瓜"], ZHOU_ORDER, tie_class="是")}
    models["prepruned"] = models["unpruned"].prune(X_val, y_val, method="pre")
    models["postpruned"] = models["unpruned"].prune(X_val, y_val, method="post")
    if kind == "tree":
        return models.get(what[0], models["unpruned"]).to_dict()

    model = models.get(what[0], models["unpruned"])
    root = model.tree_.root
    sunken, slightly_sunken, _ = root.children
    # The book's steps on the way: the nodes that are leaves at that moment.
    leaves = {
        "root_leaf": [root],
        "split_node2": [*sunken.children, slightly_sunken],
        "split_node3": [sunken, *slightly_sunken.children],
        "after_node6": [node for node in model.tree_.walk() if node.feature == "纹理"],
    }.get(what[-1], [])
    model.tree_ = model.tree_.cut([node.id for node in leaves])
    return 100 * model.score(X_val, y_val)


def boosting_example(kind, what, table):
    X, y = table[["x"]], table["y"]
    model = dt.GradientBoostingRegressor(
        6, learning_rate=1, max_depth=1, reg_lambda=0, base_score=0
    ).fit(X, y)
    if kind == "m_s":
        gains = dt.threshold_gains(table["x"], y, criterion="squared_error")["gain"]
        return (len(y) * (dt.variance(y) - gains)).tolist()
    if kind == "f6":
        return model.predict(X).tolist()
    number = int(what[0]) - 1
    if kind == "loss":
        return float(np.sum((list(model.staged_predict(X))[number] - y) ** 2))
    root = model.estimators_[number, 0].tree_.root
    return [root.threshold, *(leaf.value for leaf in root.children)]


def pet_weights(kind, what, table, entry):
    y = table["weight"]
    if kind == "variance":
        assert dt.variance(y) == pytest.approx(entry["ddof0"])
        return dt.variance(y, ddof=1)
    if kind == "child_variance":
        return [dt.variance(y[table[what[0]] == branch], ddof=1) for branch in entry["branches"]]
    if kind == "variance_reduction":
        assert dt.variance_reduction(table[what[0]], y) == pytest.approx(entry["ddof0"])
        return dt.variance_reduction(table[what[0]], y, ddof=1)
    if kind == "variance_reduction_ddof0":
        part = where(table, what[0])
        return {name: dt.variance_reduction(part[name], part["weight"]) for name in entry["exact"]}
    X = table[["ear_shape", "face_shape", "whiskers"]]
    leaves = dt.DecisionTreeRegressor(max_depth=2).fit(X, y).to_dict()["ear_shape"]
    return [
        leaves[e]["face_shape"][f] for e in ("pointy", "floppy") for f in ("round", "not round")
    ]


def compute(entry):
    name, kind, *what = entry["id"].split(".")
    table = pd.read_csv(DATA / entry["table"], encoding="utf-8")
    (target,) = TARGETS & set(table.columns)
    if name == "watermelon_2_split" and kind != "train_gain":
        return pruning_example(kind, what, table)
    if name == "lihang_boosting_8_2":
        return boosting_example(kind, what, table)
    if "variance" in kind or kind == "regression_leaves":
        return pet_weights(kind, what, table, entry)
    if kind == "tree":
        criterion = "gain_ratio" if what == ["gain_ratio"] else "entropy"
        tie_class = "是" if target == "好瓜" else None  # Zhou gives a tie to the good melons
        model = multiway(
            table, table[target], entry["feature_order"], criterion=criterion, tie_class=tie_class
        )
        if name == "ng_pets":  # every column has two answers, so CART must agree
            binary = dt.DecisionTreeClassifier().fit(table[entry["feature_order"]], table[target])
            assert binary.to_dict() == model.to_dict()
        return model.to_dict()
    if kind == "branch_weights":
        root = multiway(table, table[target], what).tree_.root
        shares = {child.condition.key: child.weight / root.weight for child in root.children}
        return {key: Fraction(share).limit_denominator(100) for key, share in shares.items()}
    return formula(kind, what, table, target)


@pytest.mark.parametrize("entry", EXPECTED, ids=[entry["id"] for entry in EXPECTED])
def test_textbook_value(entry):
    got, exact = compute(entry), entry["exact"]
    if ".tree" in entry["id"]:
        assert got == exact
    elif "branch_weights" in entry["id"]:
        assert got == {key: Fraction(share) for key, share in exact.items()}
    else:
        assert got == pytest.approx(exact, abs=1e-6 if isinstance(exact, dict) else 1e-8)
