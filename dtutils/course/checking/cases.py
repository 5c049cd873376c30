"""The inputs that a function is tried on: written out, drawn at random, or called many times."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from dtutils.course.checking.comparing import contents

FALSE_ALARM = 1e-6  # how often `fits_chances` refuses draws that are right
# Each is part of another, so that `a in b` cannot pass for `a == b`.
NESTED_NAMES = ("cat", "bobcat", "cats", "at", "wildcat", "wild", "bob", "bobcats")


class Case:
    """The arguments of one call.

    Parameters
    ----------
    *arguments
        The function gets a copy of each.
    note : str, optional
        What is special about them, in plain words. A failed check shows it.

    Examples
    --------
    >>> Case(["cat", "cat"], note="a pure node").arguments
    (['cat', 'cat'],)
    """

    def __init__(self, *arguments: Any, note: str = "") -> None:
        self.arguments, self.note = arguments, note


@cache
def drawn_cases(draw: Callable[[np.random.Generator], Case | None], count: int) -> list[Case]:
    """`count` cases, the same every time, smallest first."""
    cases: list[Case] = []
    for seed in range(100 * count):
        if (case := draw(np.random.default_rng(seed))) is not None:
            cases.append(case)
        if len(cases) == count:
            break
    if len(cases) < count:
        raise ValueError("`random_case` returns None for more than 99 draws in 100.")
    return sorted(cases, key=lambda case: _size(contents(case.arguments)))


def _size(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_size, value)) if isinstance(value, list) else 1


def random_numbers(rng: np.random.Generator, n: int | np.integer) -> np.ndarray:
    """Draw an unsorted column with repeats and negative numbers, of integers half the time.

    Parameters
    ----------
    rng : numpy.random.Generator
    n : int
        How many numbers.

    Examples
    --------
    >>> random_numbers(np.random.default_rng(0), 5).shape
    (5,)
    """
    whole = rng.integers(-3, max(n, 4), n)
    return whole if rng.random() < 0.5 else whole * 0.75


def random_labels(rng: np.random.Generator, n: int | np.integer, k: int = 3) -> np.ndarray:
    """Draw an unsorted column of names that contain each other, such as "cat" and "bobcat".

    Parameters
    ----------
    rng : numpy.random.Generator
    n : int
        How many labels.
    k : int, default 3
        How many names to draw from, at most 8. Some may not occur.

    Examples
    --------
    >>> sorted(set(random_labels(np.random.default_rng(0), 20, k=2).tolist()))
    ['bobcat', 'cat']
    """
    if not 1 <= k <= len(NESTED_NAMES):
        raise ValueError(f"k must be from 1 to {len(NESTED_NAMES)}, not {k}.")
    return rng.choice(NESTED_NAMES[:k], n)


def repeated(times: int) -> Callable[..., list[Any]]:
    """Make a `probe` that calls a random function many times, with one seeded generator.

    Parameters
    ----------
    times : int
        How many calls. Each gets the case's arguments, and then the generator.

    Returns
    -------
    callable
        It gives the list of results, in Python's own types.

    Examples
    --------
    >>> repeated(3)(lambda n, rng: rng.integers(n, size=2), 1)
    [[0, 0], [0, 0], [0, 0]]
    """

    def probe(function: Callable[..., Any], *arguments: Any) -> Any:
        rng = np.random.default_rng(0)
        results = [contents(function(*arguments, rng)) for _ in range(times)]
        return None if results[0] is None else results  # so that a lost `return` is named

    return probe


def fits_chances(draws: Iterable[Any], outcomes: Iterable[Hashable] | Mapping[Any, float]) -> bool:
    """Test whether draws follow a distribution, by Pearson's chi-squared test.

    Right draws are refused about once in a million seeds. Draw enough that the rarest outcome is
    expected 20 times; to notice that one chance is halved, 200 times.

    Parameters
    ----------
    draws : iterable
        What was drawn. Anything that is not one of the outcomes fails the test.
    outcomes : iterable or dict
        The outcomes, if all are equally likely; or each outcome's chance.

    Examples
    --------
    >>> fits_chances([0, 1, 2] * 200, range(3)), fits_chances([0, 1, 1, 2] * 150, range(3))
    (True, False)
    """
    from scipy.stats import chisquare

    given = outcomes if isinstance(outcomes, Mapping) else dict.fromkeys(outcomes, 1.0)
    chances = {outcome: chance for outcome, chance in given.items() if chance > 0}
    counts = Counter(tuple(draw) if isinstance(draw, list) else draw for draw in draws)
    if not counts or not counts.keys() <= chances.keys():
        return False
    expected = np.array(list(chances.values())) * counts.total() / sum(chances.values())
    seen = [counts[outcome] for outcome in chances]
    return len(chances) == 1 or bool(chisquare(seen, expected).pvalue > FALSE_ALARM)
