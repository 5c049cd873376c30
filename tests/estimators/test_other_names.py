"""Code pasted from a scikit-learn or XGBoost tutorial is told what to write."""

import pytest
import xgboost
from sklearn import ensemble, tree

import dtutils as dt
from dtutils.estimators.other_names import OURS
from tests.samples import ESTIMATORS

COUNTERPARTS = [
    (dt.DecisionTreeClassifier, tree.DecisionTreeClassifier),
    (dt.DecisionTreeRegressor, tree.DecisionTreeRegressor),
    (dt.RandomForestClassifier, ensemble.RandomForestClassifier),
    (dt.RandomForestRegressor, ensemble.RandomForestRegressor),
    (dt.AdaBoostClassifier, ensemble.AdaBoostClassifier),
    (dt.GradientBoostingClassifier, ensemble.GradientBoostingClassifier),
    (dt.GradientBoostingClassifier, ensemble.HistGradientBoostingClassifier),
    (dt.GradientBoostingClassifier, xgboost.XGBClassifier),
    (dt.GradientBoostingRegressor, ensemble.GradientBoostingRegressor),
    (dt.GradientBoostingRegressor, xgboost.XGBRegressor),
]


@pytest.mark.parametrize(("ours", "theirs"), COUNTERPARTS)
def test_each_argument_that_we_lack_names_ours_or_says_that_there_is_none(ours, theirs):
    own = ours().get_params().keys()
    lacking = theirs().get_params(deep=False).keys() - own
    assert lacking
    for name in lacking:
        advice = rf"'{name}' for {ours.__name__}\. (Use ({'|'.join(own)})\.|There is none)"
        with pytest.raises(TypeError, match=advice):
            ours(**{name: 1})
        with pytest.raises(ValueError, match=advice):
            ours().set_params(**{name: 1})


def test_every_name_that_is_advised_exists():
    own = {name for kind in ESTIMATORS for name in kind().get_params()}
    assert {ours for ours, _ in OURS.values()} - own == {"eval_set"}


def test_an_argument_in_the_wrong_place_or_misspelt():
    booster = dt.GradientBoostingClassifier
    with pytest.raises(TypeError, match=r"Classifier\(early_stopping_rounds=\.\.\.\)"):
        booster().fit([[0]], [0], early_stopping_rounds=5)
    with pytest.raises(TypeError, match="Give eval_set to fit"):
        booster(eval_set=[])
    with pytest.raises(TypeError, match="Did you mean max_depth"):
        booster(maxdepth=3)
    with pytest.raises(TypeError, match="Use class_weight"):
        booster(scale_pos_weight=19)


@pytest.mark.parametrize("named", [{}, {"n_estimators": 200}])
def test_a_weak_learner_in_first_place_is_pointed_to_max_depth(named):
    with pytest.raises(TypeError, match="Use max_depth"):
        dt.AdaBoostClassifier(dt.DecisionTreeClassifier(max_depth=1), **named)


@pytest.mark.parametrize("show", [dt.plot_tree, dt.export_text])
def test_their_options_for_showing_a_tree_are_explained(show):
    model = dt.DecisionTreeClassifier().fit([[0], [1]], [0, 1])
    with pytest.raises(TypeError, match=r"'feature_names'.*fit on a DataFrame"):
        show(model, feature_names=["x"])
    with pytest.raises(TypeError, match=r"'filled'.*leave it out.*max_depth"):
        show(model, filled=True)


def test_xgboosts_depth_of_0_is_not_silently_a_constant():
    X, y = dt.datasets.load_boosting_example()
    with pytest.warns(dt.DataWarning, match="max_depth=None"):
        dt.GradientBoostingRegressor(2, max_depth=0).fit(X, y)
    assert dt.GradientBoostingRegressor(2, max_depth=None).fit(X, y).score(X, y) > 0
