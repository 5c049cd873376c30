"""What to say to code written for scikit-learn or XGBoost, when it names an argument we lack."""

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

# Their argument: ours, and what else changes with it.
OURS = {
    "base_estimator": ("max_depth", "The weak learner is always a tree."),
    "cat_smooth": ("min_category_rows", ""),
    "colsample_bylevel": ("colsample_bytree", "Columns are drawn once a tree."),
    "colsample_bynode": ("colsample_bytree", "Columns are drawn once a tree."),
    "early_stopping": ("validation_fraction", "Give it a share, such as 0.1."),
    "estimator": ("max_depth", "The weak learner is always a tree."),
    "eta": ("learning_rate", ""),
    "evals": ("eval_set", ""),
    "feature_types": ("categorical_features", ""),
    "init": ("base_score", "It is a number, not an estimator."),
    "l2_regularization": ("reg_lambda", ""),
    "lambda": ("reg_lambda", ""),
    "max_bin": ("max_bins", ""),
    "max_features": ("colsample_bytree", "It is a share, drawn once a tree."),
    "max_iter": ("n_estimators", ""),
    "max_leaf_nodes": ("max_depth", "These trees are limited by depth."),
    "max_leaves": ("max_depth", "These trees are limited by depth."),
    "max_samples": ("subsample", ""),
    "min_impurity_decrease": ("gamma", "It limits the booster's gain, which is a sum."),
    "min_samples_leaf": ("min_child_weight", "It limits a sum of Hessians, not of rows."),
    "min_samples_split": ("min_child_weight", "It limits a sum of Hessians, not of rows."),
    "min_split_loss": ("gamma", ""),
    "min_weight_fraction_leaf": ("min_samples_leaf", "A float is a share of the rows."),
    "n_iter_no_change": ("early_stopping_rounds", ""),
    "nthread": ("n_jobs", ""),
    "num_boost_round": ("n_estimators", ""),
    "objective": ("loss", ""),
    "scale_pos_weight": ("class_weight", "It takes a dict from class to weight, or 'balanced'."),
    "scoring": ("eval_metric", ""),
    "seed": ("random_state", ""),
    "tree_method": ("max_bins", "None is 'exact', and the default is 'hist'."),
    "verbosity": ("verbose", ""),
}
NEEDLESS = {
    "algorithm": "The algorithm is always SAMME.",
    "enable_categorical": "Text columns work as they are.",
    "missing": "A blank is NaN or None.",
    "num_class": "The classes are counted from y.",
    "splitter": "Every split is the best one.",
    "use_label_encoder": "Labels of any type work as they are.",
}
# The same for the functions that show a tree.
OURS_TO_SHOW = {
    "decision_tree": "Give the model as the first argument.",
    "feature_names": "Leave it out, and fit on a DataFrame: the model keeps its columns' names.",
    "impurity": "Use details.",
    "num_trees": "Use index.",
    "tree_idx": "Use index.",
}


def complaint(model: Any, name: str, accepted: Collection[str]) -> str:
    """Why `name` is refused, and what to write in its place."""
    kind = type(model).__name__
    parameters = inspect.signature(type(model)).parameters
    ours, remark = OURS.get(name, (name, ""))
    if ours in accepted:
        advice = f"Use {ours}. {remark}"
    elif ours in parameters:
        advice = f"Give {ours} when you make the model: {kind}({ours}=...). {remark}"
    elif ours in inspect.signature(model.fit).parameters:
        advice = f"Give {ours} to fit: model.fit(X, y, {ours}=...)."
    elif name not in OURS and (close := difflib.get_close_matches(name, accepted, 1, 0.85)):
        advice = f"Did you mean {close[0]}?"
    else:
        advice = f"There is none like it here, so leave it out. {NEEDLESS.get(name, '')}"
    return f"Invalid parameter {name!r} for {kind}. {advice.strip()}"


def first_unknown(names: Iterable[str], accepted: Collection[str]) -> str | None:
    return next((name for name in names if name not in accepted), None)


def explains_unknown_arguments(method: Method) -> Method:
    """Put `complaint` in the place of Python's "unexpected keyword argument"."""
    accepted = list(inspect.signature(method).parameters)

    @wraps(method)
    def checked(self: Any, *values: Any, **named: Any) -> Any:
        if (name := first_unknown(named, accepted)) is not None:
            raise TypeError(complaint(self, name, accepted))
        # scikit-learn's AdaBoost takes its weak learner first, where ours takes n_estimators.
        if accepted[1] == "n_estimators" and values and hasattr(values[0], "fit"):
            raise TypeError(complaint(self, "estimator", accepted))
        return method(self, *values, **named)

    return cast(Method, checked)


def explains_unknown_options(function: Method) -> Method:
    """As `explains_unknown_arguments`, for a function that shares its name with one of theirs."""
    accepted = list(inspect.signature(function).parameters)

    @wraps(function)
    def checked(*values: Any, **named: Any) -> Any:
        if (name := first_unknown(named, accepted)) is not None:
            advice = OURS_TO_SHOW.get(name, "There is none like it here, so leave it out.")
            raise TypeError(
                f"Invalid argument {name!r} for {function.__name__}. {advice} "
                f"The arguments are {', '.join(accepted)}."
            )
        return function(*values, **named)

    return cast(Method, checked)
