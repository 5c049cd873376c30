"""Rule out a feature without scanning it. This changes speed, not results, and can be skipped.

A scan fetches each row's target from wherever it lies, which is slow in a large table. But a
row's number leaves a byte of its entry in a sorted list free, and that byte can hold a *grade*:
the class, or the target on a scale of 0 to 255. Grades lie in order, so they add up many at a
time, and they show of most features that no cut can be the best. All weights must be 1.
"""

import math

from numpy import int64

from dtutils.arrays import Ints
from dtutils.compiled.bundles import GRADE_SHIFT, Grading
from dtutils.compiled.jit import entry_point, kernel


@entry_point
def add_grades(sorted_rows: Ints, n_rows: int, grades: Ints) -> None:
    for line in range(len(sorted_rows)):
        entries = sorted_rows[line]
        for i in range(n_rows):
            entries[i] |= int(grades[entries[i]]) << GRADE_SHIFT


@kernel
def might_clear(entries: Ints, bar: float, grading: Grading) -> bool:
    """False only if no cut of these rows has a χ of `bar` (see `scoring.bar_to_clear`)."""
    n, limit = len(entries), math.sqrt(bar) / grading.step - grading.blur
    total, lowest, highest = 0, 255, 0
    for i in range(n):
        grade = int(int64(entries[i] >> GRADE_SHIFT))
        total, lowest, highest = total + grade, min(lowest, grade), max(highest, grade)
    mean = total / n
    steepest = max(mean - lowest, highest - mean)  # the most by which one row changes s

    n_left, left_total, stride = 0, 0, 1
    while n_left + stride < n:
        passed = entries[n_left : n_left + stride]
        for i in range(stride):
            left_total += int(int64(passed[i] >> GRADE_SHIFT))
        n_left += stride
        needed = limit * math.sqrt(n_left * (n - n_left))
        shortfall = needed - abs(left_total - mean * n_left)
        if shortfall <= 0:
            return True
        # With each row, s rises by at most `steepest`. What it needs is a concave curve, so it
        # falls no faster than a straight line to 0 at the last row. Leap to where they could meet.
        stride = 1 + int(shortfall / (steepest + needed / (n - n_left)))
    return False
