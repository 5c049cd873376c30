"""A program written against the release c9b06f3. It uses every public name and argument.

It must never be edited to suit the package. The files in `c9b06f3/` came from running it with
that release on the path: `python program.py c9b06f3`.
"""

import json
import sys
import tempfile
import warnings
from pathlib import Path

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import dtutils as dt
from dtutils.course import authoring
from dtutils.inspection import as_tree, encode_rows, explain, show_work


def table(n_classes):
    rng = np.random.RandomState(n_classes)  # NumPy never changes this generator's numbers
    X = pd.DataFrame(
        {
            "size": rng.normal(size=90).round(2),
            "颜色": rng.choice(["青绿", "乌黑", "浅白", "red"], 90),
            "code": rng.randint(4, size=90),
            "flag": rng.rand(90) < 0.4,
        }
    )
    y = X["size"] + (X["颜色"] == "乌黑") + X["flag"] * X["code"] / 2 + rng.normal(size=90)
    X["size"], X["颜色"] = X["size"].mask(rng.rand(90) < 0.1), X["颜色"].mask(rng.rand(90) < 0.1)
    if n_classes:
        y = pd.qcut(y, n_classes, labels=["否", "是", "maybe"][:n_classes]).astype(object)
    return X, y


LIMITS = dict(  # noqa: C408
    max_depth=4,
    min_samples_split=4,
    min_samples_leaf=2,
    min_gain=0.001,
    max_features=3,
    min_category_rows=3,
    ccp_alpha=0.002,
    categorical_features=["code"],
    random_state=1,
    engine="readable",
)
CLASSES = {"class_weight": "balanced", "tie_class": "是"}
FOREST = {"bootstrap": True, "oob_score": True, "n_jobs": 2, "verbose": 0}
BOOSTER = dict(  # noqa: C408
    learning_rate=0.5,
    max_depth=3,
    reg_lambda=0.5,
    gamma=0.1,
    min_child_weight=0.5,
    base_score=0.4,
    subsample=0.8,
    colsample_bytree=0.8,
    max_bins=16,
    early_stopping_rounds=2,
    min_category_rows=3,
    categorical_features=["code"],
    n_jobs=1,
    verbose=0,
    random_state=1,
    engine="auto",
)
# Each model, and the number of classes in its table.
MODELS = {
    "tree": (lambda: dt.DecisionTreeClassifier(), 3),
    "limited_tree": (lambda: dt.DecisionTreeClassifier(criterion="gini", **LIMITS, **CLASSES), 2),
    "c45": (lambda: dt.DecisionTreeClassifier(criterion="gain_ratio", branching="multiway"), 2),
    "own_criterion": (lambda: dt.DecisionTreeClassifier(criterion=dt.gini, max_depth=2), 2),
    "regression_tree": (
        lambda: dt.DecisionTreeRegressor(criterion="squared_error", branching="binary", **LIMITS),
        0,
    ),
    "forest": (
        lambda: dt.RandomForestClassifier(4, criterion="entropy", **LIMITS, **CLASSES, **FOREST),
        3,
    ),
    "regression_forest": (
        lambda: dt.RandomForestRegressor(
            n_estimators=4, criterion="squared_error", feature_sampling="tree", **LIMITS, **FOREST
        ),
        0,
    ),
    "booster": (lambda: dt.GradientBoostingClassifier(6, **BOOSTER), 2),
    "softmax_booster": (lambda: dt.GradientBoostingClassifier(n_estimators=2, max_depth=2), 3),
    "regression_booster": (lambda: dt.GradientBoostingRegressor(6, **BOOSTER), 0),
}


def fitted(name):
    make, n_classes = MODELS[name]
    model, (X, y) = make(), table(n_classes)
    watched = {"eval_set": [(X[60:], y[60:])]} if "booster" in name else {}
    weights = None if name == "tree" else 1 + np.arange(60) % 3
    return model.fit(X[:60], y[:60], sample_weight=weights, **watched)


def behaviour(name, model):
    """All that a fitted model tells a program."""
    X, y = table(MODELS[name][1])
    said = {"score": model.score(X, y, sample_weight=1 + np.arange(90) % 2)}
    for method in ("predict", "predict_proba", "decision_function"):
        if hasattr(model, method):
            said[method] = getattr(model, method)(X[55:])
    for method in ("staged_predict", "staged_predict_proba"):
        if hasattr(model, method):
            said[method] = list(getattr(model, method)(X[:3]))
    for attribute in (
        *("classes_", "n_features_in_", "feature_names_in_", "feature_importances_"),
        *("oob_score_", "oob_curve_", "oob_decision_function_", "oob_prediction_"),
        *("initial_scores_", "best_iteration_", "evals_result_"),
    ):
        if hasattr(model, attribute):
            said[attribute] = getattr(model, attribute)
    members = np.ravel(np.array(getattr(model, "estimators_", [model]), dtype=object))
    said["trees"] = [
        [
            [
                *(node.feature, node.threshold, str(node.condition), node.prediction, node.value),
                *(node.n_rows, node.weight, node.impurity, node.gain, node.depth, node.is_leaf),
            ]
            for node in member.tree_.walk()
        ]
        for member in members
    ]
    said["sizes"] = [(member.get_depth(), member.get_n_leaves()) for member in members]
    said["first"] = members[0].to_dict(), members[0].apply(X[55:])
    if hasattr(model, "prune"):
        said["pruned"] = [
            model.prune(X_val=X[60:], y_val=y[60:], method=way).to_dict() for way in ("pre", "post")
        ]
    return said


