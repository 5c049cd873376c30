"""When "auto" moves to the compiled engine, and what happens without numba."""

import subprocess
import sys

import numpy as np
import pytest

import dtutils as dt
from dtutils.estimators import engine
from tests.samples import assert_same_trees, messy_table

WITHOUT_NUMBA = """
import dtutils as dt
X, y = dt.datasets.load_adult()
X, y = X[:2000], y[:2000]
for engine in ("auto", "compiled"):
    for model in [
        dt.DecisionTreeClassifier(max_depth=2, class_weight="balanced"),
        dt.RandomForestClassifier(2, max_depth=2, oob_score=True),
        dt.GradientBoostingClassifier(2, max_depth=2),
        dt.AdaBoostClassifier(2),
    ]:
        assert model.set_params(engine=engine).fit(X, y).score(X, y) > 0.5
        dt.shap_values(model, X[:2])
forest = dt.RandomForestClassifier(2, max_depth=2, random_state=0)
alone = forest.fit(X, y).predict_proba(X)
assert (forest.set_params(n_jobs=2).fit(X, y).predict_proba(X) == alone).all()
"""


@pytest.mark.parametrize("fault", ["ModuleNotFoundError('numba')", "OSError('no llvmlite.dll')"])
def test_without_numba_everything_works_with_one_warning(fault, tmp_path):
    (tmp_path / "numba.py").write_text(f"raise {fault}")
    script = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{WITHOUT_NUMBA}"
    command = [sys.executable, "-W", "always::RuntimeWarning", "-c", script]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stderr.count("numba could not be imported") == 1


def test_auto_moves_in_mid_forest_once_the_readable_grower_has_had_its_time(monkeypatch):
    X, y = messy_table(0)
    expected = dt.RandomForestClassifier(6, random_state=0, engine="readable").fit(X, y)
    n_readable, grow = [], engine.grow

    def slow_grow(*arguments):
        n_readable.append(1)
        engine.Stopwatch.seconds += 400
        return grow(*arguments)

    monkeypatch.setattr(engine, "grow", slow_grow)
    monkeypatch.setattr(engine, "SECONDS_TO_LOAD", 1000)
    monkeypatch.setattr(engine.Stopwatch, "seconds", 0.0)
    monkeypatch.setattr(engine, "_is_loaded", lambda: False)
    assert_same_trees(dt.RandomForestClassifier(6, random_state=0).fit(X, y), expected)
    assert len(n_readable) == 3


@pytest.mark.parametrize("branching", ["binary", "multiway"])
def test_a_weighted_tree_still_knows_its_rows(branching):
    X, y = messy_table(0, n_classes=3)
    weights = np.random.default_rng(0).integers(3, size=len(y))
    model = dt.DecisionTreeClassifier(branching=branching, max_depth=3, ccp_alpha=0.01)
    tree = model.fit(X, y, weights).tree_
    passes = model.decision_path(X).toarray()[weights > 0]
    assert (tree.class_rows == passes.T @ np.eye(3)[y[weights > 0]]).all()
    assert (tree.class_rows.sum(axis=1) == tree.n_rows).all()
    pruned = model.prune(*messy_table(1, n_classes=3)).tree_
    assert (pruned.class_rows.sum(axis=1) == pruned.n_rows).all()

    forest = dt.RandomForestClassifier(2, class_weight="balanced", random_state=0).fit(
        X, y, weights
    )
    for member in forest.estimators_:
        assert (member.tree_.class_rows.sum(axis=1) == member.tree_.n_rows).all()
    assert not model.fit(X.dropna(), y[X.dropna().index]).tree_.is_weighted
