"""The readable grower: the textbook's algorithm, in NumPy. It covers every option."""

from collections.abc import Sequence

from dtutils.formulas.criteria import WEIGHT, Summary
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables import Column
from dtutils.tables.arrays import Floats
from dtutils.tree.builder import TreeBuilder
from dtutils.tree.draws import child_seed
from dtutils.tree.problem import Problem, Rules
from dtutils.tree.splitter import Sample, Splitter
from dtutils.tree.structure import Stop, Tree


def grow(X: Floats, columns: Sequence[Column], problem: Problem) -> Tree:
    """Split the root, then each of its children in the same way, until every node has stopped.

    The textbook's function calls itself for each child. Here the children wait in a list
    instead, so that no tree is too deep for Python.
    """
    splitter, rules, tree = Splitter(X, columns, problem), problem.rules, TreeBuilder()
    waiting = [(tree.root, splitter.all_rows(), 0, problem.seed)]
    while waiting:
        node, sample, depth, seed = waiting.pop()
        if len(sample.rows) == 0:
            tree.make_empty_leaf(node)  # it predicts as its parent does
            continue
        summary = splitter.summarise(sample)
        tree.describe(node, summary)

        if stop := reason_to_stop(sample, summary, depth, rules):
            tree.make_leaf(node, stop)
        elif (split := splitter.best_split(summary, seed)) is None:
            tree.make_leaf(node, Stop.NO_QUESTION)
        elif gains_too_little(split.gain, summary, problem):
            tree.make_leaf(node, Stop.MIN_GAIN)
        else:
            children = tree.make_decision(node, split)
            samples = splitter.divide(sample, split)
            for i in reversed(range(len(children))):  # so that the first child is next
                waiting.append((children[i], samples[i], depth + 1, child_seed(seed, i)))
    return tree.finish(columns, problem)


def reason_to_stop(sample: Sample, summary: Summary, depth: int, rules: Rules) -> Stop | None:
    """The rules that end a node before any question is tried. Any one of them is enough."""
    if summary.is_pure:
        return Stop.PURE
    if depth == rules.max_depth:
        return Stop.MAX_DEPTH
    if len(sample.rows) < rules.min_samples_split:
        return Stop.MIN_SAMPLES_SPLIT
    if rules.multiway and sample.shares.sum() < 1 - TOLERANCE:
        return Stop.SLIVER  # only fractions of blank rows, which could be divided for ever
    return None


def gains_too_little(gain: float, summary: Summary, problem: Problem) -> bool:
    """The rules that end a node once its best question is known."""
    min_gain, noise = problem.rules.min_gain, summary.noise
    if min_gain is not None and gain <= min_gain + noise:
        return True
    return (gain + noise) * summary.sums[WEIGHT] < problem.min_weighted_gain
