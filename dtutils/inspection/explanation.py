"""Why a model predicts what it does for one row."""

from typing import Any

import numpy as np

from dtutils.estimators.adaboost import AdaBoostClassifier, probabilities_of
from dtutils.estimators.base import Model
from dtutils.inspection.models import Trees, trees_of
from dtutils.inspection.paths import Row, describe_path, route
from dtutils.inspection.rows import Rows
from dtutils.inspection.scores import Scoring, scoring_of
from dtutils.inspection.shapley import contributions
from dtutils.inspection.writing import (
    Account,
    Paragraphs,
    Text,
    bold,
    quoted,
    sentence,
    significant,
    table,
)
from dtutils.language import later, tr, tr_as, tr_count
from dtutils.tables import as_frame
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.routing import predict_values
from dtutils.tree.structure import BOOSTING, Tree, likeliest

MAX_CLASSES = 8
MAX_TREES = 5
MAX_FEATURES = 5
MOVES = {
    "prediction": later(
        "With no feature known, the prediction would be {base}. This row's "
        "features move it to {total} (their Shapley values):"
    ),
    "probability": later(
        "With no feature known, the probability of {label} would be {base}. "
        "This row's features move it to {total} (their Shapley values):"
    ),
    "score": later(
        "With no feature known, the score would be {base}. This row's features move "
        "it to {total} (their Shapley values):"
    ),
    "class score": later(
        "With no feature known, the score of {label} would be {base}. This "
        "row's features move it to {total} (their Shapley values):"
    ),
    "log-odds": later(
        "With no feature known, the log-odds of {label} would be {base}. This "
        "row's features move them to {total} (their Shapley values):"
    ),
}
LINK_SENTENCES = {
    "exponential": later("The prediction is exp({score})."),
    "sigmoid": later(
        "The score is the log-odds of {label}, so its probability is 1 / (1 + "
        "exp({negated})) = {probability}."
    ),
    "doubled sigmoid": later(
        "The score is half the log-odds of {label}, so its probability is 1 "
        "/ (1 + exp(2 × {negated})) = {probability}."
    ),
}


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
            headline = bold(tr("Prediction: {label}", label=significant(prediction)))
        else:
            headline = bold(sentence(tr("Prediction: {label}"), label=quoted(prediction)))
            chance = f"{probabilities.max():.3f}"
            headline = sentence(tr("{prediction} (probability {p})"), prediction=headline, p=chance)
        super().__init__([headline, *body])


