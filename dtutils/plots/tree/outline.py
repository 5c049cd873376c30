"""Choose the part of a tree that a picture has room for."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from dtutils.tree.structure import Node, Tree

WHOLE_TREE_LEAVES = 32  # a tree with no more leaves than this is drawn whole
CUT_TIPS, CUT_DEPTH = 16, 5  # a larger one is cut to fit within these
MOST_TIPS, MOST_DEPTH = 256, 64  # no `max_depth` gets more than an image file can hold
KEPT_BRANCHES = 11  # of a question with too many branches to draw
PATH_DEPTH = 10  # how far a row's path is followed past the cut


@dataclass
class Shown:
    """One box of the picture: a node, or several sibling branches in one."""

    nodes: list[Node]
    children: list[int] = field(default_factory=list)  # positions in the outline

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def is_summary(self) -> bool:
        return len(self.nodes) > 1

    @property
    def is_cut(self) -> bool:
        return not (self.is_summary or self.node.is_leaf or self.children)


def outline(
    tree: Tree, depth: int, path: Mapping[int, float], *, follow: bool, exact: Container[int] = ()
) -> list[Shown]:
    """The boxes down to `depth`, level by level; `follow` goes on along the row's `path`.

    Thresholds are shortened, except at the `exact` nodes.
    """
    boxes = [Shown([tree.root])]
    for box in boxes:  # the list grows as it is read
        node = box.node
        followed = follow and path.get(node.id) == 1 and node.depth < PATH_DEPTH
        if box.is_summary or (node.depth >= depth and not followed):
            continue
        answers = zip(node.children, node.conditions(rounded=node.id not in exact), strict=True)
        branches = [replace(child, condition=answer) for child, answer in answers]
        for group in _group_branches(branches, path):
            box.children.append(len(boxes))
            boxes.append(Shown(group))
    return boxes


def _group_branches(branches: list[Node], path: Mapping[int, float]) -> list[list[Node]]:
    if len(branches) <= WHOLE_TREE_LEAVES:
        return [[branch] for branch in branches]
    ranked = sorted(branches, key=lambda branch: (-path.get(branch.id, 0), -branch.weight))
    kept = sorted(ranked[:KEPT_BRANCHES], key=lambda branch: branch.id)
    return [*([branch] for branch in kept), ranked[KEPT_BRANCHES:]]


def cut_depth(tree: Tree, max_depth: int | None) -> int:
    """The depth to draw to: `max_depth` if an image can hold it, by default what stays legible."""
    if max_depth is None and tree.n_leaves <= WHOLE_TREE_LEAVES:
        return tree.depth
    tips, deepest = (CUT_TIPS, CUT_DEPTH) if max_depth is None else (MOST_TIPS, max_depth)
    deepest = min(deepest, MOST_DEPTH, tree.depth)
    for depth in range(2, deepest + 1):
        if sum(not box.children for box in outline(tree, depth, {}, follow=False)) > tips:
            return depth - 1
    return deepest


def leaves_below(tree: Tree) -> list[int]:
    """For each node, the number of leaves in its subtree."""
    leaves = [1] * tree.n_nodes
    for node in tree.n_children.nonzero()[0][::-1].tolist():
        leaves[node] = sum(leaves[child] for child in tree.children(node))
    return leaves
