"""Cut a grown tree back: on validation rows, or by cost-complexity, size or a booster's gamma."""

import heapq
from collections.abc import Callable

import numpy as np

from dtutils.formulas.rounding import TOLERANCE, ascending
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.constants import LEAF, Stop
from dtutils.tree.routing import STAYS, predict_values, visits
from dtutils.tree.structure import Tree

# The total loss of some validation rows, given their predicted values.
Loss = Callable[[Ints, Floats], float]


class Validation:
    """The validation rows at each node, and the predictions that pruning is changing."""

    def __init__(self, tree: Tree, X: Floats, loss: Loss, predictions: Floats) -> None:
        self.tree, self.loss, self.predictions = tree, loss, predictions
        self.reached = {visit[0]: visit[1:] for visit in visits(tree, X)}

    def as_leaf(self, node: int) -> Floats:
        """What the node adds to its rows' predictions if it is a leaf."""
        _, shares, _ = self.reached[node]
        return shares[:, None] * self.tree.value[node]

    def as_split(self, node: int, from_child: Callable[[int], Floats]) -> Floats:
        """What the node adds to its rows' predictions if it hands them to its children."""
        rows, _, branches = self.reached[node]
        added = self.as_leaf(node) * (branches == STAYS)[:, None]
        order = np.argsort(rows)
        for child in self.tree.children(node):
            if child in self.reached:
                at = order[np.searchsorted(rows, self.reached[child][0], sorter=order)]
                added[at] += from_child(child)
        return added

    def change_if_better(self, node: int, old: Floats, new: Floats) -> bool:
        """Adopt the change if it strictly lowers the loss. A tie changes nothing."""
        rows = self.reached[node][0]
        changed = self.predictions[rows] - old + new
        if self.loss(rows, changed) >= self.loss(rows, self.predictions[rows]) * (1 - TOLERANCE):
            return False
        self.predictions[rows] = changed
        return True


def post_prune(tree: Tree, X: Floats, loss: Loss) -> Tree:
    """From the bottom up, make a node a leaf if the validation rows are better off for it."""
    validation = Validation(tree, X, loss, predict_values(tree, X))
    added: dict[int, Floats] = {}
    cuts = []
    for node in sorted(validation.reached, reverse=True):
        as_leaf, added[node] = validation.as_leaf(node), validation.as_split(node, added.pop)
        if tree.feature[node] != LEAF and validation.change_if_better(node, added[node], as_leaf):
            added[node] = as_leaf
            cuts.append(node)
    return tree.cut(cuts)


def pre_prune(tree: Tree, X: Floats, loss: Loss) -> Tree:
    """From the top down, keep a split only if its children, as leaves, do strictly better."""
    validation = Validation(tree, X, loss, np.tile(tree.value[0], (len(X), 1)))
    keeps_split = np.zeros(tree.n_nodes, dtype=bool)
    waiting = [0]
    while waiting:
        node = waiting.pop()
        if tree.feature[node] != LEAF and node in validation.reached:
            as_split = validation.as_split(node, validation.as_leaf)
            if validation.change_if_better(node, validation.as_leaf(node), as_split):
                keeps_split[node] = True
                waiting.extend(reversed(tree.children(node)))
    return tree.cut(~keeps_split)


def weakest_links(tree: Tree) -> tuple[list[int], Floats, Floats]:
    """Breiman's pruning sequence: the nodes in the order they are cut, each α, each R(T).

    R(T) is the leaves' impurity, weighted by their share of the rows. The weakest link is the
    node whose subtree saves the least R for each leaf it adds; that saving is its α.
    """
    as_leaf = (tree.impurity * tree.weight / tree.weight[0]).tolist()
    as_subtree, n_leaves, parent = as_leaf.copy(), [1] * tree.n_nodes, [-1] * tree.n_nodes
    decisions = np.flatnonzero(tree.feature != LEAF).tolist()
    for node in reversed(decisions):
        as_subtree[node] = sum(as_subtree[child] for child in tree.children(node))
        n_leaves[node] = sum(n_leaves[child] for child in tree.children(node))
        for child in tree.children(node):
            parent[child] = node

    def alpha(node: int) -> float:
        return (as_leaf[node] - as_subtree[node]) / (n_leaves[node] - 1)

    queue = sorted((alpha(node), node) for node in decisions)
    cuts, alphas, impurities = [], [0.0], [as_subtree[0]]
    while n_leaves[0] > 1:
        queued_alpha, node = heapq.heappop(queue)
        ancestors = _ancestors(parent, node)
        if any(n_leaves[ancestor] == 1 for ancestor in ancestors):
            continue  # already gone with an ancestor
        if alpha(node) > queued_alpha:  # a cut below has raised it since
            heapq.heappush(queue, (alpha(node), node))
            continue
        cuts.append(node)
        alphas.append(max(alpha(node), alphas[-1]))
        rise, lost = as_leaf[node] - as_subtree[node], n_leaves[node] - 1
        for changed in (node, *ancestors):
            as_subtree[changed] += rise
            n_leaves[changed] -= lost
        impurities.append(as_subtree[0])
    return cuts, np.array(alphas), np.array(impurities)


def _ancestors(parent: list[int], node: int) -> list[int]:
    ancestors = []
    while (node := parent[node]) >= 0:
        ancestors.append(node)
    return ancestors


def cost_complexity_prune(tree: Tree, ccp_alpha: float) -> Tree:
    """The smallest subtree that minimises R(T) + α·leaves. An α of 0 prunes nothing."""
    if ccp_alpha == 0:
        return tree
    cuts, alphas, _ = weakest_links(tree)
    return tree.cut(cuts[: np.count_nonzero(alphas[1:] <= ccp_alpha * (1 + TOLERANCE))])


def best_first(tree: Tree, max_leaf_nodes: int | None) -> Tree:
    """Keep the splits that a tree would make if it always split its most rewarding leaf next.

    A node's question does not depend on when it is asked, so the order can be replayed.
    """
    if max_leaf_nodes is None or tree.n_leaves <= max_leaf_nodes:
        return tree
    rewards = tree.weight * tree.gain
    turn = np.argsort(ascending(-rewards, rewards.max()))  # of tied leaves, the lowest-numbered
    keeps_split, n_leaves, leaves = np.zeros(tree.n_nodes, dtype=bool), 1, [(turn[0], 0)]
    while leaves:
        _, node = heapq.heappop(leaves)
        children = tree.children(node)
        if children and n_leaves - 1 + len(children) <= max_leaf_nodes:
            keeps_split[node], n_leaves = True, n_leaves - 1 + len(children)
            for child in children:
                heapq.heappush(leaves, (turn[child], child))
    return tree.cut(~keeps_split, Stop.MAX_LEAF_NODES)


def gamma_prune(tree: Tree, gamma: float) -> Tree:
    """From the bottom up, remove each split that has two leaves and a gain below `gamma`."""
    if gamma == 0:
        return tree
    is_leaf = tree.feature == LEAF
    for node in np.flatnonzero(~is_leaf & (tree.gain < gamma * (1 - TOLERANCE)))[::-1]:
        is_leaf[node] = is_leaf[tree.children(node)].all()
    return tree.cut(is_leaf)
