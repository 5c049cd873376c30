"""A tree's picture says what the tree does."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBRegressor

import dtutils as dt
from dtutils.plots import style
from dtutils.plots.tree.picture import PATH_EDGE


def labels(ax):
    return [text.get_text() for text in ax.texts]


def parts(ax, kind):
    """The boxes ("node") or edges ("edge") by node number."""
    named = ((patch.get_gid() or "", patch) for patch in ax.patches)
    return {int(gid.split()[1]): patch for gid, patch in named if gid.startswith(kind)}


def path(ax):
    return {k for k, edge in parts(ax, "edge").items() if to_hex(edge.get_ec()) == PATH_EDGE}


@pytest.fixture
def pets():
    X, y = dt.datasets.load_pets()
    X = X.drop(columns="weight")
    return dt.DecisionTreeClassifier().fit(X, y), X, y


def test_the_pets_show_the_textbooks_numbers(pets):
    shown = set(labels(dt.plot_tree(pets[0])))
    assert {"ear_shape?", "10 rows", "5 + 5", "entropy 1", "gain 0.278"} <= shown
    assert {"pointy", "floppy", "entropy 0.722", "4 + 1", "1 + 4"} <= shown


def test_edges_are_as_thick_as_their_share_of_rows():
    model = dt.DecisionTreeClassifier().fit([[0]] * 3 + [[1]] * 9, [0] * 3 + [1] * 9)
    edges = parts(dt.plot_tree(model), "edge")
    assert edges[2].get_linewidth() == pytest.approx(3 * edges[1].get_linewidth())


def test_a_class_has_the_colour_of_its_sorted_position():
    boxes = parts(dt.plot_tree(dt.DecisionTreeClassifier().fit([[0], [1]], ["z", "a"])), "node")
    assert [to_hex(boxes[k].get_ec()) for k in (1, 2)] == [style.ORANGE, style.BLUE]


def test_weighted_rows_show_shares():
    model = dt.DecisionTreeClassifier().fit([[0], [1]], [0, 1], sample_weight=[1, 3])
    assert {"1 + 1", "weighted 25% + 75%"} <= set(labels(dt.plot_tree(model)))
    model.fit([[0], [1]], [0, 1], sample_weight=[1, 999])
    assert "weighted <1% + >99%" in labels(dt.plot_tree(model))


def test_the_path_is_scikit_learns_decision_path_even_past_the_cut():
    rng = np.random.default_rng(0)
    X, y = rng.integers(50, size=(400, 3)), rng.integers(2, size=400)
    model = DecisionTreeClassifier(max_depth=8, random_state=0).fit(X, y)
    steps = model.decision_path(X).sum(axis=1).A1 - 1
    row = X[steps.argmax()]
    ax = dt.plot_tree(model, row=row)
    assert len(path(ax)) == steps.max() == 8
    assert ax.get_title().endswith(f"predicts {model.predict([row])[0]}")
    assert "except along the row's path" in " ".join(labels(ax))
    asked = model.tree_.feature[model.decision_path([row]).indices[:-1]]
    answers = [text for text in labels(ax) if text.startswith("this row")]
    assert answers == [f"this row: {value}" for value in row[asked]]


def test_rounding_never_contradicts_the_rows_path():
    model = dt.DecisionTreeClassifier().fit([[0.0], [0.2469134]], [0, 1])
    assert {"> 0.1235", "this row: 0.2"} <= set(labels(dt.plot_tree(model, row=[0.2000001])))
    assert {"> 0.1234567", "this row: 0.12346"} <= set(labels(dt.plot_tree(model, row=[0.12346])))


def test_class_names_and_a_picture_without_details(pets):
    shown = labels(dt.plot_tree(pets[0], class_names=["dog", "cat"], details=False))
    assert shown.count("cat") == shown.count("dog") == 3  # the key and two leaves
    assert "10 rows" in shown and not any("entropy" in text for text in shown)


def test_a_blank_takes_every_branch_of_a_multiway_node():
    X = pd.DataFrame({"colour": ["red", "green", "blue"]})
    model = dt.DecisionTreeClassifier(branching="multiway").fit(X, [0, 1, 1])
    assert path(dt.plot_tree(model, row={"colour": None})) == {1, 2, 3}
    ax = dt.plot_tree(model, row={"colour": "mauve"})
    assert path(ax) == set() and "this row: unseen" in labels(ax)


def test_the_histogram_puts_each_class_on_its_side_of_the_threshold():
    X, y = np.arange(100.0)[:, None], np.arange(100) >= 37
    ax = dt.plot_tree(dt.DecisionTreeClassifier().fit(X, y), X=X, y=y)
    root = parts(ax, "node")[0].get_bbox()
    bars = ax.collections[-1]
    spans = {style.BLUE: [], style.ORANGE: []}
    for bar, color in zip(bars.get_paths(), bars.get_facecolors(), strict=True):
        box = bar.get_extents()
        if root.contains(*box.min) and box.width < 6:  # not the bar of the class mix
            spans[to_hex(color)].append(box)
    assert max(box.x1 for box in spans[style.BLUE]) <= min(box.x0 for box in spans[style.ORANGE])
    blue, orange = (sum(box.height for box in boxes) for boxes in spans.values())
    assert blue / orange == pytest.approx(37 / 63)


def test_a_1500_deep_chain_is_cut_and_says_so():
    model = dt.DecisionTreeClassifier().fit(np.arange(1500)[:, None], np.arange(1500) % 2)
    shown = [text.replace("\n", " ") for text in labels(dt.plot_tree(model))]
    assert "Cut at depth 5. The whole tree has depth 1,499 and 1,500 leaves." in shown
    assert "… 1,495 leaves" in shown
    assert "Cut at depth 64" in " ".join(labels(dt.plot_tree(model, max_depth=1500)))


def test_only_a_cut_picture_says_it_is_cut(pets):
    assert "Cut at depth 1" in " ".join(labels(dt.plot_tree(pets[0], max_depth=1)))
    assert "Cut" not in " ".join(labels(dt.plot_tree(pets[0], max_depth=9)))


def test_many_branches_are_summarised_but_the_rows_own_is_kept():
    X = pd.DataFrame({"city": [f"city {k}" for k in range(40)] * 2})
    model = dt.DecisionTreeClassifier(branching="multiway").fit(X, [0, 1] * 40)
    shown = labels(dt.plot_tree(model, row=["city 39"]))
    assert {"29 more\nbranches", "58 rows", "city 39"} <= set(shown)


def test_leaves_say_why_they_stopped_on_request():
    model = dt.DecisionTreeClassifier(max_depth=1).fit([[0], [1], [2], [3]], [0, 0, 1, 0])
    assert {"pure", "at max_depth"} <= set(labels(dt.plot_tree(model, stop_reasons=True)))
    assert "pure" not in labels(dt.plot_tree(model))


def test_close_numbers_stay_apart():
    model = dt.DecisionTreeRegressor().fit([[20240315], [20240316]], [1e9, 1e9 + 1])
    assert {"≤ 20240315.5", "1,000,000,000", "1,000,000,001"} <= set(labels(dt.plot_tree(model)))


def test_a_boosters_tree_shows_weight_gain_and_cover():
    # From 0, with λ = 1: leaves 2/3 and 18/3; gain 4/3 + 324/3 − 400/5.
    X, y = np.array([[0], [0], [1], [1]]), [1, 1, 9, 9]
    options = {"n_estimators": 2, "learning_rate": 1, "base_score": 0}
    for model in (XGBRegressor(n_jobs=1, **options), dt.GradientBoostingRegressor(**options)):
        model.fit(X, y)
        assert {"+0.667", "+6", "gain 29.3", "cover 4", "cover 2"} <= set(
            labels(dt.plot_tree(model))
        )
        assert "+2" in labels(dt.plot_tree(model, index=1))


def test_a_tree_of_adaboost_shows_lis_error_and_vote():
    model = dt.AdaBoostClassifier(3).fit(*dt.datasets.load_adaboost_example())
    shown = " ".join(labels(dt.plot_tree(model, index=1))).replace("\n", " ")
    assert "weighted error is 0.2143, so its vote is α = 0.6496" in shown
    assert "4 + 6 weighted 29% + 71%" in shown


def test_a_scikit_learn_forest_shows_the_users_labels():
    X, y = pd.DataFrame({"size": range(20)}), ["no"] * 10 + ["yes"] * 10
    forest = RandomForestClassifier(2, random_state=0).fit(X, y)
    assert {"size?", "no", "yes"} <= set(labels(dt.plot_tree(forest, index=1, X=X, y=y)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda X, y: {"max_depth": -1}, "max_depth"),
        (lambda X, y: {"direction": "up"}, "direction"),
        (lambda X, y: {"class_names": ["cat"]}, "2 classes"),
        (lambda X, y: {"y": y}, "without X"),
        (lambda X, y: {"row": X}, "one row"),
        (lambda X, y: {"X": X, "y": ["fish"] * 10}, "'fish'"),
    ],
)
def test_bad_options_name_the_mend(pets, options, message):
    model, X, y = pets
    with pytest.raises(ValueError, match=message):
        dt.plot_tree(model, **options(X, y))
