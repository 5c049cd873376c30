"""Rule out a feature without scanning it. This changes speed, not results, and can be skipped.

A scan fetches each row's target from wherever it lies, which is slow in a large table. But a
row's number leaves a byte of its entry in a sorted list free, and that byte can hold a *grade*:
the class, or the target on a scale of 0 to 255. Grades lie in order, so they add up many at a
time, and they show of most features that no cut can be the best. All weights must be 1.
"""

import math

from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import GRADE_SHIFT, Grading, Lists, Node
from dtutils.compiled.kernels.jit import entry_point, inlined, kernel, signed
from dtutils.tables.arrays import Ints, Mask

_BLOCK = 64  # rows that are ruled out together


@entry_point
def add_grades(sorted_rows: Ints, n_rows: int, grades: Ints) -> None:
    for line in range(len(sorted_rows)):
        entries = sorted_rows[line]
        for i in range(n_rows):
            entries[i] |= signed(grades[entries[i]]) << GRADE_SHIFT


@inlined
def pick_favourite(features: Ints, node: Node, is_categorical: Mask, lists: Lists) -> int:
    """The position of the feature whose two halves differ most in grades: a guess at the best."""
    favourite, widest, half = 0, 0, (node.stop - node.start) // 2
    for i, feature in enumerate(features):
        if not is_categorical[feature]:
            line = lists.entries[lists.line[feature]]
            lower = _total(line[node.start : node.start + half])
            gap = abs(_total(line[node.stop - half : node.stop]) - lower)
            if gap > widest:
                favourite, widest = i, gap
    return favourite


@kernel
def might_clear(entries: Ints, bar: float, grading: Grading) -> bool:
    """False only if no cut of these rows has a χ of `bar` (see `scoring.bar_to_clear`)."""
    n, mean = len(entries), _total(entries) / len(entries)
    root = max(math.sqrt(bar) / grading.step - grading.blur, 0.0)
    bar = root * root  # now in grades
    left_total = 0
    for start in range(0, n - 1, _BLOCK):
        stop = start + _BLOCK
        if stop < n:
            total, s = _cross_block(entries[start:stop], left_total - mean * start, mean)
            if s * s < bar * min(start * (n - start), stop * (n - stop)):
                left_total += total
                continue
        for n_left in range(start + 1, min(stop + 1, n)):
            left_total += _grade(entries[unsigned(n_left - 1)])
            s = left_total - mean * n_left
            if s * s >= bar * (n_left * (n - n_left)):
                return True
    return False


@inlined
def _cross_block(block: Ints, s_before: float, mean: float) -> tuple[int, float]:
    """The block's total, and a limit on |s| inside it: s travels only so far between its ends."""
    centre, total, travel = signed(mean + 0.5), 0, 0  # integers add up many at a time
    for i in range(len(block)):
        total += _grade(block[i])
        travel += abs(_grade(block[i]) - centre)
    s_after = s_before + total - mean * len(block)
    return total, (abs(s_before + s_after) + travel + len(block) * abs(mean - centre)) / 2


@kernel
def _total(entries: Ints) -> int:
    total = 0
    for i in range(len(entries)):
        total += _grade(entries[i])
    return total


@inlined
def _grade(entry: int) -> int:
    return signed(entry >> GRADE_SHIFT)
