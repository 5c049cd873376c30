"""A table's cleaning, learnt once and repeated on new rows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from dtutils.language import later, tr
from dtutils.tables import treatments
from dtutils.tables.arrays import Array, TableLike
from dtutils.tables.cells import Doubts, cell_text, first_row, some
from dtutils.tables.columns import as_numbers
from dtutils.tables.display import PlainDisplay
from dtutils.tables.guessing import learn_treatment, stored_kind
from dtutils.tables.shapes import as_frame, column_names, label_text
from dtutils.tables.texts import Spelling, TextColumn, na_values_of
from dtutils.tables.treatments import CATEGORY, DATE, KINDS, NUMBER, Treatment

ACTIONS = {
    NUMBER: later("kept as numbers"),
    CATEGORY: later("kept as categories"),
    DATE: later("turned into the parts of a date"),
    treatments.ASKED: later("left out, as asked"),
    treatments.IDENTIFIER: later("left out, since it names or numbers the rows"),
    treatments.EMPTY: later("left out, since it is empty"),
    treatments.UNREADABLE: later("left out, since its dates cannot be read"),
}


class TableCleaner(PlainDisplay, TransformerMixin, BaseEstimator):
    """Learn what each column of a raw table is, and give a tree numbers and categories.

    A note such as "absent" among numbers or dates becomes a blank. A date becomes its year, month,
    day and weekday (Monday is 0), and its hour if there are times. Names and row numbers are left
    out. `summary` shows each guess, and the parameters overrule them.

    New rows are cleaned as training's were. Their columns are taken by name, and others ignored.

    Parameters
    ----------
    kinds : dict, optional
        Column name to ``"number"``, ``"date"`` or ``"category"``. Such a column is never taken for
        an identifier.
    leave_out : list of str, optional
        Exactly the columns to leave out. By default, identifiers and empty columns are.
    blanks : dict or list, optional
        Values that mean a blank: ``{"age": 999}``, ``{"age": [999, -1]}``, or a list for every
        column.
    decimal : {".", ","}, optional
        The decimal mark in a column of text whose cells, such as 1,200, leave it open.
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February, in a column of text with no day above 12.

    Attributes
    ----------
    treatments_ : tuple
        What was learnt about each column.
    sources_ : list of str
        For each output column, the column that it comes from.
    target_name_ : str or None
        The name of ``y``, if it had one.

    Examples
    --------
    >>> flats = pd.DataFrame({"rent": ["950", "1,200.50", "ask", "700"], "age": [3, 999, 40, 12]})
    >>> cleaner = TableCleaner(blanks={"age": 999}).fit(flats)
    >>> cleaner.transform(flats)
         rent   age
    0   950.0   3.0
    1  1200.5   NaN
    2     NaN  40.0
    3   700.0  12.0
    >>> cleaner.summary()  # doctest: +NORMALIZE_WHITESPACE
              what was done  cells made blank  read as blank
    rent    kept as numbers                 1            ask
    age     kept as numbers                 1            999
    """

    def __init__(
        self,
        *,
        kinds: Mapping[str, str] | None = None,
        leave_out: Any = None,
        blanks: Any = None,
        decimal: str | None = None,
        dayfirst: bool | None = None,
    ) -> None:
        self.kinds = kinds
        self.leave_out = leave_out
        self.blanks = blanks
        self.decimal = decimal
        self.dayfirst = dayfirst

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Learn each column's kind and spelling. Only the name of ``y`` is used."""
        frame, named = as_frame(X)
        names = column_names(frame)
        kinds, leave_out, blanks = self._read_parameters(names)
        table, doubts = self._spelling(frame), Doubts()
        learnt = tuple(
            Treatment(name, treatments.ASKED)
            if name in leave_out
            else learn_treatment(
                name,
                _with_plain_dtype(name, frame.iloc[:, position]),
                kind=kinds.get(name),
                blanks=tuple(map(cell_text, _as_list(blanks.get(name))))
                + tuple(na_values_of(name, table.na_values) or ()),
                find_identifiers=self.leave_out is None,
                table=table,
                doubts=doubts,
            )
            for position, name in enumerate(names)
        )
        doubts.warn()
        _check_outputs(learnt)
        target = getattr(y, "name", None)
        self.treatments_, self.named_ = learnt, named
        self.target_name_ = None if target is None else label_text(target)
        return self

    def transform(self, X: TableLike) -> pd.DataFrame:
        """The cleaned table, with the index of ``X``."""
        check_is_fitted(self)
        frame, named = as_frame(X)
        positions = self._find_columns(frame, named)
        table, doubts = self._spelling(frame), Doubts()
        cleaned: dict[str, Any] = {}
        for plan in self.treatments_:
            if not plan.outputs:
                continue
            values = _with_plain_dtype(plan.name, frame.iloc[:, positions[plan.name]])
            if stored_kind(values) == plan.kind:
                values = plan.without_blanks(values)
            else:
                column = TextColumn(plan.name, values, table.na_values, never_blank=plan.categories)
                values = plan.read(column, table, doubts, partial(first_row, values))
            cleaned |= zip(plan.outputs, _as_features(plan, values), strict=True)
        doubts.warn()
        return pd.DataFrame(cleaned, index=frame.index)

    def summary(self) -> pd.DataFrame:
        """What was done to each of training's columns, one to a row."""
        check_is_fitted(self)
        rows = {
            plan.name: (tr(ACTIONS[plan.kind]), plan.n_made_blank, _examples(plan))
            for plan in self.treatments_
        }
        headings = [tr("what was done"), tr("cells made blank"), tr("read as blank")]
        return pd.DataFrame.from_dict(rows, orient="index", columns=headings)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the output columns.

        Parameters
        ----------
        input_features : list of str, optional
            Names for the input columns, if training had none.
        """
        check_is_fitted(self)
        names = [plan.name for plan in self.treatments_]
        given = names if input_features is None else [str(name) for name in input_features]
        if self.named_ and given != names:
            raise ValueError(f"input_features is not equal to feature_names_in_, {names}.")
        if len(given) != len(names):
            raise ValueError(f"input_features should have length equal to {len(names)}.")
        pairs = zip(given, self.treatments_, strict=True)
        outputs = [name + out[len(plan.name) :] for name, plan in pairs for out in plan.outputs]
        return np.array(outputs, dtype=object)

    @property
    def sources_(self) -> list[str]:
        """For each cleaned column, the name of the column that it came from."""
        return [plan.name for plan in self.treatments_ for _ in plan.outputs]

    @property
    def n_features_in_(self) -> int:
        """How many columns the training table had."""
        return len(self.treatments_)

    @property
    def feature_names_in_(self) -> Array:
        """The names of the training table's columns."""
        if not self.named_:
            raise AttributeError("The training columns had no names.")
        return np.array([plan.name for plan in self.treatments_], dtype=object)

    def _read_parameters(
        self, names: list[str]
    ) -> tuple[dict[str, str], list[str], dict[str, Any]]:
        if not isinstance(self.kinds, Mapping | None):
            raise ValueError(f"kinds must be a dict, as {{'zip': 'category'}}; got {self.kinds!r}.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.', ',' or None; got {self.decimal!r}.")
        if self.dayfirst not in (None, True, False):
            raise ValueError(f"dayfirst must be True, False or None; got {self.dayfirst!r}.")
        kinds = {label_text(name): kind for name, kind in (self.kinds or {}).items()}
        if wrong := [kind for kind in kinds.values() if kind not in KINDS]:
            raise ValueError(f"kinds holds {wrong[0]!r}. Choose from {list(KINDS)}.")
        leave_out = [label_text(name) for name in _as_list(self.leave_out)]
        if isinstance(self.blanks, Mapping):
            blanks = {label_text(name): values for name, values in self.blanks.items()}
        else:
            blanks = dict.fromkeys(names, self.blanks)
        for parameter, given in (("kinds", kinds), ("leave_out", leave_out), ("blanks", blanks)):
            if unknown := sorted(set(given) - set(names)):
                raise ValueError(
                    f"{parameter} names {some(unknown)}, which the table lacks. Choose from "
                    f"{some(names, 100)}."
                )
        return kinds, leave_out, blanks

    def _spelling(self, frame: pd.DataFrame) -> Spelling:
        table = Spelling.of(frame)
        if self.decimal is not None:
            table = replace(table, decimal=self.decimal, sep=None, has_both_marks=False)
        return table if self.dayfirst is None else replace(table, dayfirst=bool(self.dayfirst))

    def _find_columns(self, frame: pd.DataFrame, named: bool) -> dict[str, int]:
        if named and self.named_:
            names = column_names(frame)
            if missing := sorted(set(self.sources_) - set(names)):
                raise ValueError(
                    f"X lacks the training column(s) {some(missing)}. It has {some(names)}. Add "
                    "them, blank if their values are unknown, or correct their names."
                )
        elif frame.shape[1] == self.n_features_in_:
            names = [plan.name for plan in self.treatments_]
        else:
            raise ValueError(
                f"X has {frame.shape[1]} features, but TableCleaner is expecting "
                f"{self.n_features_in_} features as input. Pass the columns as in training."
            )
        return {name: position for position, name in enumerate(names)}

    def _display_text(self) -> str:
        if not hasattr(self, "treatments_"):
            return repr(self)
        return f"{self!r}\n{self.summary().to_string()}"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []  # a DataFrame has one for each column
        return tags


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if pd.api.types.is_list_like(given) else [given]


