"""The tables the lessons use. Each loader returns ``(X, y)``, a DataFrame and a Series.

Sources, licences and changes are in ``data/SOURCES.md``, beside the files.
"""

from dtutils.datasets.real import load_adult, load_banking, load_bike_sharing, load_penguins
from dtutils.datasets.small import (
    load_adaboost_example,
    load_boosting_example,
    load_hobbies,
    load_loans,
    load_pets,
    load_watermelon,
    load_weather,
)

__all__ = [
    "load_adaboost_example",
    "load_adult",
    "load_banking",
    "load_bike_sharing",
    "load_boosting_example",
    "load_hobbies",
    "load_loans",
    "load_penguins",
    "load_pets",
    "load_watermelon",
    "load_weather",
]
