"""``read_table``: the stages of reading a file, in order."""

import os
from collections.abc import Collection, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from dtutils.files.reading import dialects
from dtutils.files.reading.delimited import read_delimited
from dtutils.files.reading.encodings import decode
from dtutils.files.reading.excel import read_sheet
from dtutils.files.reading.layout import find_table
from dtutils.files.reading.like import training_of
from dtutils.files.reading.source import XLS_MAGIC, ZIP_MAGIC, read_bytes, without_padding
from dtutils.files.reading.values import Conventions, type_columns
from dtutils.tables.cells import warn
from dtutils.tables.numbers import allowed_styles
from dtutils.tables.texts import WORKBOOK, NaValues


def read_table(
    path: str | os.PathLike[str],
    *,
    like: Any = None,
    encoding: str | None = None,
    sep: str | None = None,
    sheet_name: str | int | None = None,
    header: int | Literal["auto"] | None = "auto",
    skiprows: int | None = None,
    skipfooter: int | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    na_values: Collection[str] | Mapping[str, Any] | None = None,
    dayfirst: bool | None = None,
    dtype: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, text, ``.csv.gz``, Excel or ARFF file, working out how it was written.

    Whatever is not given is guessed. An uncertain guess gives a warning that names the argument
    which settles it. The arguments have the names they have in pandas.

    Parameters
    ----------
    path : str or path
        The file. Its content, not its name, decides how it is read.
    like : fitted model, optional
        Read new rows for this `TableCleaner`, estimator, or Pipeline that begins with one. Each
        column gets the kind that it had in training, and what the file leaves ambiguous is read
        as training's file was. For a model without a cleaner, only its columns are given, in its
        order.
    encoding : str, optional
        Such as ``"utf-8"``, ``"gbk"``, ``"big5"`` or ``"cp1252"``.
    sep : str, optional
        One character. ``" "`` stands for any run of spaces, and ``"\n"`` for a single column.
    sheet_name : str or int, optional
        A workbook's sheet, by name or by position from 0.
    header : "auto", int or None
        The header's line, counted from 0 after ``skiprows``; ``None`` if there is no header.
    skiprows, skipfooter : int, optional
        How many lines to drop at the top and at the bottom.
    decimal : {".", ","}, optional
        The decimal mark.
    thousands : str, optional
        The mark between thousands; ``""`` for none.
    na_values : list of str, or dict, optional
        What a blank looks like besides an empty cell, *instead of* ``?``, ``-``, ``NA``, ``N/A``,
        ``NaN``, ``null`` and their like. A dict gives such a list for each column that it names.
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February.
    dtype : dict, optional
        Column name to ``str``, ``"category"``, ``int`` or ``float``.

    Returns
    -------
    DataFrame

    Raises
    ------
    ValueError
        If the file is not a table, is too large, or has rows of unequal length.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "pets.csv")
    ...     _ = path.write_text("My pets\n\nears;weight\npointy;7,2\nfloppy;?\n", encoding="utf-16")
    ...     read_table(path)
         ears  weight
    0  pointy     7.2
    1  floppy     NaN
    """
    path = Path(path).expanduser()
    _check_arguments(sep, header, skiprows, skipfooter, dtype)
    styles = allowed_styles(decimal, thousands)
    blanks: NaValues = None
    if isinstance(na_values, Mapping):
        blanks = {str(name): _as_texts(values) for name, values in na_values.items()}
    elif na_values is not None:
        blanks = _as_texts(na_values)
    above, below = skiprows or 0, skipfooter or 0
    has_header = None if header == "auto" else header is not None
    if header is not None and header != "auto":
        above += header

    training = None if like is None else training_of(like)

    doubts: list[str] = []
    try:
        data = read_bytes(path)
        is_workbook = data.startswith((ZIP_MAGIC, XLS_MAGIC))
        text = "" if is_workbook else decode(without_padding(data), encoding, doubts)
        is_c45 = sep in (None, ",") and dialects.is_c45(text, path.suffix.lower())
        if dialects.is_arff(text):
            names, body, declared = dialects.read_arff(text)
            sep, blanks = ",", blanks or []
        else:
            if is_workbook:
                grid = read_sheet(data, sheet_name, styles[0].decimal, doubts)
                grid, sep = grid[above : max(len(grid) - below, 0)], WORKBOOK
            else:
                text = dialects.without_c45_marks(text) if is_c45 else text
                grid, sep = read_delimited(text, sep, above, below, doubts)
            grid, declared = dialects.without_orange_header(grid) if sep == "\t" else (grid, {})
            names, body = find_table(
                grid,
                header=has_header,
                find_title=skiprows is None and not has_header,
                find_footer=skipfooter is None,
                seldom_has_header=is_c45,
                expected_names={plan.name for plan in training.features} if training else set(),
                doubts=doubts,
            )
        known = training.match(names) if training else {}
        dtypes = {name: declared[name] for name in (declared.keys() & names) - known.keys()}
        conventions = Conventions(sep, styles, blanks, dayfirst, {**dtypes, **(dtype or {})}, known)
        table = type_columns(names, body, conventions, doubts)
    except ValueError as error:
        # An earlier guess may be the real cause.
        raise ValueError(" ".join([f"Cannot read {path.name}. {error}", *doubts])) from None
    for doubt in doubts:
        warn(f"{path.name}: {doubt}")
    return table[list(known)] if training and not training.takes_others else table


def _as_texts(values: Any) -> list[str]:
    return [str(value) for value in (values if pd.api.types.is_list_like(values) else [values])]


def _check_arguments(
    sep: str | None, header: object, skiprows: object, skipfooter: object, dtype: object
) -> None:
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r'):
        raise ValueError(f"sep must be one character, such as ',' or ' '; got {sep!r}.")
    if dtype is not None and not isinstance(dtype, Mapping):
        raise ValueError(f"dtype must map column names to types, as {{'id': str}}; got {dtype!r}.")
    counts = {"header": None if header == "auto" else header}
    for name, count in (counts | {"skiprows": skiprows, "skipfooter": skipfooter}).items():
        is_count = isinstance(count, Integral) and not isinstance(count, bool) and int(count) >= 0
        if count is not None and not is_count:
            raise ValueError(f"{name} must be None or a whole number from 0; got {count!r}.")
