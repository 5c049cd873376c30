"""What kind a column is, and how its values become numbers."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Floats, Ints, Mask
from dtutils.tables.cells import Doubts, first_row, plain
from dtutils.tables.dates import looks_like_date
from dtutils.tables.numbers import looks_numeric

UNSEEN = -1  # the code of a category that training never met
MAX_CATEGORIES = 1_000_000
LARGEST_NUMBER = 1e300  # leaves room to add and subtract two values

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = datetime.date, datetime.time, datetime.timedelta, pd.Period, np.datetime64, np.timedelta64
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|no\.)|(.*_)?no|nr\.?|#|index|row|unnamed: 0)|.*[a-z]I[dD]"
    r"|.*[编編序学學工行考单單卡账证證机機][号號][码碼]?|.*[^\x00-\x7f](?i:id)"
)


class CellTypeError(TypeError, ValueError):
    """A cell holds neither text nor a number."""


@dataclass(frozen=True)
class Column:
    """A column of numbers, or of `categories` in their order of first appearance.

    A column that was wholly blank has an empty tuple of categories, and is ignored.
    """

    name: str
    categories: tuple[Any, ...] | None = None

    @classmethod
    def learn(
        cls, name: str, values: pd.Series, doubts: Doubts, *, categorical: bool = False
    ) -> "Column":
        """Decide the column's kind from its training values."""
        _refuse_dates(name, values)
        declared = categorical or isinstance(values.dtype, pd.CategoricalDtype)
        if not declared and _holds_numbers(values):
            _note_long_integers(name, values, doubts)
            _note_row_numbers(name, values, doubts)
            return cls(name, () if values.isna().all() else None)

        codes, distinct = _distinct_values(name, values)
        categories = tuple(dict.fromkeys(distinct))
        if len(categories) > MAX_CATEGORIES:
            raise ValueError(
                f"Column {name!r} has {len(categories):,} categories; the limit is "
                f"{MAX_CATEGORIES:,}. Drop it if it is an identifier, or group its values."
            )
        is_unique = is_identifier(len(categories), int(np.count_nonzero(codes >= 0)))
        if not declared and _note_values_as_text(name, categories, is_unique, doubts):
            return cls(name, categories)
        if is_unique:
            doubts.add(
                "identifier",
                name,
                f"Column {name!r} is different in nearly every row, like a name or an id. "
                "A tree can only memorise it, and ensembles skip it. Drop it, or make it "
                f"the index with df.set_index({name!r}).",
            )
        elif not declared:
            _note_row_numbers(name, values, doubts)
        return cls(name, categories)

    def encode(self, values: pd.Series) -> Floats:
        """Numbers as they are, categories as their codes, blanks as NaN."""
        _refuse_dates(self.name, values)
        if self.categories is None:
            return as_numbers(f"Column {self.name!r}", values)
        positions, distinct = _distinct_values(self.name, values)
        self._refuse_another_type(distinct)
        codes = [self._codes.get(category, UNSEEN) for category in distinct]
        return np.array([*codes, np.nan])[positions]  # a blank's position is -1

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return {category: code for code, category in enumerate(self.categories or ())}

    def _refuse_another_type(self, distinct: list[Any]) -> None:
        """The text "3" is not the category 3, and would silently pass for an unseen one."""
        if not distinct or not self.categories or isinstance(distinct[0], str) in self._is_text:
            return
        if not any(category in self._codes for category in distinct):
            raise ValueError(
                f"Column {self.name!r} holds values like {distinct[0]!r}, but in training it "
                f"held categories like {self.categories[0]!r}. Convert it to the same type, "
                "and check that the columns are in the same order."
            )

    @cached_property
    def _is_text(self) -> set[bool]:
        return {isinstance(category, str) for category in self.categories or ()}


def is_identifier(n_categories: int, n_known_rows: int) -> bool:
    """Whether a column has about as many categories as rows. Tiny tables get the benefit."""
    return n_known_rows >= 20 and n_categories > 0.9 * n_known_rows


def labels_the_rows(name: str, values: pd.Series) -> bool:
    """Whether a column is called something like "id" or "编号", and never repeats a value."""
    if not _IDENTIFIER_NAME.fullmatch(name):
        return False
    known = values.dropna()
    has_fractions = known.dtype.kind == "f" and (known % 1 != 0).any()
    return len(known) >= 5 and known.is_unique and not has_fractions


def as_numbers(subject: str, values: pd.Series, mend: str = "") -> Floats:
    """Finite float64 values, with NaN for blanks. `subject` opens the error messages."""
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. {subject} needs real numbers: take .real.")
    if values.dtype.kind not in "biuf":
        values = values.astype(object)
        if not _holds_numbers(values):
            _refuse_text(subject, values, mend)
    try:
        if isinstance(values.dtype, np.dtype) and values.dtype.kind != "O":
            numbers = values.to_numpy(dtype=np.float64)  # its blanks are NaN already
        else:
            numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError:  # a Python integer of hundreds of digits
        numbers = np.array([np.inf if abs(v) > LARGEST_NUMBER else 0 for v in values.fillna(0)])
    if (too_large := np.abs(numbers) > LARGEST_NUMBER).any():
        raise ValueError(
            f"{subject} holds infinity, or a number beyond {LARGEST_NUMBER:g}, in "
            f"{first_row(values, too_large)}. Replace it with a finite number or a blank: "
            "df.replace([np.inf, -np.inf], np.nan)."
        )
    return numbers


