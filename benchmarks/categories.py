"""What a column of 4,000 categories does to a booster's score, and what mends it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.contenders import LIBRARIES
from benchmarks.plan import Plan
from benchmarks.tables import Table

CAUTIOUS = {"min_category_rows": 300, "min_child_weight": 100}


def _shuffled(X: pd.DataFrame) -> pd.DataFrame:
    return X.assign(tailnum=X["tailnum"].array[np.random.default_rng(0).permutation(len(X))])


def many_categories(plan: Plan) -> Iterator[str]:
    table = plan.table("aircraft")
    counts = table.X["tailnum"].value_counts().to_dict()
    counted = table.changed(lambda X: X.assign(tailnum=X["tailnum"].map(counts).astype(float)))
    codes = table.changed(lambda X: X.assign(tailnum=X["tailnum"].cat.codes))
    trials: list[tuple[str, str, Table, dict[str, Any]]] = [
        ("dtutils", "categories", table, {}),
        ("dtutils", "categories, shuffled among the rows", table.changed(_shuffled), {}),
        ("dtutils", "dropped", table.changed(lambda X: X.drop(columns="tailnum")), {}),
        ("dtutils", "integer codes", codes, {}),
        ("dtutils", "each one's number of flights", counted, {}),
        ("dtutils", "categories", table, {"min_category_rows": 300}),
        ("dtutils", "categories", table, CAUTIOUS),
        ("scikit-learn", "integer codes", codes, {}),
        ("XGBoost", "categories", table, {}),
        ("LightGBM", "categories", table, {}),
    ]
    yield "\n### Thousands of categories\n"
    yield "| Booster | Tail numbers | Training accuracy | Held-out accuracy |\n|---|---|--:|--:|"
    for library, form, rows, options in trials:
        model, rows = LIBRARIES[library]("boosting", rows, **options)
        model.fit(rows.X, rows.y)
        name = ", ".join([library, *(f"`{key}={value}`" for key, value in options.items())])
        scores = model.score(rows.X, rows.y), model.score(rows.X_test, rows.y_test)
        yield f"| {name} | {form} | {scores[0]:.3f} | {scores[1]:.3f} |"