def explain(model: Any, row: Any) -> Explanation:
    """Say in words how a model reaches its prediction for one row.

    For a tree, that is the path, with what happens to blanks and unseen categories. For a
    forest or AdaBoost it is the votes, and for a booster the base score and the summed leaves.
    For any ensemble it also names the features that moved this row most, by their `shap_values`.

    Parameters
    ----------
    model : fitted tree, forest or booster
        From dtutils, scikit-learn or XGBoost, or a `Pipeline` that ends in one.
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
    rows = source.read(row)
    X = rows.encoded
    if len(X) != 1:
        raise ValueError(f"explain takes one row, but got {len(X):,}. Pick one: X.iloc[0].")
    one = Row(as_frame(rows.table)[0].astype(object).iloc[0].tolist(), X[0])
    trees = [source.get(index) for index in range(source.count)]
    leaves = np.array([predict_values(tree, X)[0] for tree in trees])

    classes, scoring = trees[0].classes, scoring_of(source, X)
    estimator = source.estimator
    if isinstance(estimator, AdaBoostClassifier):
        votes = np.array([predict_values(tree, X)[0] for tree in estimator._voting_trees()])
        values = probabilities_of(votes.cumsum(axis=0)[-1:])[0]
    elif scoring is None:
        values = leaves.cumsum(axis=0)[-1] / len(leaves)  # added in order, as `predict` does
    else:
        steps = scoring.scale * leaves[: len(scoring.outputs), 0]
        scores = scoring.base[:, 0] + np.bincount(scoring.outputs, steps)
        classes, values = scoring.classes, scoring.predictions(scores)

    is_ours = isinstance(estimator, Tree | Model)
    winner = int(likeliest(values, trees[0].tie_class) if is_ours else values.argmax())
    label = None if classes is None else classes.tolist()[winner]
    body: Paragraphs
    if scoring is not None:
        body = _scores(scoring, scores, values)
        body += _moves(source, rows, label if len(scores) > 1 else None)
        body += _largest_steps(scoring, steps, winner, trees, one)
    elif isinstance(estimator, AdaBoostClassifier):
        body = _weighted_votes(estimator.classes_, votes, values)
        body += _moves(source, rows, None if len(values) == 2 else label)
        body += _largest_votes(estimator, votes, trees, one)
    elif hasattr(estimator, "estimators_"):
        body = _mean(leaves[:, 0]) if classes is None else _votes(trees[0], classes, leaves, winner)
        body += _moves(source, rows, label)
        body.append(tr("For one tree's path, explain `dtutils.inspection.as_tree(model, index)`."))
    else:
        body = [*describe_path(trees[0].root, one)]
        if trees[0].criterion == BOOSTING:
            body.append(tr("This is one tree of a booster, which adds that score to the others."))

    if classes is None:
        return Explanation(float(values[0]), None, body)
    if len(classes) == 1:
        body.insert(0, tr("Training held no other class, so every row gets this prediction."))
    if np.count_nonzero(np.isclose(values, values[winner], rtol=0, atol=1e-12)) > 1:
        body.append(
            tr("The likeliest classes tie, and the tie goes to `tie_class`.")
            if winner == trees[0].tie_class > 0
            else tr("The likeliest classes tie, and the tie goes to the first in sorted order.")
        )
    return Explanation(label, values, body)


def _moves(source: Trees, rows: Rows, for_class: Any) -> Paragraphs:
    """The features that moved the row most."""
    parts = contributions(source, rows, for_class)
    moves = parts.values[0]
    moved = np.abs(moves) > 1e-12 * np.abs(moves).max()
    if not moved.any():
        return [tr("No feature moves this row's prediction.")]
    shown = parts.largest(min(MAX_FEATURES, moved.sum()))
    lines: list[Paragraphs] = [
        [quoted(parts.names[j]), _cell(parts.cell(0, j)), significant(moves[j], "+")] for j in shown
    ]
    if rest := int(moved.sum()) - len(shown):
        lines.append(
            [
                tr_as("features", "{n:,} more", n=rest),
                "",
                significant(np.delete(moves, shown).sum(), "+"),
            ]
        )
    opening = sentence(
        tr(MOVES[parts.unit]),
        label=quoted(parts.label),
        base=significant(parts.base[0]),
        total=significant(parts.totals[0]),
    )
    return [
        opening,
        table(
            [tr_as("heading", "feature"), tr_as("heading", "this row"), tr_as("heading", "adds")],
            lines,
        ),
    ]


def _trees(count: int) -> str:
    return tr_count("{n:,} tree", "{n:,} trees", count)


def _cell(text: str | None) -> Text | str:
    return tr_as("cell", "blank") if text is None else quoted(text)


def _leading(values: Floats) -> tuple[Ints, Paragraphs]:
    """The classes worth a line, likeliest first, and a remark on the others."""
    order = np.argsort(-values.round(12), kind="stable")
    rest = len(order) - MAX_CLASSES
    remark: Paragraphs = (
        [tr_count("Not shown: {n:,} class.", "Not shown: {n:,} classes.", rest)] if rest > 0 else []
    )
    return order[:MAX_CLASSES], remark


def _votes(tree: Tree, classes: Array, leaves: Floats, winner: int) -> Paragraphs:
    votes = np.bincount(likeliest(leaves, tree.tie_class), minlength=len(classes))
    means, labels = leaves.mean(axis=0), classes.tolist()
    shown, remark = _leading(means)
    rows: list[Paragraphs] = [[quoted(labels[k]), str(votes[k]), f"{means[k]:.3f}"] for k in shown]
    if votes[winner] < votes.max():
        other = quoted(labels[votes.argmax()])
        remark.append(
            sentence(tr("More trees vote for {other}, but they are less sure."), other=other)
        )
    return [
        tr(
            "The forest averages the class probabilities of its {trees}.", trees=_trees(len(leaves))
        ),
        table(
            [tr_as("heading", "class"), tr("trees that vote for it"), tr("mean probability")], rows
        ),
        *remark,
    ]


def _weighted_votes(classes: Array, votes: Floats, probabilities: Floats) -> Paragraphs:
    """`votes` is (trees, classes): each tree's α, under the class that it chose."""
    totals, labels = votes.sum(axis=0), classes.tolist()
    shown, remark = _leading(probabilities)
    rows: list[Paragraphs] = [
        [
            quoted(labels[k]),
            str(np.count_nonzero(votes[:, k])),
            significant(totals[k]),
            f"{probabilities[k]:.3f}",
        ]
        for k in shown
    ]
    if len(labels) == 2:
        score = sentence(
            tr("The score f(x) is the vote for {second} less the vote for {first}: {score}."),
            first=quoted(labels[0]),
            second=quoted(labels[1]),
            score=significant(totals[1] - totals[0]),
        )
        remark.append(score)
    return [
        tr(
            "AdaBoost adds up the votes of its {trees}. Each tree's vote has the weight α.",
            trees=_trees(len(votes)),
        ),
        table(
            [
                tr_as("heading", "class"),
                tr("trees that vote for it"),
                tr("sum of their α"),
                tr_as("heading", "probability"),
            ],
            rows,
        ),
        *remark,
    ]


