"""The growing of a whole tree, node by node, as a model answer would write it out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from dtutils.estimators.trees import DecisionTree
from dtutils.formulas.criteria import Summary
from dtutils.formulas.rounding import ties_with
from dtutils.formulas.splits import Branches
from dtutils.inspection.arithmetic import equations, named
from dtutils.inspection.candidates import Candidate, candidates_at
from dtutils.inspection.measures import CLASS_MEASURES, Measure, Variance, ratio
from dtutils.inspection.models import trees_of
from dtutils.inspection.writing import (
    Account,
    Paragraphs,
    Text,
    bold,
    joined,
    listing,
    preformatted,
    quoted,
    rounded,
    sentence,
    significant,
    table,
    words,
)
from dtutils.language import later, tr, tr_as, tr_count
from dtutils.tables import as_frame, label_text
from dtutils.tables.arrays import Array, ColumnLike, Floats, TableLike
from dtutils.tree.conditions import Condition
from dtutils.tree.problem import Problem
from dtutils.tree.routing import visits
from dtutils.tree.splitter import Sample, Splitter
from dtutils.tree.structure import Node, Stop
from dtutils.tree.text import answer_words, condition_words, rules_text

MOST_NODES = 100
MOST_ROWS = 30  # named one by one
MOST_BRANCHES = 6  # of one question, in its line of the table
MOST_CLASSES = 8
STOPS = {
    Stop.PURE: later("All its rows have the same target, so it is a leaf."),
    Stop.MAX_DEPTH: later("It is at max_depth, so it is a leaf."),
    Stop.MIN_SAMPLES_SPLIT: later("It has fewer rows than min_samples_split, so it is a leaf."),
    Stop.SLIVER: later(
        "It holds only parts of rows, which add up to less than one, so it is a leaf."
    ),
    Stop.NO_QUESTION: later("No allowed question separates its rows, so it is a leaf."),
    Stop.MIN_GAIN: later(
        "The best gain is too small for min_gain or min_impurity_decrease, so it is a leaf."
    ),
    Stop.MAX_LEAF_NODES: later("Other splits used up max_leaf_nodes first, so it is a leaf."),
    Stop.PRUNED: later("It was split, but pruning made it a leaf again."),
    Stop.EMPTY: later("No row reaches it, so it is a leaf that predicts as its parent does."),
}


class TreeWork(Account):
    """A whole tree's arithmetic.

    Attributes
    ----------
    scores : DataFrame
        A row for each question that is listed, unrounded: its `node` (counted from 1),
        `feature`, `question`, `gain`, `score` (the gain, or the gain ratio) and `chosen`.
    """

    scores: pd.DataFrame


def show_tree_work(
    model: Any, X: TableLike, y: ColumnLike, *, sample_weight: ColumnLike = None
) -> TreeWork:
    """Write out how a tree grew: each node's rows, every question's score, and the choice.

    Each leaf says why it stopped. Rows are named by the index of `X`. Of a column that has more
    than 20 thresholds in a node, only the best is listed.

    Parameters
    ----------
    model : fitted `DecisionTreeClassifier` or `DecisionTreeRegressor`, of up to 100 nodes
        Or a `Pipeline` that ends in one.
    X, y, sample_weight
        What it was fitted on.

    Returns
    -------
    TreeWork
        Typeset in a notebook, plain text when printed. `to_html()` gives it for a page that
        needs no network, and `scores` holds the numbers unrounded.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = dt.datasets.load_weather()
    >>> model = dt.DecisionTreeClassifier(branching="multiway").fit(X, y)
    >>> show_tree_work(model, X, y).scores.query("chosen")[["node", "feature", "gain"]].round(3)
       node   feature   gain
    0     1   outlook  0.247
    5     2  humidity  0.971
    9     6     windy  0.971
    """
    source = trees_of(model)
    if not isinstance(source.estimator, DecisionTree):
        raise TypeError(
            "show_tree_work takes dtutils' own DecisionTreeClassifier or DecisionTreeRegressor, "
            f"not this {type(source.estimator).__name__}. Fit one of those on the same rows."
        )
    tree = source.get(0)
    if tree.n_nodes > MOST_NODES:
        raise ValueError(
            f"This tree has {tree.n_nodes:,} nodes, and show_tree_work writes out at most "
            f"{MOST_NODES}. Fit it with a smaller max_depth, such as 3."
        )
    rows = source.read(X)
    twin = clone(source.estimator)  # reading the data leaves its marks on an estimator
    data = twin._read_training(rows.table, y, sample_weight)
    criterion, own_impurity = twin._criterion(twin.criterion, data.y)
    rules = replace(twin._rules(data), multiway=twin.branching == "multiway")
    features = np.arange(len(tree.columns))
    problem = Problem(criterion, data.weights, features, rules, own_impurity=own_impurity)

    sheet = _Sheet(Splitter(rows.encoded, tree.columns, problem), data.y, as_frame(rows.table)[0])
    used = np.flatnonzero(data.weights)
    samples = {k: Sample(used[at], shares) for k, at, shares, _ in visits(tree, rows.encoded[used])}
    paragraphs: Paragraphs = []
    paths: dict[int, list[Text]] = {0: []}
    for number, node in enumerate(tree.walk(), 1):
        path = paths[node.id]
        for child, condition in zip(node.children, node.conditions(rounded=True), strict=True):
            paths[child.id] = [*path, quoted(condition_words(condition))]
        title = sentence(tr("Node {number}: {path}"), number=str(number), path=listing(path))
        paragraphs.append(bold(title if path else tr("Node 1: the root")))
        paragraphs += sheet.node(number, node, samples.get(node.id))

    work = TreeWork([*paragraphs, bold(tr("The tree")), preformatted(rules_text(tree))])
    names = ["node", "feature", "question", "gain", "score", "chosen"]
    work.scores = pd.DataFrame(sheet.scores, columns=names)
    return work


class _Sheet:
    """Writes one node after another, and keeps their scores."""

    def __init__(self, splitter: Splitter, y: Array, frame: pd.DataFrame) -> None:
        self.splitter, self.y, self.labels = splitter, y, frame.index
        problem = splitter.problem
        self.is_ratio = problem.criterion.name == "gain_ratio"
        self.scores: list[tuple[Any, ...]] = []
        # A student's own function is shown the rows, and ours their targets.
        self.measured = y
        if problem.own_impurity is not None:
            self.measure, self.measured = Measure(problem.own_impurity), np.arange(len(y))
        elif problem.criterion.name in CLASS_MEASURES:
            self.measure = CLASS_MEASURES[problem.criterion.name]()
        else:
            self.measure = Variance(y, problem.weights)

    def node(self, number: int, node: Node, sample: Sample | None) -> Paragraphs:
        stop = Stop(node.tree.stop[node.id])
        summary = None if sample is None else self.splitter.summarise(sample)
        _check_rows(number, node, summary)
        if sample is None or summary is None:
            return [_leaf(node, Stop.EMPTY)]
        paragraphs: Paragraphs = [self._rows(node, sample, summary.weights)]
        if not node.is_leaf or stop == Stop.MIN_GAIN:
            paragraphs += self._questions(number, node, summary)
        if node.is_leaf:
            paragraphs.append(_leaf(node, stop))
        return paragraphs

    def _rows(self, node: Node, sample: Sample, weights: Floats) -> Text:
        order = np.argsort(sample.rows)[:MOST_ROWS]
        names: Paragraphs = [
            quoted(label_text(label)) + ("" if share == 1 else f" (× {rounded(share)})")
            for label, share in zip(
                self.labels[sample.rows[order]], sample.shares[order], strict=True
            )
        ]
        names += ["…"] * (len(sample.rows) > MOST_ROWS)
        y, is_weighted = self.y[sample.rows], (weights != 1).any()
        if node.tree.classes is None:
            template = tr("It has {count}: {rows}. Their mean is {mix}.")
            if is_weighted:
                template = tr("It has {count}: {rows}. Their weighted mean is {mix}.")
            mix = words(significant(float(node.value)))
        else:
            template = tr("It has {count}: {rows}. That is {mix}.")
            if is_weighted:
                template = tr("It has {count}: {rows}. By weight, that is {mix}.")
            totals, labels = np.bincount(y, weights), node.tree.classes.tolist()
            parts = [
                sentence(
                    tr("{amount} of class {label}"),
                    amount=rounded(totals[k]),
                    label=quoted(labels[k]),
                )
                for k in np.flatnonzero(totals)
            ]
            mix = listing(parts if len(parts) <= MOST_CLASSES else [*parts[:MOST_CLASSES], "…"])
        return sentence(
            template,
            count=tr_count("{n:,} row", "{n:,} rows", len(y)),
            rows=joined(", ", names),
            mix=mix,
        )

    def _questions(self, number: int, node: Node, summary: Summary) -> Paragraphs:
        measure, y, weights = self.measure, self.measured[summary.rows], summary.weights
        candidates = candidates_at(node, summary, self.splitter)
        classes = [] if node.tree.classes is None else node.tree.classes.tolist()
        classes = classes if len(classes) <= MOST_CLASSES else []
        sizes: Text | str = (
            tr("rows in each branch") if (weights == 1).all() else tr("weight in each branch")
        )
        if classes:
            order = joined(" + ", [quoted(label) for label in classes])
            sizes = sentence(tr("branches ({classes})"), classes=order)
        header: Paragraphs = [
            tr_as("heading", "question"),
            sizes,
            tr("weighted {symbol}", symbol=tr(measure.symbol)),
            tr(measure.gain_name).lower(),
        ]
        header += [tr("gain ratio (gain / IV)")] * self.is_ratio

        lines: list[Paragraphs] = []
        has_blanks = False
        for each in candidates:
            split = Branches.measure(each.branches, y, weights, measure.of)
            chains = [measure.average(split), measure.gain(split)]
            chains += [ratio(split)] if self.is_ratio else []
            question = quoted(_question(each, condition_words))
            question = bold(question) + " ✓" if each.is_chosen else question
            if each.n_unlisted:
                best_of = tr("{question} (the best of {n})")
                question = sentence(best_of, question=question, n=f"{each.n_unlisted + 1:,}")
            branches = self._branches(each, summary, len(classes))
            lines.append([question, branches, *(joined(" = ", chain).plain for chain in chains)])
            has_blanks |= split.blank_size > 0
            name = each.conditions[0].feature
            self.scores.append(
                (number, name, _question(each), split.gain, each.score, each.is_chosen)
            )

        paragraphs: Paragraphs = [
            equations([[named(tr(measure.symbol), "D"), *measure.impurity(y, weights)]]),
            table(header, lines),
        ]
        if has_blanks:
            paragraphs.append(
                tr(
                    "Where a column has blanks, its gain is worked out on the known rows "
                    "alone, and scaled by their share."
                )
            )
        return paragraphs + ([] if node.is_leaf else self._choice(node, summary, candidates))

    def _branches(self, candidate: Candidate, summary: Summary, n_classes: int) -> Text:
        """What each branch gets: "3 + 1" by class, or else its size."""
        y, weights = self.y[summary.rows], summary.weights
        taken = np.unique(candidate.branches[candidate.branches >= 0])
        parts: Paragraphs = []
        for k in taken[:MOST_BRANCHES]:
            own = candidate.branches == k
            sizes = (
                np.bincount(y[own], weights[own], n_classes) if n_classes else [weights[own].sum()]
            )
            if _is_multiway(candidate):
                name = quoted(answer_words(candidate.conditions[k]))
            else:
                name = words(tr_as("answer", "false") if k else tr_as("answer", "true"))
            parts.append(name + _unbroken(": " + " + ".join(map(rounded, sizes))))
        return joined("; ", parts + ["…"] * (len(taken) > MOST_BRANCHES))

    def _choice(self, node: Node, summary: Summary, candidates: list[Candidate]) -> Paragraphs:
        chosen = next((each for each in candidates if each.is_chosen), None)
        if chosen is None:
            raise _other_rows(f"They would not lead the tree to ask about {node.feature!r}.")
        scores = np.array([each.score for each in candidates])
        best = ties_with(scores.max(), scores, summary.noise)
        if not ties_with(scores.max(), np.array(chosen.score), summary.noise):
            template = tr(
                "The node asks {question}. It did not try the questions that score higher."
            )
        elif best.sum() == 1:
            template = tr("The highest score wins, so the node asks {question}.")
        elif candidates[best.argmax()] is chosen:
            template = tr(
                "The highest score is tied, and a tie goes to the first: the node asks {question}."
            )
        else:
            template = tr("The highest score is tied, and the node asks {question}.")
        paragraphs: Paragraphs = [
            sentence(template, question=quoted(_question(chosen, condition_words)))
        ]
        if self.splitter.rules.multiway and (chosen.branches < 0).any():
            paragraphs.append(tr("A row that is blank there goes down every branch, in part."))
        return paragraphs


def _unbroken(text: str) -> Text:
    """Text that stays on one line of a narrow cell."""
    glued = text.replace(" ", "\N{NO-BREAK SPACE}")
    return Text(text, glued, glued)


def _is_multiway(candidate: Candidate) -> bool:
    """Whether each branch is one category, so that the column's name is the whole question."""
    return all(each.operator == "=" and not each.or_missing for each in candidate.conditions)


