"""What a kind of problem hands back, and the rules of fairness that the kinds share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import pandas as pd

from dtutils.inspection.writing import Paragraphs

LEAD = 0.03  # of a winning score: many times what rounding to three decimals can move it
Slips = Sequence[tuple[Any, str]]  # a wrong answer, and what to tell the student who gives it


class Unfair(Exception):
    """Draw again."""


def require(condition: object) -> None:
    if not condition:
        raise Unfair


def within(low: float, number: float, high: float = float("inf")) -> bool:
    """Rounded first, so that a logarithm's last bit, which varies by machine, decides nothing."""
    return round(low, 9) <= round(number, 9) <= round(high, 9)


def clear_winner(scores: Sequence[float], most_lead: float = float("inf")) -> int:
    """The place of the highest score, which must be neither a near-tie nor plain to see."""
    second, first = sorted(scores)[-2:]
    require(within(LEAD, first - second, most_lead))
    return list(scores).index(first)


@dataclass
class Part:
    """One thing that is asked for: a number, a name, or a tree as nested dicts.

    A table is fair only if each of the `slips` gives a wrong answer of its own, so that a wrong
    method never earns the marks. `other_slips` are named when they happen to show.
    """

    label: str
    value: Any
    slips: Slips = ()
    other_slips: Slips = ()
    tolerance: float = 0.006
    options: Sequence[str] = ()  # for a name

    def __post_init__(self) -> None:
        values = [self.value, *(wrong for wrong, _ in self.slips)]
        require(all(within(2.5 * self.tolerance, abs(a - b)) for a, b in combinations(values, 2)))


@dataclass(kw_only=True)
class Question:
    """Its texts are plain, with no Markdown or LaTeX, so that they print without a script."""

    title: str
    table: pd.DataFrame
    task: Paragraphs
    parts: list[Part]
    hints: list[str]
    working: Callable[[], Paragraphs]
    given: dict[str, Any] = field(default_factory=dict)  # what the task states beyond the table


def shown(number: float, decimals: int = 3) -> str:
    """A number as it is written by hand.

    >>> shown(-0.5), shown(2 / 3), shown(20), shown(-1e-17)
    ('−0.5', '0.667', '20', '0')
    """
    nudged = number * (1 + 1e-12)  # a half goes up, as on a calculator
    return f"{round(nudged, decimals) + 0.0:g}".replace("-", "−")
