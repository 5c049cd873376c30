"""The other pictures draw the right numbers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import confusion_matrix, mean_absolute_error
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier, XGBRegressor

import dtutils as dt

X, y = make_moons(120, noise=0.3, random_state=0)
X_VAL, Y_VAL = make_moons(80, noise=0.3, random_state=1)
ONE, TARGET = X[:, :1], X[:, 1]


def line(ax, name):
    return next(line for line in ax.lines if line.get_label().startswith(name)).get_data()


def steps_at(patch, x):
    values, edges, _ = patch.get_data()
    return values[np.searchsorted(edges, x) - 1]


def test_impurity_curves_agree_with_the_formulas():
    ax = dt.plot_impurity(criteria=["entropy", "gini", "error"])
    values = [np.interp(0.25, *line(ax, name)) for name in ("entropy", "Gini", "error")]
    assert values == pytest.approx([0.8113, 0.375, 0.25], abs=1e-4)


@pytest.mark.parametrize(("version", "gain"), [("2.0", "0.381"), ("2.0a", "0.424")])
def test_a_split_shows_zhous_gain_with_and_without_blanks(version, gain):
    melons, good = dt.datasets.load_watermelon(version, language="zh")
    ax = dt.plot_split(melons["纹理"], good)
    assert ax.get_title() == f"Splitting on 纹理 gains {gain} bits"
    assert sum(bar.get_width() for bar in ax.patches) == 2 * melons["纹理"].notna().sum()


def test_a_split_at_a_threshold():
    ax = dt.plot_split([1, 2, 3, 4], list("aaab"), threshold=2, criterion="gini")
    assert [text.get_text() for text in ax.get_yticklabels()] == ["all rows", "≤ 2", "> 2"]
    assert ax.get_title().endswith("gains 0.125")


def test_a_split_on_a_mask_is_a_question():
    ax = dt.plot_split(pd.Series([5, 1, 2], name="kg") < 3, list("abb"))
    assert [text.get_text() for text in ax.get_yticklabels()] == ["all rows", "yes", "no"]
    assert ax.get_title() == "A yes-or-no question about kg gains 0.918 bits"


def test_a_split_with_many_children_says_what_it_leaves_out():
    ax = dt.plot_split(range(200), [0, 1] * 100)
    assert "12 largest of 200" in ax.get_xlabel().replace("\n", " ")
    assert ax.get_title().endswith("gains 1 bit")


def test_the_gain_curve_is_the_gain_of_each_threshold():
    ax = dt.plot_threshold_gains(X[:, 0], y)
    for threshold in (-0.5, 0.3, 1.2):
        gain = dt.information_gain(X[:, 0] <= threshold, y)
        assert steps_at(ax.patches[0], threshold) == pytest.approx(gain)


@pytest.mark.parametrize("kind", [dt.DecisionTreeClassifier, DecisionTreeClassifier])
def test_every_point_lies_in_a_region_of_its_prediction(kind):
    model = kind(random_state=0).fit(X, y)
    ax = dt.plot_partition(model, X, y)
    mesh = ax.collections[0]
    corners = mesh.get_coordinates()
    columns = np.searchsorted(corners[0, :, 0], X[:, 0]) - 1
    rows = np.searchsorted(corners[:, 0, 1], X[:, 1]) - 1
    assert (mesh.get_array()[rows, columns] == model.predict(X)).all()
    assert f"{model.get_n_leaves()} regions" in ax.get_title()


def test_a_partition_of_categories_and_of_any_model():
    table = pd.DataFrame({"a": [7, 7, 3, 3], "b": ["u", "v", "u", "v"]}).astype({"a": "category"})
    ax = dt.plot_partition(dt.DecisionTreeClassifier().fit(table, [0, 0, 1, 0]), table)
    assert [text.get_text() for text in ax.get_xticklabels()] == ["7", "3"]
    assert ax.collections[0].get_array().tolist() == [[0, 1], [0, 0]]
    cells = dt.plot_partition(KNeighborsClassifier().fit(X, y), X, y).collections[0].get_array()
    assert (cells[-1, 0], cells[0, -1]) == (0, 1)


def test_the_steps_are_the_predictions_past_the_data_too():
    model = dt.DecisionTreeRegressor(max_depth=3).fit(ONE, TARGET)
    ax = dt.plot_regression_steps(model, ONE, TARGET, span=(-9, 9))
    points = np.append(ONE, [-8, 8])
    assert steps_at(ax.patches[0], points) == pytest.approx(model.predict(points[:, None]))


def test_a_round_is_the_booster_stopped_there():
    full, short = (dt.GradientBoostingRegressor(n_estimators=n, max_depth=1) for n in (9, 2))
    ax = dt.plot_boosting_rounds(full.fit(ONE, TARGET), ONE, TARGET, rounds=[2, 9])
    points = np.array([-1.0, 0.0, 2.0])
    expected = short.fit(ONE, TARGET).predict(points[:, None])
    assert steps_at(ax.patches[0], points) == pytest.approx(expected)


def test_the_validation_curve_holds_scikit_learns_scores():
    models = [DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (1, 3, None)]
    options = {"param_name": "max_depth", "param_range": [1, 3, None]}
    ax = dt.plot_validation_curve(models[0], X, y, **options)
    expected = [cross_val_score(model, X, y).mean() for model in models]
    assert line(ax, "validation")[1] == pytest.approx(expected)
    assert not hasattr(models[0], "tree_")

    ax = dt.plot_validation_curve(models[0], X, y, validation=(X_VAL, Y_VAL), **options)
    expected = [model.fit(X, y).score(X_VAL, Y_VAL) for model in models]
    assert line(ax, "validation")[1] == pytest.approx(expected)


@pytest.mark.parametrize("validation", [None, (X_VAL[:, :1], X_VAL[:, 1])])
def test_a_negated_error_is_drawn_as_the_error(validation):
    model = dt.DecisionTreeRegressor(max_depth=3)
    options = {"scoring": "neg_mean_absolute_error", "validation": validation, "cv": 2}
    depths = {"param_name": "max_depth", "param_range": [1, 3, 9]}
    for ax in (
        dt.plot_pruning_curve(model, ONE, TARGET, **options),
        dt.plot_validation_curve(model, ONE, TARGET, **options, **depths),
    ):
        places, errors = line(ax, "validation")
        assert ax.get_ylabel() == "mean absolute error" and "is lowest at" in ax.get_title()
        assert ax.lines[-1].get_xydata().tolist() == [[places[errors.argmin()], errors.min()]]
    if validation:
        error = mean_absolute_error(validation[1], model.fit(ONE, TARGET).predict(validation[0]))
        assert errors[1] == pytest.approx(error)


def test_the_pruning_curves_alpha_gives_the_tree_it_names():
    model = dt.DecisionTreeClassifier()
    ax = dt.plot_pruning_curve(model, X, y, validation=(X_VAL, Y_VAL))
    leaves, scores = line(ax, "validation")
    assert (leaves[0], leaves[-1]) == (1, model.fit(X, y).get_n_leaves())
    alpha = float(ax.get_title().split("=")[1].split(")")[0])
    best = dt.DecisionTreeClassifier(ccp_alpha=alpha).fit(X, y)
    assert best.get_n_leaves() == leaves[scores.argmax()]
    assert best.score(X_VAL, Y_VAL) == scores.max()


def test_the_out_of_bag_curve_ends_at_the_forests_score():
    forest = dt.RandomForestClassifier(n_estimators=8, oob_score=True, random_state=0).fit(X, y)
    trees, errors = dt.plot_oob_error(forest).lines[0].get_data()
    assert (trees[-1], errors[-1]) == pytest.approx((8, 1 - forest.oob_score_))


def test_the_loss_curve_rings_xgboosts_best_round():
    model = XGBRegressor(early_stopping_rounds=5, n_jobs=1)
    model.fit(ONE, TARGET, eval_set=[(ONE, TARGET), (X_VAL[:, :1], X_VAL[:, 1])], verbose=False)
    ax = dt.plot_boosting_loss(model, names=["training", "validation"])
    assert (
        ax.get_title() == f"The validation rmse is lowest after {model.best_iteration + 1} rounds"
    )
    assert line(ax, "validation")[1].min() == pytest.approx(model.best_score)


def test_a_score_that_should_rise_is_ringed_at_its_highest():
    for model in (
        dt.GradientBoostingClassifier(6, eval_metric="auc", engine="readable"),
        XGBClassifier(n_estimators=6, eval_metric="auc"),
    ):
        ax = dt.plot_boosting_loss(model.fit(X, y, eval_set=[(X_VAL, Y_VAL)]))
        scores = line(ax, "validation")[1]
        assert f"is highest after {scores.argmax() + 1} round" in ax.get_title()


@pytest.mark.parametrize("n_classes", [2, 3])
def test_adaboosts_curve_is_the_exponential_loss_of_its_training_rows(n_classes):
    labels = y + (n_classes - 2) * (X[:, 0] > 1) * y
    model = dt.AdaBoostClassifier(5, engine="readable").fit(X, labels)
    right = np.array([tree.predict(X) == labels for tree in model.estimators_])
    # SAMME's margins; with two classes they are ±1.
    margins = np.where(right, n_classes - 1, -1) * 2 / n_classes
    losses = np.exp(-np.cumsum(model.estimator_weights_[:, None] * margins, axis=0)).mean(axis=1)
    assert line(dt.plot_boosting_loss(model), "training")[1] == pytest.approx(losses)


def test_importances_are_sorted_named_and_counted():
    ax = dt.plot_importances(pd.Series({"a": 0.1, "b": 0.7, "c": -0.02}), top=2)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["b", "a"]
    assert [bar.get_width() for bar in ax.patches] == [0.7, 0.1]
    assert "top 2 of 3" in ax.get_xlabel()


def test_errors_are_scikit_learns_confusion_matrix_and_mean_error():
    model = dt.DecisionTreeClassifier(max_depth=1).fit(X, y)
    drawn = {t.get_position()[::-1]: int(t.get_text()) for t in dt.plot_errors(model, X, y).texts}
    assert drawn == dict(np.ndenumerate(confusion_matrix(y, model.predict(X))))

    model = dt.DecisionTreeRegressor(max_depth=1).fit(ONE, TARGET)
    error = mean_absolute_error(TARGET, model.predict(ONE))
    assert f"off by {error:.3g}" in dt.plot_errors(model, ONE, TARGET).get_title()


@pytest.mark.parametrize(
    ("found", "title"),
    [
        (0, "The model finds none of the 5 rows of bad 95 of 100 right; always saying ok gets 95"),
        (
            2,
            "The model finds only 2 of the 5 rows of bad 97 of 100 right; always saying ok gets 95",
        ),
        (4, "99 of 100 right; always saying ok gets 95 The hardest class is bad: 4 of 5 found"),
        (5, "100 of 100 right; always saying ok gets 95"),
    ],
)
def test_an_accuracy_never_stands_alone(found, title):
    model = dt.DecisionTreeClassifier().fit([[0], [1]], ["ok", "bad"])
    ax = dt.plot_errors(model, 1 * (np.arange(100)[:, None] < found), ["bad"] * 5 + ["ok"] * 95)
    assert ax.get_title().replace("\n", " ") == title


def test_a_confusion_matrix_of_many_classes_keeps_every_row():
    rows, classes = np.arange(90)[:, None], np.arange(90) // 3
    ax = dt.plot_errors(dt.DecisionTreeClassifier(max_depth=2).fit(rows, classes), rows, classes)
    assert sum(int(text.get_text()) for text in ax.texts) == 90
    assert ax.get_yticklabels()[-1].get_text() == "11 others"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: dt.plot_impurity(criteria=["ginni"]), "gini"),
        (lambda tree: dt.plot_split(["a", "b"], [0, 1], threshold=1), "leave threshold out"),
        (lambda tree: dt.plot_threshold_gains([1, 1], [0, 1]), "two different values"),
        (lambda tree: dt.plot_partition(tree, np.hstack([X, X]), y), "room for 2"),
        (lambda tree: dt.plot_partition_and_tree(KNeighborsClassifier(), X), "single tree"),
        (lambda tree: dt.plot_regression_steps(tree, X, y), "plot_partition"),
        (lambda tree: dt.plot_boosting_rounds(tree, ONE, y), "staged_predict"),
        (lambda tree: dt.plot_oob_error(tree), "oob_score=True"),
        (lambda tree: dt.plot_boosting_loss(tree), "eval_set"),
        (lambda tree: dt.plot_importances(dt.DecisionTreeClassifier()), "fitted"),
    ],
)
def test_misuse_names_the_mend(call, message):
    with pytest.raises(ValueError, match=message):
        call(dt.DecisionTreeClassifier(max_depth=1).fit(X, y))


def test_a_title_names_no_winner_of_a_tie():
    ax = dt.plot_importances(pd.Series({"a": 0.06, "b": 0.01, "c": 0.06}))
    assert ax.get_title() == "The model relies as much on a as on c"
    X, y = [[0], [1]] * 10, [0, 1] * 10
    tree = dt.DecisionTreeClassifier()
    ax = dt.plot_validation_curve(tree, X, y, param_name="max_depth", param_range=[1, 2, 3])
    assert ax.get_title() == "Validation accuracy does not change with max_depth"
