"""Slow and obvious twins of the package's arithmetic. They share no code with it."""

import itertools
import math
import re
from collections import Counter

import numpy as np
import pandas as pd


def shares(y, w):
    totals = Counter()
    for label, weight in zip(y, w, strict=True):
        totals[label] += weight / w.sum()
    return [share for share in totals.values() if share > 0]


def entropy(y, w):
    return -sum(p * math.log2(p) for p in shares(y, w))


def gini(y, w):
    return 1 - sum(p * p for p in shares(y, w))


def error(y, w):
    return 1 - max(shares(y, w))


def variance(y, w):
    return np.average((y - np.average(y, weights=w)) ** 2, weights=w)


IMPURITIES = {
    "entropy": entropy,
    "gain_ratio": entropy,
    "gini": gini,
    "error": error,
    "squared_error": variance,
}


def gain(criterion, y, w, branches):
    """The fall in impurity. Rows in no branch are C4.5's blanks, and only scale it."""
    impurity, known = IMPURITIES[criterion], np.any(branches, axis=0)
    after = sum(w[b].sum() * impurity(y[b], w[b]) for b in branches)
    return (w[known].sum() * impurity(y[known], w[known]) - after) / w.sum()


def score(criterion, y, w, branches):
    divisor = entropy(np.arange(1, len(branches) + 1) @ np.array(branches), w)
    return gain(criterion, y, w, branches) / (divisor if criterion == "gain_ratio" else 1)


def all_subsets(categories):
    sizes = range(1, len(categories) + 1)
    return [subset for size in sizes for subset in itertools.combinations(categories, size)]


def binary_splits(x, subsets=None):
    """Every way to divide a column in two, with its blanks on either side."""
    blank, values = x.isna().to_numpy(), x.dropna().unique().tolist()
    if x.dtype.kind == "f":
        lefts = [x.to_numpy() <= value for value in values]
    else:
        lefts = [x.isin(subset).to_numpy() for subset in subsets or all_subsets(values)]
    if blank.any():
        lefts += [left | blank for left in lefts] + [blank]
    return [[left, ~left] for left in lefts if left.any() and not left.all()]


def multiway_splits(x):
    """A branch for each category, or two for each threshold. Blanks are in neither."""
    values = sorted(x.dropna().unique())
    if x.dtype.kind == "f":
        return [[x.to_numpy() <= value, x.to_numpy() > value] for value in values[:-1]]
    return [[(x == value).to_numpy() for value in values]] if len(values) > 1 else []


def answers(key, cell):
    """Whether a cell takes the branch that `to_dict` or `export_text` prints as `key`."""
    if pd.isna(cell):
        return key == "is missing" or key.endswith(" or missing")
    key = key.removesuffix(" or missing")
    if key in ("is missing", "is not missing"):
        return key == "is not missing"
    if match := re.fullmatch(r"(<=|>) ?(\S+)", key):
        return (cell <= float(match[2])) == (match[1] == "<=")
    text = str(cell).lower() if isinstance(cell, bool | np.bool_) else str(cell)
    if match := re.fullmatch(r"(not )?in \{(.*)\}", key):
        return (text in match[2].split(", ")) != bool(match[1])
    return text == key.removeprefix("= ")


def follow(rules, row):
    """A binary tree's prediction for a training row, from its nested dictionary alone."""
    while isinstance(rules, dict):
        ((name, branches),) = rules.items()
        (rules,) = [subtree for key, subtree in branches.items() if answers(key, row[name])]
    return rules


def nodes_with_weights(tree, X, w):
    """Each node, with the weight of every row in it, found from the printed conditions."""
    waiting = [(tree.root, np.asarray(w, dtype=float))]
    while waiting:
        node, w = waiting.pop()
        yield node, w
        if not node.is_leaf:
            children, cells = node.children, X[node.feature].tolist()
            takes = np.array([[answers(c.condition.key, cell) for cell in cells] for c in children])
            undecided = ~takes.any(axis=0)  # the blanks of a multiway node
            for child, own in zip(children, takes, strict=True):
                waiting.append((child, w * (own + undecided * (w @ own) / (w @ ~undecided))))
