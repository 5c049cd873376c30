"""How long Shapley values take, beside XGBoost's."""

import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np
import xgboost

import dtutils as dt
from benchmarks.tables import adult

ROWS, FOREST_ROWS, TURNS = 1000, 100, 5


def shapley() -> Iterator[str]:
    """Processor seconds on one thread, for held-out rows of Adult."""
    table = adult()
    rows = table.X_test[:ROWS]
    theirs = xgboost.XGBClassifier(n_estimators=100, n_jobs=1, enable_categorical=True)
    theirs.fit(table.X, table.y)
    ours = dt.GradientBoostingClassifier(100).fit(table.X, table.y)
    forest = dt.RandomForestClassifier(100, random_state=0).fit(table.X, table.y)

    def pred_contribs() -> np.ndarray:
        matrix = xgboost.DMatrix(rows, enable_categorical=True, nthread=1)
        return theirs.get_booster().predict(matrix, pred_contribs=True)

    jobs: dict[str, Callable[[], object]] = {
        "XGBoost's `pred_contribs`": pred_contribs,
        "`shap_values` of the same XGBoost model": lambda: dt.shap_values(theirs, rows),
        "`shap_values` of our booster": lambda: dt.shap_values(ours, rows),
    }
    turns = [[_seconds(job) for job in jobs.values()] for _ in range(TURNS)]
    medians = [statistics.median(times) for times in zip(*turns, strict=True)]
    yield "\n### Shapley values\n"
    yield f"| {ROWS:,} rows, 100 rounds of depth 6 | Seconds | ÷ XGBoost's |"
    yield "|---|--:|--:|"
    for name, seconds in zip(jobs, medians, strict=True):
        yield f"| {name} | {seconds:.2f} | {seconds / medians[0]:.1f} |"

    gap = np.abs(dt.shap_values(theirs, rows).to_numpy() - pred_contribs()).max()
    yield f"\nLargest difference from XGBoost {xgboost.__version__}: {gap:.0e}"
    one = _seconds(lambda: dt.explain(forest, rows.iloc[0]))
    many = _seconds(lambda: dt.shap_values(forest, rows[:FOREST_ROWS]))
    yield f"100 full trees: `explain` {one:.1f} s, `shap_values` of {FOREST_ROWS} rows {many:.0f} s"


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start
