"""`python -m dtutils.compiled` compiles the kernels ahead of their first use."""

import dtutils

if __name__ == "__main__":
    X, y = [["a"], ["b"]] * 500, [0, 1] * 500  # a table that calls on every kernel
    dtutils.RandomForestClassifier(2, bootstrap=False, engine="compiled").fit(X, y).predict(X)
