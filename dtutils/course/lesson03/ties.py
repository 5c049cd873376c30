"""Post-pruning with the other rule for ties, which lesson 3 compares with the library's."""

import copy

import numpy as np
import pandas as pd

from dtutils.estimators.trees import DecisionTreeClassifier


def post_prune_cutting_ties(
    model: DecisionTreeClassifier, X_val: pd.DataFrame, y_val: pd.Series
) -> DecisionTreeClassifier:
    """A new model, without each question that gets no more validation rows right than a leaf."""
    ends, labels = model.apply(X_val), np.asarray(y_val)
    reaching: dict[int, np.ndarray] = {}
    right: dict[int, int] = {}
    cuts = []
    for node in reversed(list(model.tree_.walk())):  # children come before their parent
        own = labels[ends == node.id]
        reaching[node.id] = np.concatenate([own, *(reaching[child.id] for child in node.children)])
        as_leaf = np.sum(reaching[node.id] == node.prediction)
        as_it_is = np.sum(own == node.prediction) + sum(right[child.id] for child in node.children)
        if node.children and as_leaf >= as_it_is:
            cuts.append(node.id)
        right[node.id] = int(max(as_leaf, as_it_is))
    pruned = copy.copy(model)
    pruned.tree_ = model.tree_.cut(cuts)
    return pruned
