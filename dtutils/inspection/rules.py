"""Any tree as indented rules."""

from typing import Any

from dtutils.estimators.other_names import explains_unknown_options
from dtutils.estimators.parameters import check_parameters
from dtutils.inspection.models import as_tree
from dtutils.tree.text import rules_text


@explains_unknown_options
def export_text(
    model: Any, *, max_depth: int | None = None, index: int = 0, reasons: bool = False
) -> str:
    """The tree's rules, one line for each branch, with exact thresholds.

    Parameters
    ----------
    model : fitted tree or ensemble
        Ours, scikit-learn's or XGBoost's.
    max_depth : int, optional
        Branches below this depth are left out, and the text says so.
    index : int, default 0
        Which tree of an ensemble.
    reasons : bool, default False
        Whether each leaf says why it stopped.

    Examples
    --------
    >>> import dtutils as dt
    >>> model = dt.DecisionTreeClassifier(max_depth=2).fit(*dt.datasets.load_pets())
    >>> print(export_text(model))
    weight <= 9.0 -> 1  (4 rows)
    weight > 9.0
    |   ear_shape = pointy -> 0  (2 rows, 50%)
    |   ear_shape = floppy -> 0  (4 rows)
    """
    check_parameters({"max_depth": max_depth})
    return rules_text(as_tree(model, index), max_depth=max_depth, reasons=reasons)
