"""The tables and trees on which lesson 3's functions are checked."""

from typing import Any

import numpy as np
import pandas as pd

from dtutils.course.authoring import Case, random_labels
from dtutils.datasets import load_watermelon, load_weather

NAMES = ["color", "colors", "touch", "root"]


def _table(labels: str, **columns: str) -> tuple[pd.DataFrame, pd.Series]:
    X = pd.DataFrame({name: words.split() for name, words in columns.items()})
    return X, pd.Series(labels.split())


def _with_values(X: pd.DataFrame, y: pd.Series) -> tuple[Any, ...]:
    return X, y, {name: X[name].unique().tolist() for name in X.columns}


def _xor() -> tuple[pd.DataFrame, pd.Series]:
    return _table("off on on off", upstairs="up up down down", downstairs="up down up down")


def to_choose_from() -> list[Case]:
    X, y = load_watermelon()
    clear = X["texture"] == "clear"
    # Equal gains, which differ in their last digit however the terms are added up. One of the
    # two orders then puts the higher one second.
    tied, tied_y = _table(
        "yes yes yes yes no no no no no",
        color="green light light light dark dark green light light",
        sound="dull dull dull muffled dull muffled muffled muffled muffled",
    )
    close = _table(
        "yes yes yes yes no no no no no no no no no",
        color="green light light light dark green green green light light light light light",
        touch="hard hard soft soft hard hard soft soft soft soft soft soft soft",
    )
    on_paper = "the gains are equal on paper, so round them before you compare"
    return [
        Case(*_table("yes yes no no", color="dark light dark light", touch="hard hard soft soft")),
        Case(*_table("yes no", touch="hard soft", color="dark light"), note="two columns tie"),
        Case(*_xor(), note="every gain is 0"),
        Case(*_table("yes no", touch="hard soft"), note="only one column"),
        Case(tied, tied_y, note=on_paper),
        Case(tied[["sound", "color"]], tied_y, note=on_paper),
        Case(*close, note="the gains differ only in the fourth decimal"),
        Case(X, y, note="all the melons"),
        Case(X[clear], y[clear], note="the clear melons, where three columns tie"),
    ]


def to_build() -> list[Case]:
    gap = _table(
        "yes no yes no no no",
        touch="hard hard hard soft soft soft",
        color="dark light dark dark dark green",
    )
    return [
        Case(*_with_values(*_table("yes yes", touch="hard soft")), note="a pure node"),
        Case(*_with_values(*_table("yes no", touch="hard soft")), note="one question is enough"),
        Case(
            *_with_values(*_table("no yes yes", touch="hard hard hard")),
            note="the labels differ, but no question separates the rows",
        ),
        Case(*_with_values(*_xor()), note="two questions are needed"),
        Case(*_with_values(*gap), note="no hard melon is green, so that branch is empty"),
        Case(*_with_values(*load_watermelon()), note="all the melons"),
    ]


_STUMP = {"touch": {"hard": "yes", "soft": "no"}}
_DEEP = {"texture": {"blurry": "no", "clear": {"color": {"dark": _STUMP, "green": "yes"}}}}


def to_predict() -> list[Case]:
    return [
        Case(_STUMP, {"touch": "hard"}),
        Case(_STUMP, {"color": "dark", "touch": "soft"}),
        Case("yes", {"touch": "soft"}, note="the whole tree is one leaf"),
        Case(_DEEP, {"color": "dark", "touch": "soft", "texture": "clear"}, note="three questions"),
        Case(_DEEP, {"color": "dark", "touch": "hard", "texture": "clear"}),
        Case(_DEEP, {"color": "green", "touch": "hard", "texture": "blurry"}),
        Case({"ears": {"floppy": 0, "pointy": 1}}, {"ears": "floppy"}, note="labels are numbers"),
    ]


def to_limit() -> list[Case]:
    pair = _with_values(*_table("yes no", touch="hard soft"))
    melons = _with_values(*load_watermelon())
    alike = _with_values(*_table("no yes yes", touch="hard hard hard"))
    X, y = load_weather()
    return [
        Case(*pair, 5, 0.0, 3, note="too few rows, and no other rule holds"),
        Case(*pair, 5, 0.0, 2, note="exactly min_rows rows"),
        Case(*pair, 0, 0.0, 2, note="no question may be asked"),
        Case(*pair, 5, 1.0, 2, note="the gain is exactly min_gain"),
        Case(*_with_values(X[["outlook", "humidity"]], y), 1, 0.0, 2, note="one question only"),
        Case(*_with_values(*_table("yes yes", touch="hard soft")), 5, 0.0, 2, note="a pure node"),
        Case(*alike, 5, 0.0, 2, note="no question separates the rows"),
        Case(*melons, 3, 0.0, 2, note="the melons, to depth 3"),
        Case(*melons, 5, 0.3, 2, note="the melons, with a gain too small at depth 2"),
        Case(*melons, 5, 0.0, 6, note="the melons, with too few rows below the root"),
    ]


def _random_table(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Text and whole numbers, under row numbers that are in no order, as in a tree's nodes."""
    n_rows = int(rng.integers(5, 11))

    def column() -> Any:
        n_values = int(rng.integers(2, 4))
        if rng.random() < 0.6:
            return random_labels(rng, n_rows, n_values)
        return rng.choice([3, 0, 12][:n_values], n_rows)

    index = rng.permutation(n_rows) + 3
    X = pd.DataFrame({str(name): column() for name in rng.permutation(NAMES)[:3]}, index=index)
    return X, pd.Series(column(), index=index)


def random_choice(rng: np.random.Generator) -> Case:
    return Case(*_random_table(rng))


def random_build(rng: np.random.Generator) -> Case:
    return Case(*_with_values(*_random_table(rng)))


def random_limits(rng: np.random.Generator) -> Case:
    # No small table gains exactly these amounts, so a rounding error never decides.
    min_gain = float(rng.choice([0.001, 0.15, 0.35]))
    max_depth, min_rows = int(rng.integers(1, 4)), int(rng.integers(2, 6))
    return Case(*_with_values(*_random_table(rng)), max_depth, min_gain, min_rows)


def random_walk(rng: np.random.Generator) -> Case:
    # Some labels are also the name of a feature or a value.
    labels: list[Any] = [0, 1, 2] if rng.random() < 0.4 else ["yes", "touch", "curly"]
    values = {name: [0, 1] if rng.random() < 0.3 else ["curly", "slightly curly"] for name in NAMES}

    def pick(options: list[Any]) -> Any:
        return options[rng.integers(len(options))]

    def subtree(names: list[str]) -> Any:
        if not names or rng.random() < 0.15:
            return pick(labels)
        return {names[0]: {value: subtree(names[1:]) for value in values[names[0]]}}

    tree = subtree(rng.permutation(NAMES).tolist()[:3])
    return Case(tree, {name: pick(values[name]) for name in NAMES})