def _with_plain_dtype(name: str, values: pd.Series) -> pd.Series:
    """Numbers and dates in NumPy's dtypes, however they came. A duration counts its seconds."""
    values = values.infer_objects() if values.dtype == object else values
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.to_timestamp()
    if values.dtype.kind == "m":
        return values.dt.total_seconds()
    if values.dtype.kind == "c":
        as_numbers(f"Column {name!r}", values)  # which refuses them
    if values.dtype.kind in "iuf" and not isinstance(values.dtype, np.dtype):
        return values.astype(float if values.hasnans else values.dtype.numpy_dtype)
    return values


def _as_features(plan: Treatment, values: pd.Series) -> list[Any]:
    if plan.kind == DATE:
        return [getattr(values.dt, part).to_numpy(dtype=float) for part in plan.parts]
    if plan.kind == NUMBER:
        return [values.to_numpy()]
    # Training's categories keep their codes, for libraries that look at nothing else.
    categories = dict.fromkeys([*plan.categories, *values.dropna().unique()])
    return [pd.Categorical(values, categories=list(categories))]


def _check_outputs(learnt: tuple[Treatment, ...]) -> None:
    outputs = pd.Index([name for plan in learnt for name in plan.outputs])
    if outputs.empty:
        raise ValueError(
            f"Every column would be left out: {some([plan.name for plan in learnt])}. Say which "
            "to leave out with leave_out=, or give leave_out=[] to keep them all."
        )
    if outputs.has_duplicates:
        raise ValueError(
            f"Two output columns would be named {outputs[outputs.duplicated()][0]!r}. Rename the "
            "column of that name."
        )


def _examples(plan: Treatment) -> str:
    texts = [*plan.blanks, *plan.notes]
    return ", ".join([text[:20] for text in texts[:5]] + ["..."] * (len(texts) > 5))
