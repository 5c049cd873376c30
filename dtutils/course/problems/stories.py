"""What the tables are about. Problems are drawn in codes, and a story gives them words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dtutils.course.problems.dice import Dice
from dtutils.language import tr, tr_as

Row = tuple[int, ...]  # a code for each feature; the higher, the likelier a yes
N_VALUES = (3, 2, 2)
FEATURES = range(len(N_VALUES))


@dataclass(frozen=True)
class Story:
    setting: str
    features: dict[str, tuple[str, ...]]
    number: str  # a feature from 5 to 30
    label: str
    quantity: str  # a target from 1 to 20

    @property
    def names(self) -> list[str]:
        return list(self.features)

    @property
    def classes(self) -> tuple[str, str]:
        return tr_as("story", "no"), tr_as("story", "yes")

    def values(self, feature: int) -> tuple[str, ...]:
        return self.features[self.names[feature]]

    def vocabulary(self) -> list[str]:
        """Every word that an answer may hold, in the same order in each language."""
        return [*self.names, *(word for f in FEATURES for word in self.values(f)), *self.classes]

    def columns(self, rows: Sequence[Row], features: Sequence[int]) -> dict[str, list[str]]:
        return {self.names[f]: [self.values(f)[row[f]] for row in rows] for f in features}

    def table(self, columns: dict[str, Any], y: Sequence[int]) -> pd.DataFrame:
        return numbered({**columns, self.label: [self.classes[label] for label in y]})


def numbered(columns: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name=tr_as("story", "row")))


def draw_rows(dice: Dice, n: int) -> list[Row]:
    cells = dice.below(N_VALUES * n)
    return list(zip(*(cells[f :: len(FEATURES)] for f in FEATURES), strict=True))


def draw_labels(dice: Dice, rows: Sequence[Row]) -> list[int]:
    rolls = dice.below([100] * len(rows))
    return [int(roll < 10 + 20 * sum(row)) for roll, row in zip(rolls, rows, strict=True)]


def draw_numbers(dice: Dice, n: int) -> tuple[list[int], list[int]]:
    """Distinct numbers in rising order, and labels that tend to rise with them."""
    x = sorted(dice.shuffled(range(5, 31))[:n])
    rolls = dice.below([100] * n)
    return x, [int(roll < 15 + 70 * place // (n - 1)) for place, roll in enumerate(rolls)]


def _stall() -> Story:
    return Story(
        tr("The owner of a lemonade stall keeps a diary. Each row is one day."),
        {
            tr_as("story", "sky"): (
                tr_as("story", "rainy"),
                tr_as("story", "cloudy"),
                tr_as("story", "sunny"),
            ),
            tr_as("story", "day"): (tr_as("story", "weekday"), tr_as("story", "weekend")),
            tr_as("story", "site"): (tr_as("story", "street"), tr_as("story", "park")),
        },
        number=tr_as("story", "temperature"),
        label=tr_as("story", "sold out"),
        quantity=tr_as("story", "jugs sold"),
    )


def _garden() -> Story:
    return Story(
        tr("A gardener grows sweet peas in pots. Each row is one pot."),
        {
            tr_as("story", "light"): (
                tr_as("story", "dark"),
                tr_as("story", "dim"),
                tr_as("story", "bright"),
            ),
            tr_as("story", "soil"): (tr_as("story", "sand"), tr_as("story", "loam")),
            tr_as("story", "watering"): (tr_as("story", "weekly"), tr_as("story", "daily")),
        },
        number=tr_as("story", "pot width"),
        label=tr_as("story", "flowered"),
        quantity=tr_as("story", "shoots"),
    )


def _exam() -> Story:
    return Story(
        tr("A tutor asks how her students prepared for a test. Each row is one student."),
        {
            tr_as("story", "attendance"): (
                tr_as("story", "seldom"),
                tr_as("story", "often"),
                tr_as("story", "always"),
            ),
            tr_as("story", "homework"): (tr_as("story", "late"), tr_as("story", "punctual")),
            tr_as("story", "sleep"): (tr_as("story", "short"), tr_as("story", "enough")),
        },
        number=tr_as("story", "hours of study"),
        label=tr_as("story", "passed"),
        quantity=tr_as("story", "marks"),
    )


def _market() -> Story:
    return Story(
        tr("A campus website lists used bicycles for a week. Each row is one bicycle."),
        {
            tr_as("story", "condition"): (
                tr_as("story", "worn"),
                tr_as("story", "fair"),
                tr_as("story", "good"),
            ),
            tr_as("story", "price"): (tr_as("story", "high"), tr_as("story", "low")),
            tr_as("story", "photo"): (tr_as("story", "blurred"), tr_as("story", "sharp")),
        },
        number=tr_as("story", "views"),
        label=tr_as("story", "sold"),
        quantity=tr_as("story", "enquiries"),
    )


STORIES = (_stall, _garden, _exam, _market)
