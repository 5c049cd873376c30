"""Place a tree's boxes tidily (Reingold and Tilford): subtrees pushed together until they touch."""

from collections.abc import Sequence

import numpy as np


def tidy_positions(
    children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float
) -> list[float]:
    """Each node's centre across its level, the outermost edge being at 0.

    Children are numbered after their parent, which is centred on the first and last of them.

    Examples
    --------
    >>> tidy_positions([[1, 2], [], []], [30, 20, 20], gap=10)
    [25.0, 10.0, 40.0]
    """
    offsets = np.zeros(len(children))  # from the parent's centre
    # For each subtree, its two edges at each level, measured from its root's centre.
    outlines: dict[int, list[tuple[float, float]]] = {}
    for node in reversed(range(len(children))):
        merged: list[tuple[float, float]] = []
        for child in children[node]:
            outline = outlines.pop(child)
            clearances = (left[1] - right[0] for left, right in zip(merged, outline, strict=False))
            offsets[child] = shift = max(clearances, default=-gap) + gap
            for level, (low, high) in enumerate(outline):
                if level < len(merged):
                    merged[level] = (merged[level][0], high + shift)
                else:
                    merged.append((low + shift, high + shift))
        middle = offsets[children[node][-1]] / 2 if children[node] else 0.0
        offsets[list(children[node])] -= middle
        own = (-breadths[node] / 2, breadths[node] / 2)
        outlines[node] = [own, *((low - middle, high - middle) for low, high in merged)]

    offsets[0] = -min(low for low, _ in outlines[0])
    for node, below in enumerate(children):
        offsets[list(below)] += offsets[node]
    return offsets.tolist()
