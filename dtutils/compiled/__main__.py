"""`python -m dtutils.compiled` compiles the kernels ahead of their first use."""

from typing import Any

import numpy as np

import dtutils


def use_every_kernel() -> None:
    X = np.arange(600_000).reshape(-1, 3) % 1_000  # enough for a second thread to help
    X[:, 0] %= 10
    y = X[:, 0] > 4
    settings: dict[str, Any] = {"categorical_features": [0], "engine": "compiled"}
    dtutils.RandomForestClassifier(1, **settings).fit(X, y).predict(X)
    dtutils.GradientBoostingClassifier(2, n_jobs=2, **settings).fit(X, y).predict(X)


if __name__ == "__main__":
    use_every_kernel()