def _largest_votes(
    model: AdaBoostClassifier, votes: Floats, trees: list[Tree], row: Row
) -> Paragraphs:
    alphas, labels = model.estimator_weights_, model.classes_.tolist()
    largest = np.sort(np.argsort(-alphas, kind="stable")[:MAX_TREES])
    rows: list[Paragraphs] = [
        [
            str(index),
            quoted(labels[votes[index].argmax()]) if alphas[index] else "",
            significant(alphas[index]),
            route(row.follow(trees[index].root), row),
        ]
        for index in largest
    ]
    opening = tr("The largest votes:") if len(largest) < len(trees) else tr("The votes:")
    return [
        opening,
        table([tr_as("heading", "tree"), tr("votes for"), "α", tr("branches taken")], rows),
    ]


def _mean(predictions: Floats) -> Paragraphs:
    spread = np.percentile(predictions, [0, 25, 50, 75, 100])
    header = [
        tr("lowest tree"),
        tr("lower quartile"),
        tr("median"),
        tr("upper quartile"),
        tr("highest tree"),
    ]
    return [
        tr("The forest averages the predictions of its {trees}.", trees=_trees(len(predictions))),
        table(header, [[significant(number) for number in spread]]),
    ]


def _scores(scoring: Scoring, scores: Floats, values: Floats) -> Paragraphs:
    def sums(k: int) -> Paragraphs:
        base = scoring.base[k, 0]
        return [significant(base), significant(scores[k] - base, "+"), significant(scores[k])]

    header: Paragraphs = [tr("base score"), tr("sum of the leaves"), tr_as("heading", "score")]
    trees = _trees(len(scoring.outputs) // len(scores))
    scaled: Paragraphs = []
    if scoring.scale != 1:
        scaled.append(
            tr("Each leaf is first multiplied by the learning rate, {rate:g}.", rate=scoring.scale)
        )
    if scoring.link == "softmax":
        assert scoring.classes is not None
        shown, remark = _leading(values)
        labels = scoring.classes.tolist()
        rows: list[Paragraphs] = [[quoted(labels[k]), *sums(k), f"{values[k]:.3f}"] for k in shown]
        return [
            tr(
                "Each class starts from a base score and adds one leaf from each of its "
                "{trees}. Softmax turns the scores into probabilities.",
                trees=trees,
            ),
            *scaled,
            table([tr_as("heading", "class"), *header, tr_as("heading", "probability")], rows),
            *remark,
        ]

    paragraphs: Paragraphs = [
        tr(
            "The booster starts from a base score and adds one leaf from each of its {trees}.",
            trees=trees,
        ),
        *scaled,
        table(header, [sums(0)]),
    ]
    if scoring.link in LINK_SENTENCES:
        step = sentence(
            tr(LINK_SENTENCES[scoring.link]),
            label=quoted(1 if scoring.classes is None else scoring.classes.tolist()[-1]),
            score=significant(scores[0]),
            negated=significant(-scores[0]),
            probability=f"{values[-1]:.3f}",
        )
        paragraphs.append(step)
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
        rows.append([tr_as("trees", "{n:,} more", n=rest), significant(others, "+"), ""])
    opening = tr("The largest leaves:") if rest else tr("The leaves:")
    if scoring.link == "softmax":
        opening = (
            tr("The predicted class's largest leaves:")
            if rest
            else tr("The predicted class's leaves:")
        )
    return [
        opening,
        table([tr_as("heading", "tree"), tr_as("heading", "adds"), tr("branches taken")], rows),
    ]