def _question(candidate: Candidate, written: Callable[[Condition], str] = str) -> str:
    first = candidate.conditions[0]
    return first.feature if _is_multiway(candidate) else written(first)


def _leaf(leaf: Node, stop: Stop) -> Text:
    why = tr(STOPS[stop]) if stop in STOPS else tr("It is a leaf.")
    return sentence(tr("{why} {prediction}"), why=why, prediction=_prediction(leaf))


def _prediction(leaf: Node) -> Text:
    if leaf.tree.classes is None:
        return words(tr("It predicts {label}.", label=significant(float(leaf.value))))
    shares, label = leaf.tree.value[leaf.id], quoted(leaf.prediction)
    if np.count_nonzero(ties_with(shares.max(), shares, 0.0)) == 1:
        return sentence(tr("It predicts {label}."), label=label)
    return sentence(tr("The classes tie, and the tie goes to {label}."), label=label)


def _check_rows(number: int, node: Node, summary: Summary | None) -> None:
    n_rows = 0 if summary is None else len(summary.rows)
    if n_rows != node.n_rows:
        raise _other_rows(f"Node {number} gets {n_rows:,} of them, but had {node.n_rows:,}.")
    stored = node.tree.value[node.id]
    if summary is not None and not (
        summary.value.shape == stored.shape
        and np.allclose(summary.value, stored, rtol=1e-9, atol=1e-9 * np.sqrt(abs(node.impurity)))
    ):
        raise _other_rows(f"Their targets or weights in node {number} are not those of training.")


def _other_rows(evidence: str) -> ValueError:
    return ValueError(
        f"These are not the rows that the tree was fitted on. {evidence} "
        "Pass the X, y and sample_weight that were given to fit."
    )
