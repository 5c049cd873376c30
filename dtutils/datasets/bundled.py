"""Reading the files that ship inside the package."""

from importlib.resources import as_file, files
from typing import Any

import pandas as pd

Dataset = tuple[pd.DataFrame, pd.Series]
DATA = files("dtutils.datasets") / "data"


def read_bundled(name: str, **options: Any) -> pd.DataFrame:
    """Read one file of ``data/``; the options go to ``pandas.read_csv``."""
    with as_file(DATA / name) as path:
        return pd.read_csv(path, encoding="utf-8", **options)


def separate_target(table: pd.DataFrame, target: str) -> Dataset:
    """Split a table into its features and its target."""
    return table.drop(columns=target), table[target]


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    """Refuse a value that is not among the choices, and list them."""
    if value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise ValueError(f"{name} must be one of {listed}; got {value!r}.")
