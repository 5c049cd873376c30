"""What each estimator parameter may be, checked in one place."""

import difflib
import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

Rule = tuple[Callable[[Any], bool], str]  # a test, and the same in words


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _whole(least: int) -> Rule:
    return (
        lambda value: _is_number(value) and isinstance(value, Integral) and int(value) >= least,
        f"a whole number of at least {least}",
    )


def _either(*rules: Rule) -> Rule:
    return (
        lambda value: any(test(value) for test, _ in rules),
        ", or ".join(words for _, words in rules),
    )


def _one_of(*options: str) -> Rule:
    return lambda value: isinstance(value, str) and value in options, f"one of {list(options)}"


_NONE: Rule = (lambda value: value is None, "None")
_FLAG: Rule = (lambda value: isinstance(value, bool | np.bool_), "True or False")
_NOT_NEGATIVE: Rule = (lambda value: _is_number(value) and value >= 0, "a number of at least 0")
_SHARE: Rule = (lambda value: _is_number(value) and 0 < value <= 1, "a share in (0, 1]")
_FLOAT_SHARE: Rule = (lambda value: _SHARE[0](value) and not isinstance(value, Integral), _SHARE[1])
_GENERATORS = np.random.RandomState, np.random.Generator

RULES: dict[str, Rule] = {
    "branching": _one_of("binary", "multiway"),
    "engine": _one_of("auto", "readable", "compiled"),
    "feature_sampling": _one_of("node", "tree"),
    "max_depth": _either(_whole(0), _NONE),
    "min_samples_split": _either(_whole(2), _FLOAT_SHARE),
    "min_samples_leaf": _either(_whole(1), _FLOAT_SHARE),
    "min_gain": _either(_NOT_NEGATIVE, _NONE),
    "min_impurity_decrease": _NOT_NEGATIVE,
    "max_leaf_nodes": _either(_whole(2), _NONE),
    "max_samples": _either(_whole(1), _FLOAT_SHARE, _NONE),
    "max_features": _either(_whole(1), _FLOAT_SHARE, _one_of("sqrt", "log2"), _NONE),
    "min_category_rows": _either(_whole(1), _NONE),
    "ccp_alpha": _NOT_NEGATIVE,
    "class_weight": _either(
        _one_of("balanced"),
        (
            lambda value: isinstance(value, Mapping) and all(map(_NOT_NEGATIVE[0], value.values())),
            "a dict from class to a weight of at least 0",
        ),
        _NONE,
    ),
    "random_state": _either(
        _whole(0), (lambda value: isinstance(value, _GENERATORS), "a NumPy generator"), _NONE
    ),
    "n_estimators": _whole(1),
    "bootstrap": _FLAG,
    "oob_score": _FLAG,
    "n_jobs": _either(
        (lambda value: isinstance(value, Integral) and value != 0, "a number of threads (-1: all)"),
        _NONE,
    ),
    "verbose": _either(_FLAG, _whole(0)),
    "learning_rate": (lambda value: _is_number(value) and value > 0, "a number above 0"),
    "reg_lambda": _NOT_NEGATIVE,
    "gamma": _NOT_NEGATIVE,
    "min_child_weight": _NOT_NEGATIVE,
    "subsample": _SHARE,
    "colsample_bytree": _SHARE,
    "max_bins": _either(_whole(2), _NONE),
    "early_stopping_rounds": _either(_whole(1), _NONE),
    "validation_fraction": _either(
        (lambda value: _is_number(value) and 0 < value < 1, "a share between 0 and 1"), _NONE
    ),
}


def check_parameters(
    parameters: Mapping[str, Any],
    criteria: Collection[str] = (),
    losses: Collection[str] = (),
    metrics: Collection[str] = (),
) -> None:
    """Refuse the first parameter that breaks its rule, and say what it may be."""
    rules = RULES | {
        "criterion": _either(_one_of(*criteria), (callable, "a function f(y)")),
        "loss": _either(_one_of(*losses), (callable, "a function f(y, scores) that gives g, h")),
        "eval_metric": _either(_one_of(*metrics), (callable, "a function f(y, prediction)"), _NONE),
    }
    for name, value in parameters.items():
        if name in rules and not rules[name][0](value):
            words = rules[name][1]
            close = difflib.get_close_matches(str(value).lower(), words.split("'")[1::2], n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise ValueError(f"{name} must be {words}; got {value!r}.{hint}")


def count_rows(limit: float, n_rows: int) -> int:
    """A `min_samples_*` limit, given as a count or as a share of the rows."""
    return int(limit) if isinstance(limit, Integral) else math.ceil(limit * n_rows)


def count_features(max_features: Any, n_features: int) -> int:
    if max_features is None:
        return n_features
    if isinstance(max_features, Integral):
        return min(int(max_features), n_features)
    if isinstance(max_features, str):
        return max(1, int({"sqrt": math.sqrt, "log2": math.log2}[max_features](n_features)))
    return max(1, int(max_features * n_features))
