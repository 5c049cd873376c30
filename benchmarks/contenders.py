"""Each library's tree, forest and booster, with settings as equal as its options allow."""

import math
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from benchmarks.tables import Table
from dtutils.tables.arrays import Array

THREADS = int(os.environ.get("THREADS", 2))  # for ensembles; a lone tree gets one
N_TREES = 50
N_ROUNDS, DEPTH, LEARNING_RATE, LAMBDA, BINS = 100, 6, 0.3, 1.0, 255

Entry = tuple[Any, Table]  # an unfitted model, and the table in the form that it takes


def for_dtutils(kind: str, table: Table, **options: Any) -> Entry:
    import dtutils as dt

    task = "Classifier" if table.has_classes else "Regressor"
    common = {"random_state": 0, "engine": "compiled", **options}
    if kind == "tree":
        return getattr(dt, f"DecisionTree{task}")(**common), table
    common = {"n_jobs": THREADS} | common
    if kind == "forest":
        return getattr(dt, f"RandomForest{task}")(N_TREES, **common), table
    booster = getattr(dt, f"GradientBoosting{task}")
    return booster(**_boosting(), max_bins=BINS, **common), table


def for_scikit_learn(kind: str, table: Table) -> Entry:
    from sklearn import ensemble, tree

    task = "Classifier" if table.has_classes else "Regressor"
    common = {"criterion": "entropy" if table.has_classes else "squared_error", "random_state": 0}
    if kind == "tree":
        return getattr(tree, f"DecisionTree{task}")(**common), _as_codes(table, over=0)
    if kind == "forest":
        forest = getattr(ensemble, f"RandomForest{task}")
        return forest(N_TREES, n_jobs=THREADS, **common), _as_codes(table, over=0)
    booster = getattr(ensemble, f"HistGradientBoosting{task}")(
        max_iter=N_ROUNDS,
        max_depth=DEPTH,
        learning_rate=LEARNING_RATE,
        l2_regularization=LAMBDA,
        max_bins=BINS,
        max_leaf_nodes=None,
        min_samples_leaf=1,
        early_stopping=False,
        random_state=0,
    )
    return booster, _as_codes(table, over=BINS)


def for_xgboost(kind: str, table: Table) -> Entry:
    import xgboost

    booster = xgboost.XGBClassifier if table.has_classes else xgboost.XGBRegressor
    options = {"tree_method": "hist", "max_bin": BINS, "enable_categorical": True}
    return booster(**_boosting(), **options, n_jobs=THREADS), table


def for_lightgbm(kind: str, table: Table) -> Entry:
    import lightgbm

    booster = lightgbm.LGBMClassifier if table.has_classes else lightgbm.LGBMRegressor
    options = {"num_leaves": 2**DEPTH, "min_child_samples": 1, "min_child_weight": 1}
    settings: dict[str, Any] = _boosting() | options
    return booster(**settings, max_bin=BINS, n_jobs=THREADS, verbose=-1), table


def for_ydf(kind: str, table: Table) -> Entry:
    import ydf

    ydf.verbose(0)
    task = ydf.Task.CLASSIFICATION if table.has_classes else ydf.Task.REGRESSION
    common: dict[str, Any] = {"label": "y", "task": task, "min_examples": 1}
    common |= {"max_vocab_count": -1, "min_vocab_frequency": 1}  # or it merges rare categories
    if kind == "tree":
        learner = ydf.CartLearner(max_depth=-1, validation_ratio=0.0, num_threads=1, **common)
    elif kind == "forest":
        n_columns = table.X.shape[1]
        n_drawn = math.isqrt(n_columns) if table.has_classes else n_columns
        learner = ydf.RandomForestLearner(
            num_trees=N_TREES,
            max_depth=-1,
            num_candidate_attributes=n_drawn - 1,  # YDF 0.16 examines one more than it is told
            winner_take_all=False,
            compute_oob_performances=False,
            num_threads=THREADS,
            **common,
        )
    else:
        learner = ydf.GradientBoostedTreesLearner(
            num_trees=N_ROUNDS,
            max_depth=DEPTH + 1,  # YDF counts the root
            shrinkage=LEARNING_RATE,
            l2_regularization=LAMBDA,
            use_hessian_gain=True,
            discretize_numerical_columns=True,
            early_stopping="NONE",
            validation_ratio=0.0,
            num_threads=THREADS,
            **common,
        )
    return _YdfModel(learner, table.has_classes), _recoded(table, 0, _as_text)


class _YdfModel:
    def __init__(self, learner: Any, has_classes: bool) -> None:
        self.learner, self.has_classes = learner, has_classes

    def fit(self, X: pd.DataFrame, y: Array) -> Self:
        self.model = self.learner.train(X.assign(y=y))
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        try:
            values = self.model.predict(X, num_threads=THREADS)
        except ValueError:  # its fast engine refuses very large trees
            values = self.model.predict(X, use_slow_engine=True)
        if values.ndim == 2:
            return np.array(self.model.label_classes(), dtype=int)[values.argmax(axis=1)]
        return values > 0.5 if self.has_classes else values


def _boosting() -> dict[str, Any]:
    return {
        "n_estimators": N_ROUNDS,
        "max_depth": DEPTH,
        "learning_rate": LEARNING_RATE,
        "reg_lambda": LAMBDA,
    }


def _recoded(table: Table, over: int, recode: Callable[[pd.Series], pd.Series]) -> Table:
    """Rewrite the category columns that have more than `over` categories."""
    names = [n for n, x in table.X.select_dtypes("category").items() if x.nunique() > over]
    return table.changed(lambda X: X.assign(**{name: recode(X[name]) for name in names}))


def _as_codes(table: Table, over: int) -> Table:
    return _recoded(table, over, lambda x: x.cat.codes)


def _as_text(x: pd.Series) -> pd.Series:
    return x.astype(object).fillna("")  # YDF's blank


LIBRARIES: dict[str, Callable[..., Entry]] = {
    "dtutils": for_dtutils,
    "scikit-learn": for_scikit_learn,
    "YDF": for_ydf,
    "XGBoost": for_xgboost,
    "LightGBM": for_lightgbm,
}
