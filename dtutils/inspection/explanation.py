"""Why a model predicts what it does for one row."""

from typing import Any

import numpy as np

from dtutils.inspection.models import as_table, trees_of
from dtutils.inspection.paths import Row, describe_path, route
from dtutils.inspection.scores import Scoring, scoring_of
from dtutils.inspection.writing import Account, Text, bold, counted, quoted, significant, table
from dtutils.tables import as_frame
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.routing import predict_values
from dtutils.tree.structure import BOOSTING, Tree, likeliest

MAX_CLASSES = 8
MAX_TREES = 5
Paragraphs = list[Text | str]


class Explanation(Account):
    """A prediction in words, with its numbers unrounded.

    Attributes
    ----------
    prediction : label or float
        What `predict` gives.
    probabilities : array or None
        What `predict_proba` gives.
    """

    def __init__(self, prediction: Any, probabilities: Floats | None, body: Paragraphs) -> None:
        self.prediction, self.probabilities = prediction, probabilities
        if probabilities is None:
            headline = bold(f"Prediction: {significant(prediction)}")
        else:
            likelihood = f" (probability {probabilities.max():.3f})"
            headline = bold("Prediction: " + quoted(prediction)) + likelihood
        super().__init__([headline, *body])


def explain(model: Any, row: Any) -> Explanation:
    """Say in words how a model reaches its prediction for one row.

    For a tree, that is the path, with what happens to blanks and unseen categories. For a
    forest it is the votes, and for a booster the base score and the summed leaves.

    Parameters
    ----------
    model : fitted tree, forest or booster
        From dtutils, scikit-learn or XGBoost.
    row : dict, Series, list, or a table of one row
        Such as `X.iloc[0]`.

    Returns
    -------
    Explanation
        Formatted in a notebook, plain text when printed. It has the `prediction`, and for a
        classifier the `probabilities`.

    Examples
    --------
    >>> from dtutils import DecisionTreeClassifier
    >>> pets = [{"weight": 7}, {"weight": 8}, {"weight": 12}]
    >>> model = DecisionTreeClassifier().fit(pets, ["cat", "cat", "dog"])
    >>> explain(model, {"weight": 9})
    Prediction: cat (probability 1.000)
    <BLANKLINE>
    - weight is 9, so it takes the branch <= 10.0 (2 training rows).
    <BLANKLINE>
    It ends in a leaf of 2 training rows: 100% cat.
    """
    source = trees_of(model)
    given = as_table(row, source.schema)
    X = source.encode_table(given)
    if len(X) != 1:
        raise ValueError(f"explain takes one row, but got {len(X):,}. Pick one: X.iloc[0].")
    one = Row(as_frame(given)[0].astype(object).iloc[0].tolist(), X[0])
    trees = [source.get(index) for index in range(source.count)]
    leaves = np.array([predict_values(tree, X)[0] for tree in trees])

    classes, scoring = trees[0].classes, scoring_of(model, source, X[0], leaves)
    if scoring is None:
        values = leaves.cumsum(axis=0)[-1] / len(leaves)  # added in order, as `predict` does
    else:
        steps = scoring.scale * leaves[: len(scoring.outputs), 0]
        scores = scoring.base + np.bincount(scoring.outputs, steps)
        classes, values = scoring.classes, scoring.predictions(scores)

    is_ours = isinstance(model, Tree) or hasattr(model, "schema_")
    winner = int(likeliest(values, trees[0].tie_class) if is_ours else values.argmax())
    body: Paragraphs
    if scoring is not None:
        body = _scores(scoring, scores, values) + _largest_steps(scoring, steps, winner, trees, one)
    elif hasattr(model, "estimators_"):
        body = _mean(leaves[:, 0]) if classes is None else _votes(trees[0], classes, leaves, winner)
        body.append("For one tree's path, explain `dtutils.inspection.as_tree(model, index)`.")
    else:
        body = [*describe_path(trees[0].root, one)]
        if trees[0].criterion == BOOSTING:
            body.append("This is one tree of a booster, which adds that score to the others.")

    if classes is None:
        return Explanation(float(values[0]), None, body)
    if np.count_nonzero(np.isclose(values, values[winner], rtol=0, atol=1e-12)) > 1:
        rule = "`tie_class`" if winner == trees[0].tie_class > 0 else "the first in sorted order"
        body.append(f"The likeliest classes tie, and the tie goes to {rule}.")
    return Explanation(classes.tolist()[winner], values, body)


