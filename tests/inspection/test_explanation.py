"""`explain` agrees with `predict`, and says what happened on the way."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from scipy import sparse
from sklearn import ensemble, tree
from sklearn.base import is_classifier

import dtutils as dt
from dtutils.inspection import as_tree

PENGUINS, SPECIES = dt.datasets.load_penguins()
NUMBERS = PENGUINS.select_dtypes("number")
MASS = PENGUINS["body_mass_g"].fillna(4000)
CODES = SPECIES.factorize()[0]
OURS = {"engine": "readable", "max_depth": 3}


def assert_agrees(model, rows):
    explained = [dt.explain(model, row) for _, row in rows.iterrows()]
    predictions = [explanation.prediction for explanation in explained]
    if is_classifier(model):
        assert predictions == model.predict(rows).tolist()
        probabilities = [explanation.probabilities for explanation in explained]
        np.testing.assert_allclose(probabilities, model.predict_proba(rows), atol=1e-6)
    else:
        np.testing.assert_allclose(predictions, model.predict(rows), rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (dt.DecisionTreeClassifier(**OURS), SPECIES),
        (dt.DecisionTreeClassifier(branching="multiway"), SPECIES),
        (dt.DecisionTreeRegressor(branching="multiway", max_depth=5), MASS),
        (dt.RandomForestClassifier(2, tie_class="Gentoo", random_state=0, **OURS), SPECIES),
        (dt.RandomForestRegressor(3, random_state=0, **OURS), MASS),
        (dt.GradientBoostingClassifier(7, **OURS), SPECIES),
        (dt.GradientBoostingClassifier(3, **OURS), SPECIES == "Adelie"),
        (dt.GradientBoostingClassifier(2, **OURS), ["one class"] * len(SPECIES)),
        (dt.GradientBoostingRegressor(3, **OURS), MASS),
        (dt.GradientBoostingRegressor(3, loss="poisson", **OURS), MASS),
        (dt.GradientBoostingRegressor(3, loss="absolute_error", **OURS), MASS),
        (dt.AdaBoostClassifier(7, engine="readable"), SPECIES),
        (dt.AdaBoostClassifier(3, engine="readable"), SPECIES == "Adelie"),
        (dt.AdaBoostClassifier(engine="readable"), ["one class"] * len(SPECIES)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_our_models_with_blanks_and_unseen_categories(model, y):
    rows = PENGUINS[::15].assign(island=np.resize(["Dream", "Atlantis", "Biscoe"], 23))
    rows = rows.mask(np.random.default_rng(0).random(rows.shape) < 0.3)
    assert_agrees(model.fit(PENGUINS, y), rows)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (tree.DecisionTreeClassifier(max_depth=3), SPECIES),
        (ensemble.RandomForestClassifier(2), SPECIES),
        (ensemble.GradientBoostingClassifier(n_estimators=2), SPECIES),
        (ensemble.GradientBoostingClassifier(n_estimators=2, loss="exponential"), CODES == 0),
        (ensemble.GradientBoostingRegressor(n_estimators=2), MASS),
        (xgb.XGBClassifier(n_estimators=2), CODES),
        (xgb.XGBClassifier(n_estimators=2), CODES == 0),
        (xgb.XGBRFClassifier(n_estimators=2), CODES),
        (xgb.XGBClassifier(n_estimators=2, num_parallel_tree=3, subsample=0.5), CODES),
        (xgb.XGBClassifier(n_estimators=2, missing=2007), CODES),
        (xgb.XGBClassifier(n_estimators=2), 0 * CODES),
        (xgb.XGBRegressor(n_estimators=2, objective="reg:logistic"), CODES == 0),
        (xgb.XGBRegressor(n_estimators=3), MASS),
        (xgb.XGBRegressor(n_estimators=3, objective="count:poisson"), MASS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_libraries(model, y):
    X = NUMBERS.fillna(0)
    assert_agrees(model.set_params(random_state=0).fit(X, y), X[::25])


def test_a_sparse_rows_zeros_are_blanks_to_xgboost():
    dense = np.random.default_rng(0).integers(-2, 3, (200, 4)).astype(float)
    X, y = sparse.csr_matrix(dense), (dense[:, 0] == 0) | (dense[:, 1] > 1)
    model = xgb.XGBClassifier(n_estimators=3).fit(X, y)
    explained = [dt.explain(model, X[k]).probabilities for k in range(20)]
    np.testing.assert_allclose(explained, model.predict_proba(X[:20]), atol=1e-6)
    assert not np.allclose(explained, model.predict_proba(dense[:20]), atol=0.1)


def test_xgboost_with_nothing_to_explain_is_refused_with_the_cause():
    counts = xgb.XGBRegressor(n_estimators=1, objective="count:poisson").fit([[0], [1]], [0, 0])
    with pytest.raises(ValueError, match="Every training target was 0"):
        dt.explain(counts, [0])
    with pytest.raises(ValueError, match="ran no rounds"):
        dt.explain(xgb.XGBClassifier(n_estimators=0).fit(NUMBERS, CODES), NUMBERS.iloc[0])


@pytest.mark.parametrize(
    "model",
    [
        dt.RandomForestClassifier(3, random_state=0, **OURS),
        dt.GradientBoostingClassifier(3, **OURS),
        dt.AdaBoostClassifier(5, engine="readable"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_an_ensemble_names_the_features_that_moved_the_row(model):
    row = PENGUINS.iloc[0]
    explanation = dt.explain(model.fit(PENGUINS, SPECIES), row)
    moves = dt.shap_values(model, row, for_class=explanation.prediction).iloc[0, :-1]
    lines = [line.split() for line in str(explanation).splitlines()]
    named = [(line[0], float(line[-1])) for line in lines if line and line[0] in PENGUINS]
    largest = moves[moves.abs() > 1e-9].sort_values(key=abs, ascending=False)[:5]
    assert named == [(name, pytest.approx(move, rel=1e-3)) for name, move in largest.items()]


def test_adaboost_shows_lis_votes():
    X, y = dt.datasets.load_adaboost_example()
    text = str(dt.explain(dt.AdaBoostClassifier(3).fit(X, y), [4]))
    assert "the vote for 1 less the vote for -1: -0.526." in text  # −0.4236 + 0.6496 − 0.7520
    assert ["1", "1", "0.6496", "x", "<=", "8.5"] in [line.split() for line in text.splitlines()]


def test_a_row_of_a_table_with_a_two_line_header():
    X = pd.DataFrame(
        [[1, 5], [2, 5]], columns=pd.MultiIndex.from_product([["kg"], ["mean", "max"]])
    )
    model = dt.RandomForestRegressor(2, bootstrap=False).fit(X, [0, 4])
    assert ["kg", "mean", "2", "+2"] in map(
        str.split, str(dt.explain(model, X.iloc[1])).split("\n")
    )
    assert dt.shap_values(model, X)["kg", "mean"].tolist() == [-2, 2]


def test_xgboost_stops_at_its_best_round():
    noise = np.random.default_rng(0).normal(size=len(NUMBERS))
    model = xgb.XGBRegressor(early_stopping_rounds=3)
    model.fit(NUMBERS[::2], noise[::2], eval_set=[(NUMBERS[1::2], noise[1::2])], verbose=False)
    assert model.best_iteration + 1 < model.get_booster().num_boosted_rounds()
    assert_agrees(model, NUMBERS[:5])


def test_xgboosts_lost_chinese_names_come_back_from_the_row():
    X = pd.DataFrame({"纹理": pd.Categorical(["清晰", "模糊", "稍糊"] * 4)})
    model = xgb.XGBRegressor(n_estimators=1, enable_categorical=True).fit(X, [0, 0, 1] * 4)
    assert "纹理 in {稍糊}" in str(dt.explain(model, X.iloc[[2]]))


def test_xgboost_asks_less_than():
    model = xgb.XGBRegressor(n_estimators=1).fit([[1.5], [2.3]] * 5, [0, 1] * 5)
    assert "x0 is 2.3, so it takes the branch >= 2.3." in str(dt.explain(as_tree(model), [2.3]))
    assert "rounds to float32" in str(dt.explain(as_tree(model), [2.3 - 1e-9]))


def test_multiway_blanks_are_shared_and_unseen_categories_stay():
    X = pd.DataFrame({"色泽": ["青绿", "青绿", "青绿", "乌黑"]})
    model = dt.DecisionTreeClassifier(branching="multiway").fit(X, ["是", "是", "是", "否"])
    text = str(dt.explain(model, {"色泽": None}))
    assert text.startswith("Prediction: 是 (probability 0.750)")
    assert "75.0% goes by 色泽 = 青绿" in text
    assert "25.0% goes by 色泽 = 乌黑" in text
    text = str(dt.explain(model, ["紫"]))
    assert "色泽 is 紫, which training never saw" in text
    assert "stays at a node of 4 training rows: 75% 是, 25% 否" in text


def test_a_shortened_threshold_never_contradicts_the_row():
    model = dt.DecisionTreeClassifier().fit([[0], [2 / 3]], [0, 1])
    assert "<= 0.3333 " in str(dt.explain(model, [0.1]))
    assert "<= 0.33333333" in str(dt.explain(model, [0.33332]))


def test_a_forest_counts_its_trees_votes():
    forest = dt.RandomForestClassifier(9, random_state=0, **OURS).fit(PENGUINS, SPECIES)
    row = PENGUINS.iloc[[3]]
    votes = pd.Series([member.predict(row)[0] for member in forest.estimators_]).value_counts()
    lines = [line.split()[:2] for line in str(dt.explain(forest, row)).splitlines()]
    assert all([label, str(count)] in lines for label, count in votes.items())


def test_a_booster_shows_its_base_and_its_leaves():
    model = dt.GradientBoostingRegressor(2, learning_rate=0.5, reg_lambda=0).fit([[0], [1]], [0, 8])
    lines = [line.split() for line in str(dt.explain(model, [1])).splitlines()]
    assert ["4", "+3", "7"] in lines
    assert ["0", "+2", "x0", ">", "0.5"] in lines
    assert ["1", "+1", "x0", ">", "0.5"] in lines


def test_a_very_deep_path_stays_short():
    X = np.arange(300)[:, None]
    model = dt.DecisionTreeClassifier(engine="readable").fit(X, X[:, 0] % 2)
    text = str(dt.explain(model, [299]))
    assert "275 more questions" in text
    assert len(text.splitlines()) < 35


def test_users_text_stays_text_and_a_tie_is_said():
    model = dt.DecisionTreeClassifier().fit(
        [{"<i>": "$5"}, {"<i>": "$5"}, {"<i>": "b"}], ["<u>", "z", "z"]
    )
    explanation = dt.explain(model, {"<i>": "$5"})
    assert "<i> is $5" in str(explanation)
    assert "tie" in str(explanation)
    assert not any(text in explanation._repr_markdown_() for text in ("<i>", "<u>", "$"))


def test_more_than_one_row_is_refused():
    model = dt.DecisionTreeClassifier(**OURS).fit(PENGUINS, SPECIES)
    with pytest.raises(ValueError, match=r"one row, but got 344"):
        dt.explain(model, PENGUINS)