def _refuse_text(subject: str, values: pd.Series, mend: str) -> None:
    is_number = [isinstance(value, Real | Decimal | np.bool_) for value in values]
    faulty: Mask = ~(np.array(is_number) | values.isna().to_numpy())
    if faulty.any():
        # One note turns its whole column into text. Name the note, not a good cell.
        notes = faulty & [not looks_numeric(str(value)) for value in values]
        faulty = notes if notes.any() else faulty
        raise ValueError(
            f"{subject} must hold numbers, but {first_row(values, faulty)} holds "
            f"{values.iloc[faulty.argmax()]!r}. Correct it, or convert the column: TableCleaner "
            f"reads 1,200 and 7%, and pd.to_numeric reads plain numbers{mend}."
        )


def _holds_numbers(values: pd.Series) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "iufc"
    return pd.api.types.infer_dtype(values.dropna()) in _NUMBERS


def _distinct_values(name: str, values: pd.Series) -> tuple[Ints, list[Any]]:
    """Each row's position among the distinct values (-1 if blank), and those values."""
    try:
        positions, distinct = _factorize(values)
    except TypeError:
        faulty = [not pd.api.types.is_hashable(value) for value in values]
        raise CellTypeError(
            f"Column {name!r} holds a {type(values.iloc[np.argmax(faulty)]).__name__} in "
            f"{first_row(values, faulty)}, but each cell of this argument must be a string or a "
            "number. MultiHotEncoder turns lists of values into columns."
        ) from None
    return positions, [_as_category(name, value) for value in distinct]


def _factorize(values: pd.Series) -> tuple[Ints, list[Any]]:
    """`pd.factorize`, which spends most of its time on a short Series wrapping up the result."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        positions, codes = pd.factorize(values.array.codes)
        is_known = codes >= 0
        if not is_known.all():
            positions = np.where(is_known, is_known.cumsum() - 1, -1)[positions]
        return positions, dtype.categories[codes[is_known]].tolist()
    holds_objects = values.dtype == object or getattr(dtype, "storage", None) == "python"
    positions, distinct = pd.factorize(np.asarray(values.array) if holds_objects else values)
    return positions, distinct.tolist()


def _as_category(name: str, value: Any) -> Any:
    if type(value) is str:
        return value
    if isinstance(value, _DATES):
        raise _date_error(name)
    value = plain(value)
    if isinstance(value, float):
        if np.isinf(value):
            raise ValueError(f"Column {name!r} holds infinity. Replace it with a blank.")
        # One blank makes pandas store whole-number codes as floats.
        return int(value) if value.is_integer() else value
    return value if isinstance(value, str | int) else str(value)


def _refuse_dates(name: str, values: pd.Series) -> None:
    if values.dtype.kind in "mM":
        raise _date_error(name)


def _date_error(name: str) -> ValueError:
    return ValueError(
        f"Column {name!r} holds dates or times. Turn it into numbers that a tree can ask about, "
        f"such as df[{name!r}].dt.year, .dt.month, .dt.dayofweek or, for a duration, "
        ".dt.total_seconds(); then drop it."
    )


def _note_values_as_text(
    name: str, categories: tuple[Any, ...], is_unique: bool, doubts: Doubts
) -> bool:
    """Note it, and say yes, if most categories read as numbers or as dates."""
    texts = [str(category).strip() for category in categories[:1000]]
    dates = [text for text in texts if looks_like_date(text)]
    notes = [text for text in texts if not looks_numeric(text)]
    if len(dates) > len(texts) / 2:
        trouble = "dates as text"
        message = (
            f"Column {name!r} holds dates stored as text, so it counts as {len(categories)} "
            "unordered categories. TableCleaner turns dates into their year, month and weekday."
        )
    elif len(notes) < len(texts) / 2:
        trouble = "numbers as text"
        message = (
            f"Column {name!r} holds numbers stored as text, so it counts as {len(categories)} "
            "unordered categories. Convert it with TableCleaner, or with .astype('category') if "
            "categories are meant."
        )
        if notes:
            message += f" The cause may be {notes[0]!r}."
    else:
        return False
    if is_unique:
        message += " It is different in nearly every row, so ensembles skip it."
    doubts.add(trouble, name, message)
    return True


def _note_row_numbers(name: str, values: pd.Series, doubts: Doubts) -> None:
    if labels_the_rows(name, values):
        doubts.add(
            "row numbers",
            name,
            f"Column {name!r} seems to number the rows, which says nothing about a new row. Drop "
            f"it, or make it the index with df.set_index({name!r}). If it is a real feature, "
            "give it another name.",
        )


def _note_long_integers(name: str, values: pd.Series, doubts: Doubts) -> None:
    known = values.dropna() if values.dtype.kind in "iuO" else values.iloc[:0]
    if known.empty or pd.api.types.infer_dtype(known) != "integer":
        return
    largest = max(int(known.max()), -int(known.min()))
    if 2**53 < largest < LARGEST_NUMBER and known.astype(float).nunique() < known.nunique():
        doubts.add(
            "long integers",
            name,
            f"Column {name!r} holds integers too long for float64 to tell apart. "
            "Subtract their minimum, or drop the column if it is an identifier.",
        )
