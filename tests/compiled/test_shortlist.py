"""A feature is ruled out only if a look at every cut agrees."""

import numba
import numpy as np
import pytest

from dtutils.compiled.inputs import WORTH_GRADES, grades
from dtutils.compiled.kernels import shortlist
from dtutils.compiled.kernels.bundles import GRADE_SHIFT
from dtutils.formulas.criteria import Gini, SquaredError
from dtutils.tree.problem import Problem, Rules


@numba.njit
def might_clear(entries, bar, grading):
    return shortlist.might_clear(entries, bar, grading)  # only compiled code can call it


def graded(criterion):
    n_rows = len(criterion.y)
    by_row, grading = grades(Problem(criterion, np.ones(n_rows), np.arange(1), Rules()))
    return np.arange(n_rows, dtype=np.uint32) | by_row.astype(np.uint32) << GRADE_SHIFT, grading


def highest_chi(y):
    left = np.arange(1, len(y))
    return (np.cumsum(y - y.mean())[:-1] ** 2 / (left * left[::-1])).max()


@pytest.mark.parametrize("seed", range(30))
def test_a_short_run_is_never_leapt_over(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=WORTH_GRADES)
    start = [0, len(y) - 40, rng.integers(len(y) - 80)][seed % 3]
    y[start : start + 40] += 3
    y[start + 40 : start + 80] -= 3
    for criterion in (SquaredError(y), Gini((y > 1).astype(int), 2)):
        entries, grading = graded(criterion)
        chi = highest_chi(criterion.y)
        assert might_clear(entries, chi * (1 - 1e-9), grading)
        assert not might_clear(entries, chi * 2, grading)


@pytest.mark.parametrize("share", [0.005, 0.1, 0.5, 0.99])
@pytest.mark.parametrize("n_rows", [1_023, 1_024, 1_025, 1_070])
def test_classes_are_ruled_out_exactly(share, n_rows):
    for seed in range(8):
        y = (np.random.default_rng(seed).random(n_rows) < share).astype(int)
        y[[0, 63, 64, -1][seed % 4]] ^= 1  # at the ends of blocks
        entries, grading = graded(Gini(y, 2))
        assert might_clear(entries, highest_chi(y) * (1 - 1e-9), grading)
        assert not might_clear(entries, highest_chi(y) * (1 + 1e-9), grading)


def test_a_step_smaller_than_one_grade_is_not_ruled_out():
    y = np.repeat([0.0, 0.4], WORTH_GRADES)
    entries, grading = graded(SquaredError(np.r_[y, 255]))
    assert not (entries[:-1] >> GRADE_SHIFT).any()
    assert might_clear(entries[:-1], highest_chi(y), grading)
