"""How bags and draws of features are judged: call the function many times, and count."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations, product
from typing import Any

import numpy as np

from dtutils.course.authoring import fits_chances, repeated
from dtutils.language import tr

N_DRAWS = 400
FEW_ROWS, FEW_NAMES = 3, 5  # up to these, every possible outcome comes up often enough to count

Samples = list[list[Any]]


def drawn(samples: Samples) -> list[Any]:
    return [item for sample in samples for item in sample]


def never_change(samples: Samples) -> bool:
    return all(sample == samples[0] for sample in samples)


def has_repeats(sample: list[Any]) -> bool:
    return len(set(sample)) < len(sample)


def judge_bags(bags: Samples, n: int) -> str | None:
    if not all(isinstance(bag, list) and len(bag) == n for bag in bags):
        return tr("Return one list or array of exactly `n` row numbers.")
    rows = drawn(bags)
    if not all(type(row) is int for row in rows):
        return tr("Row numbers must be whole numbers, of type `int`.")
    if set(rows) != set(range(n)):
        return tr(
            "Over {n} calls, every number from 0 to `n - 1` should occur, and no other.", n=N_DRAWS
        )
    if not fits_chances(rows, range(n)):
        return tr(
            "Over {n} calls, some rows come up too often. Give every row the same chance.",
            n=N_DRAWS,
        )
    if not _are_independent(bags, n):
        return tr("Each draw should give every row the same chance, whatever was drawn before.")
    return None


def _are_independent(bags: Samples, n: int) -> bool:
    """The order within a bag does not matter, so a sorted bag is right too."""
    if n <= FEW_ROWS:
        ways = Counter(tuple(sorted(bag)) for bag in product(range(n), repeat=n))
        return fits_chances(map(sorted, bags), ways)
    left_out = np.mean([1 - len(set(bag)) / n for bag in bags])
    return bool(abs(left_out - (1 - 1 / n) ** n) < 0.05)  # over six standard errors


def has_rare_ends(bags: Samples, n: int) -> bool:
    """Whether the first and the last row come up half as often as the others."""
    return fits_chances(drawn(bags), {row: 1 if row in (0, n - 1) else 2 for row in range(n)})


def draw_many(function: Callable[..., Any], names: list[str], m: int) -> Any:
    # Each call gets a list of its own, so that one call's changes cannot spoil the next.
    return repeated(N_DRAWS)(lambda rng: function(list(names), m, rng))


def judge_draws(draws: Samples, names: list[str], m: int) -> str | None:
    size = min(m, len(names))
    if not all(isinstance(draw, list | set) for draw in draws):
        return tr("Return a list of names, even if it holds only one.")
    if not all(len(draw) == len(set(draw)) == size for draw in draws):
        return tr("Each call should return {size} of the names here, all different.", size=size)
    if set(drawn(draws)) != set(names):
        return tr("Over {n} calls, each of the names should occur, and nothing else.", n=N_DRAWS)
    if not fits_chances(drawn(draws), names):
        return tr(
            "Over {n} calls, some names come up too often. Give each the same chance.", n=N_DRAWS
        )
    groups = combinations(sorted(names), size)
    if len(names) <= FEW_NAMES and not fits_chances(map(sorted, draws), groups):
        return tr(
            "Some names come up together too often. Give every group of names the same chance."
        )
    return None