def _leading(values: Floats) -> tuple[Ints, Paragraphs]:
    """The classes worth a line, likeliest first, and a remark on the others."""
    order = np.argsort(-values.round(12), kind="stable")
    rest = len(order) - MAX_CLASSES
    remark: Paragraphs = [f"Not shown: {counted(rest, 'class', 'classes')}."] if rest > 0 else []
    return order[:MAX_CLASSES], remark


def _votes(tree: Tree, classes: Array, leaves: Floats, winner: int) -> Paragraphs:
    votes = np.bincount(likeliest(leaves, tree.tie_class), minlength=len(classes))
    means, labels = leaves.mean(axis=0), classes.tolist()
    shown, remark = _leading(means)
    rows: list[Paragraphs] = [[quoted(labels[k]), str(votes[k]), f"{means[k]:.3f}"] for k in shown]
    if votes[winner] < votes.max():
        other = quoted(labels[votes.argmax()])
        remark.append("More trees vote for " + other + ", but they are less sure.")
    return [
        f"The forest averages the class probabilities of its {counted(len(leaves), 'tree')}.",
        table(["class", "trees that vote for it", "mean probability"], rows),
        *remark,
    ]


def _mean(predictions: Floats) -> Paragraphs:
    spread = np.percentile(predictions, [0, 25, 50, 75, 100])
    header = ["lowest tree", "lower quartile", "median", "upper quartile", "highest tree"]
    return [
        f"The forest averages the predictions of its {counted(len(predictions), 'tree')}.",
        table(header, [[significant(number) for number in spread]]),
    ]


def _scores(scoring: Scoring, scores: Floats, values: Floats) -> Paragraphs:
    def sums(k: int) -> Paragraphs:
        base = scoring.base[k]
        return [significant(base), significant(scores[k] - base, "+"), significant(scores[k])]

    header: Paragraphs = ["base score", "sum of the leaves", "score"]
    each = counted(len(scoring.outputs) // len(scores), "tree")
    scaled = "" if scoring.scale == 1 else f", times {scoring.scale:g}"
    opening = f"starts from a base score and adds one leaf from each of its {each}{scaled}."
    if scoring.link == "softmax":
        assert scoring.classes is not None
        shown, remark = _leading(values)
        labels = scoring.classes.tolist()
        rows: list[Paragraphs] = [[quoted(labels[k]), *sums(k), f"{values[k]:.3f}"] for k in shown]
        return [
            f"Each class {opening} Softmax turns the scores into probabilities.",
            table(["class", *header, "probability"], rows),
            *remark,
        ]

    paragraphs: Paragraphs = [f"The booster {opening}", table(header, [sums(0)])]
    if scoring.link == "exponential":
        paragraphs.append(f"The prediction is exp({significant(scores[0])}).")
    elif scoring.link == "sigmoid":
        label = quoted(1 if scoring.classes is None else scoring.classes.tolist()[1])
        formula = f"1 / (1 + exp({significant(-scores[0])})) = {values[-1]:.3f}"
        paragraphs.append(
            "The score is the log-odds of " + label + f", so its probability is {formula}."
        )
    return paragraphs


def _largest_steps(
    scoring: Scoring, steps: Floats, winner: int, trees: list[Tree], row: Row
) -> Paragraphs:
    indices = np.flatnonzero(scoring.outputs == (winner if scoring.link == "softmax" else 0))
    largest = np.sort(indices[np.argsort(-np.abs(steps[indices]), kind="stable")[:MAX_TREES]])
    rows: list[Paragraphs] = [
        [str(index), significant(steps[index], "+"), route(row.follow(trees[index].root), row)]
        for index in largest
    ]
    if rest := len(indices) - len(largest):
        others = steps[np.setdiff1d(indices, largest)].sum()
        rows.append([f"{rest:,} more", significant(others, "+"), ""])
    which = "The largest leaves" if rest else "The leaves"
    whose = " of the predicted class" if scoring.link == "softmax" else ""
    return [f"{which}{whose}:", table(["tree", "adds", "branches taken"], rows)]