def formulas():
    X, y = table(2)
    _, numbers = table(0)
    x, w = X["颜色"], {"sample_weight": 1 + np.arange(90) % 3}
    path = dt.DecisionTreeClassifier(max_depth=3).cost_complexity_pruning_path(X, y, **w)
    best = dt.best_threshold(x=X["size"], y=y, criterion="gini", **w)
    return [
        *(f(y=y, **w) for f in (dt.entropy, dt.gini)),
        *(f(x=x, y=y, **w) for f in (dt.weighted_entropy, dt.information_gain, dt.gain_ratio)),
        dt.binary_entropy(p=[0, 0.3]),
        dt.variance(y=numbers, ddof=1, **w),
        dt.variance_reduction(x=x, y=numbers, ddof=1, **w),
        (best.threshold, best.gain),
        dt.threshold_gains(x=X["size"], y=y, criterion="gain_ratio", **w),
        dt.rank_features(X=X, y=numbers, criterion="squared_error", **w),
        dt.bootstrap_sample(n=9, random_state=2),
        (path.ccp_alphas, path.impurities),
    ]


def fitted_encoders():
    X, _ = table(2)
    hobbies = pd.DataFrame({"likes": ["go|tea", "tea", None]})
    return [
        (dt.OneHotEncoder(categorical_features=["code"]).fit(X), X[:4]),
        (dt.MultiHotEncoder(columns=["likes"], sep="|").fit(hobbies), hobbies),
    ]


def encoders(pairs=None):
    return [(e.transform(X), e.get_feature_names_out()) for e, X in pairs or fitted_encoders()]


def datasets():
    data = dt.datasets
    tables = [
        *(data.load_adult(), data.load_bike_sharing(), data.load_boosting_example()),
        *(data.load_hobbies(), data.load_penguins(), data.load_weather()),
        *(data.load_loans(language="zh"), data.load_pets(target="weight", ears=3)),
        data.load_watermelon(version="2.0", subset="train", language="zh"),
        *(data.load_watermelon("2.0a"), data.load_watermelon("3.0")),
    ]
    return [(X.shape, X[:2], y[:2]) for X, y in tables]


def files():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        text = "title\n名字;价;day;code\n甲;1.200,5;02/03/2024;01\n乙;none;04/03/2024;02\nend\n"
        path.write_bytes(text.encode("gbk"))
        read = dt.read_table(
            path=path,
            encoding="gbk",
            sep=";",
            sheet_name=None,
            header=0,
            skiprows=1,
            skipfooter=1,
            decimal=",",
            thousands=".",
            na_values=["none"],
            dayfirst=True,
            dtype={"code": str},
        )
        dt.save(model=fitted("tree"), path=Path(folder) / "model.json")
        loaded = dt.load(path=Path(folder) / "model.json")
    return read.assign(day=read["day"].dt.strftime("%Y-%m-%d")), loaded.to_dict()


def explanations():
    (X, y), forest = table(3), fitted("forest")
    assert (explain, show_work) == (dt.explain, dt.show_work)
    assert issubclass(dt.DataWarning, UserWarning)
    assert dt.export_text(model=forest, max_depth=2, index=1, reasons=True)
    told = explain(model=forest, row=X.iloc[0])
    work = show_work(x=X["size"], y=y, criterion="gini", threshold=0.1, ddof=0)
    numbers = told.prediction, told.probabilities, work.before, work.after, work.gain, work.score
    tree = as_tree(model=forest, index=-1)
    return numbers, tree.n_nodes, tree.n_leaves, tree.depth, encode_rows(model=forest, rows=X[:3])


