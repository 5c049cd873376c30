"""`python -m dtutils.compiled` compiles the kernels ahead of their first use."""

import numpy as np

import dtutils
from dtutils.compiled.grower import CELLS_FOR_A_THREAD

if __name__ == "__main__":
    X = np.arange(2 * CELLS_FOR_A_THREAD).reshape(-1, 2) % 100  # enough to call on every kernel
    y = X[:, 0] > 50
    dtutils.RandomForestClassifier(2, bootstrap=False, engine="compiled").fit(X, y).predict(X)
    dtutils.GradientBoostingClassifier(2, n_jobs=2, engine="compiled").fit(X, y).predict(X)