def pictures():
    """Their look may change, so each need only be drawn."""
    (X, y), (_, numbers) = table(2), table(0)
    one, two = X[["size"]].fillna(0), X[["size", "code"]].fillna(0)
    tree = dt.DecisionTreeClassifier(max_depth=2).fit(two, y)
    steps = dt.GradientBoostingRegressor(2).fit(one, numbers)
    scores = {"validation": (two, y), "cv": 2, "scoring": "accuracy"}
    calls = [
        (dt.plot_boosting_loss, {"model": fitted("booster"), "names": ["held out"]}),
        (dt.plot_boosting_rounds, {"model": steps, "X": one, "y": numbers, "rounds": [1, 2]}),
        (dt.plot_errors, {"model": tree, "X": two, "y": y}),
        (dt.plot_importances, {"model": tree, "top": 2}),
        (dt.plot_impurity, {"criteria": ["gini"], "p": 0.3}),
        (dt.plot_oob_error, {"forest": fitted("forest")}),
        (dt.plot_partition, {"model": tree, "X": two, "y": y, "legend": False}),
        (dt.plot_partition_and_tree, {"model": tree, "X": two, "y": y}),
        (dt.plot_pruning_curve, {"model": tree, "X": two, "y": y, **scores}),
        (dt.plot_regression_steps, {"model": steps, "X": one, "y": numbers, "span": (-3, 3)}),
        (dt.plot_split, {"x": X["size"], "y": y, "threshold": 0, "criterion": "gini"}),
        (dt.plot_threshold_gains, {"x": X["size"], "y": y, "threshold": 0, "criterion": "gini"}),
        (
            dt.plot_tree,
            {"model": tree, "max_depth": 1, "index": 0, "X": two, "y": y, "row": two.iloc[0]}
            | {"class_names": ["no", "yes"], "details": False, "stop_reasons": True}
            | {"direction": "right"},
        ),
        (
            dt.plot_validation_curve,
            {"model": tree, "X": two, "y": y, "param_name": "max_depth", "param_range": [1, 2]}
            | scores,
        ),
    ]
    drawn = [plot(**arguments, ax=None, title="Mine") for plot, arguments in calls]
    plt.close("all")
    return [type(axes).__name__ for axes in drawn]


def course():
    exercise = dt.course.exercise(id="01/entropy")
    exercise.hint()
    exercise.solution()
    ours = dt.course.yours_or_ours(id="01/entropy", function=None)
    results = [exercise.check(answer) for answer in (lambda labels: 1.0, ours)]
    assert all(result.message for result in results)
    progress = dt.course.progress(lesson=1)
    assert progress.total >= progress.passed >= 1
    assert dt.course.widget(lesson=1) is not None
    assert dt.course.widget_picture(lesson=1) is not None
    assert "01/entropy" in [listed.id for listed in dt.course.exercises(lesson="01")]
    assert "def entropy" in str(dt.course.show_source(dt.entropy))
    return [result.passed for result in results], progress.statuses["01/entropy"]


def own_exercises():
    common = {"title": "Mine", "task": "Do it.", "hints": ["Think."], "takeaway": "Done."}
    double = authoring.CodeExercise(
        id="99/double",
        answer=lambda x: 2 * x,
        cases=[authoring.Case(3, note="three"), authoring.Case(5)],
        mistakes=[authoring.Mistake(lambda x: x * x, "That is the square.", sign=None)],
        reference=None,
        judge=None,
        probe=None,
        helpers=(),
        tolerance=1e-6,
        **common,
    )
    number = authoring.NumberExercise(id="99/n", answer=2, working="1+1", tolerance=0.1, **common)
    options = [authoring.Option("No", "Wrong."), authoring.Option("Yes", "Right.", correct=True)]
    choice = authoring.ChoiceExercise(id="99/choice", options=options, **common)
    controls = [
        authoring.Slider("n", "N", low=0, high=4, value=2, step=1),
        authoring.Choice("c", "C", options={"A": 1, "B": 2}, value=1, slider=False),
        authoring.Toggle("t", "T", value=True),
    ]
    authoring.Widget(print, controls, caption=None, frame=None, frame_controls=())
    return [
        [double.check(f).passed for f in (lambda x: x + x, lambda x: x * x)],
        "That is the square." in double.check(lambda x: x**2).message,
        [number.check(answer).passed for answer in (2.05, 3)],
        [choice.check(answer).passed for answer in "ab"],
        authoring.same(got=[1.0], expected=[1], tolerance=1e-6),
        authoring.contents(value=np.array([1, 2])),
    ]


PARTS = [formulas, encoders, datasets, files, explanations, pictures, course, own_exercises]


def plain(value):
    """The value as JSON holds it."""
    if isinstance(value, pd.DataFrame):
        return {str(name): plain(column) for name, column in value.items()}
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        return [plain(item) for item in value]
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value


if __name__ == "__main__":
    warnings.simplefilter("ignore", dt.DataWarning)
    folder, models = Path(sys.argv[1]), {name: fitted(name) for name in MODELS}
    results = {part.__name__: part() for part in PARTS}
    for name, model in models.items():
        results[name] = behaviour(name, model)
        joblib.dump(model, folder / f"{name}.joblib", compress=9)
        if name != "own_criterion":
            dt.save(model, folder / f"{name}.json")
    joblib.dump([encoder for encoder, _ in fitted_encoders()], folder / "encoders.joblib", 9)
    lines = [f"{json.dumps(key)}: {json.dumps(plain(value))}" for key, value in results.items()]
    (folder / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
