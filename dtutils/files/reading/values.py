"""From columns of text to columns of numbers, booleans, dates or text."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dtutils.files.reading.dates import looks_like_date, read_dates
from dtutils.files.reading.grid import Grid
from dtutils.files.reading.numbers import CODE, Style, looks_numeric, strip_unit

BLANKS = frozenset(
    ["", "?", "？", "-", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL"]
)
MAX_SPELLCHECKED = 1_000  # a column with more distinct values is free text
TEXT_DTYPES = (str, object, "str", "string", "object", "category")


@dataclass(frozen=True)
class Conventions:
    """How values are written in this file, as far as the arguments and the separator tell."""

    sep: str
    styles: list[Style]
    na_values: Collection[str] | None
    dayfirst: bool | None
    dtype: Mapping[str, Any]


class TextColumn:
    """A column as its distinct texts, so that each is examined once however often it occurs."""

    def __init__(
        self, name: str, cells: NDArray[np.object_], conventions: Conventions, doubts: list[str]
    ) -> None:
        self.name = name
        blanks = BLANKS if conventions.na_values is None else {"", *conventions.na_values}
        if conventions.na_values is None and "-" in cells and "+" in cells:
            blanks = BLANKS - {"-"}
            doubts.append(
                f"Column {name!r} holds '+', so its '-' was read as a category, not a blank. "
                "Pass na_values= to say what is blank."
            )
        is_blank = pd.Series(cells, dtype=object).isin(blanks).to_numpy()
        self.codes, distinct = pd.factorize(np.where(is_blank, None, cells))  # type: ignore[call-overload]
        # ="007" is how exports stop Excel from dropping the zeros.
        self.texts: list[str] = [
            text[2:-1] if text.startswith('="') and text.endswith('"') else text
            for text in distinct
        ]
        self.bare, self.unit = strip_unit(self.texts)
        self.styles = [style for style in conventions.styles if style.fits(self.bare)]

    def spread(self, values: Any) -> pd.Series:
        """One value for each distinct text, laid out over the rows."""
        return pd.Series(pd.api.extensions.take(values, self.codes, allow_fill=True))

    def as_text(self) -> pd.Series:
        return self.spread(np.array(self.texts, dtype=object))


def type_columns(
    names: list[str], body: Grid, conventions: Conventions, doubts: list[str]
) -> pd.DataFrame:
    """Give each column the type that all its values have."""
    if unknown := [name for name in conventions.dtype if name not in names]:
        raise ValueError(f"dtype names {unknown}, but the columns are {names}.")
    columns = [
        TextColumn(name, cells, conventions, doubts)
        for name, cells in zip(names, body.cells.T, strict=True)
    ]
    # A column such as 0.5, which only one style fits, settles 1,234 in another column.
    proven = {column.styles[0].decimal for column in columns if len(column.styles) == 1}
    typed = {}
    for column in columns:
        if column.name in conventions.dtype:
            typed[column.name] = _as_requested(column, conventions, proven, doubts)
        else:
            typed[column.name] = _as_found(column, body, conventions, proven, doubts)
    table = pd.DataFrame(typed)
    if len(names) > 1 and (empty := table.isna().all(axis=1).to_numpy()).any():
        doubts.append(
            f"Line {body.quote(int(empty.argmax()))} became a row of nothing but blanks. "
            "Drop such rows with df.dropna(how='all')."
        )
    return table


def _as_requested(
    column: TextColumn, conventions: Conventions, proven: set[str], doubts: list[str]
) -> pd.Series:
    dtype = conventions.dtype[column.name]
    if dtype in TEXT_DTYPES:
        return column.as_text() if dtype in (str, "str") else column.as_text().astype(dtype)
    problem = f"Column {column.name!r} cannot be read as {dtype!r}"
    if not pd.api.types.is_numeric_dtype(dtype) or pd.api.types.is_bool_dtype(dtype):
        raise ValueError(f"{problem}: dtype takes str, 'category' or a type of number.")
    if not column.styles:
        odd = next((text for text in column.texts if not looks_numeric(text)), column.texts[0])
        raise ValueError(f"{problem}: it holds {odd!r}. Mend it, or list it in na_values=.")
    numbers = _as_numbers(column, conventions, proven, doubts)
    if pd.api.types.is_integer_dtype(dtype):
        limits = np.iinfo(str(pd.api.types.pandas_dtype(dtype)).lower())
        if not (numbers % 1 == 0).all() or not numbers.between(limits.min, limits.max).all():
            raise ValueError(f"{problem}: it has blanks, fractions or large values. Use float.")
    return numbers.astype(dtype)


def _as_found(
    column: TextColumn, body: Grid, conventions: Conventions, proven: set[str], doubts: list[str]
) -> pd.Series:
    name, texts = column.name, column.texts
    if not texts:
        return pd.Series(np.full(len(body), np.nan))
    if column.styles:
        code = next(filter(CODE.fullmatch, column.bare), None)
        if code is None:
            return _as_numbers(column, conventions, proven, doubts)
        doubts.append(
            f"Column {name!r} was kept as text, because {code!r} looks like a code and as a "
            f"number would lose digits. Pass dtype={{{name!r}: str}} or float to choose."
        )
    elif all(text.lower() in ("true", "false") for text in texts):
        flags = column.spread(pd.array([text.lower() == "true" for text in texts], dtype="boolean"))
        return flags if flags.hasnans else flags.astype(bool)
    elif all(map(looks_like_date, texts)):
        try:
            return column.spread(read_dates(texts, conventions.dayfirst).array)
        except ValueError as error:
            doubts.append(f"Column {name!r} was kept as text, not dates: {error}.")
    else:
        _note_stray_text(column, body, conventions, doubts)
        _note_spellings(column, doubts)
    return column.as_text()


def _as_numbers(
    column: TextColumn, conventions: Conventions, proven: set[str], doubts: list[str]
) -> pd.Series:
    if not column.texts:
        return pd.Series(np.full(len(column.codes), np.nan))
    style = column.styles[0]
    marked = next((text for text in column.bare if "." in text or "," in text), None)
    if marked is not None and len(conventions.styles) > 1:
        decimal, sure = _choose_decimal(column, marked, conventions.sep, proven)
        style = next(style for style in column.styles if style.decimal == decimal)
        if not sure:
            doubts.append(
                f"In column {column.name!r}, {marked!r} was read as "
                f"{style.read([marked], '')[0]}, but could mean something else. Pass decimal='.' "
                f"or decimal=',' to choose, or dtype={{{column.name!r}: str}} for text."
            )
    return column.spread(style.read(column.bare, column.unit))


def _choose_decimal(
    column: TextColumn, example: str, sep: str, proven: set[str]
) -> tuple[str, bool]:
    """The decimal mark of a column, and whether we are sure of it."""
    if len(column.styles) == 1:
        decimal = column.styles[0].decimal
        # Among commas or decimal points, "1,3" may be a list of answers.
        return decimal, decimal == "." or (sep != "," and "." not in proven)
    if "." in example and sep in (",", "，", " "):
        return ".", "," not in proven
    if len(proven) == 1:
        return next(iter(proven)), True
    return ("," if sep == ";" and "," in example else "."), False


def _note_spellings(column: TextColumn, doubts: list[str]) -> None:
    """Probably "Male" and "male" are one category, but "AA" and "Aa" are two: only say so."""
    if len(column.texts) > MAX_SPELLCHECKED:
        return
    seen: dict[str, str] = {}
    for text in column.texts:
        key = unicodedata.normalize("NFKC", text).casefold().rstrip(".。")
        if seen.setdefault(key, text) != text:
            doubts.append(
                f"Column {column.name!r} has both {seen[key]!r} and {text!r}, which count as two "
                f"categories. Spell them alike, or pass dtype={{{column.name!r}: str}} if they "
                "differ."
            )
            return


def _note_stray_text(
    column: TextColumn, body: Grid, conventions: Conventions, doubts: list[str]
) -> None:
    """One typo turns a column of numbers into hundreds of categories: say where it is."""
    counts = np.bincount(column.codes[column.codes >= 0])
    for kind, test in (("numbers", looks_numeric), ("dates", looks_like_date)):
        passes = np.array([test(text) for text in column.texts])
        if counts[passes].sum() <= counts.sum() / 2:
            continue
        if passes.all():
            fits = conventions.styles[0].fits
            passes = np.array([fits([text]) for text in column.bare])
        odd = int(passes.argmin())
        doubts.append(
            f"Column {column.name!r} is mostly {kind}, but was kept as text because line "
            f"{body.lines[(column.codes == odd).argmax()]} has {column.texts[odd][:50]!r}. Mend "
            f"the file, or pass na_values=, decimal= or dtype={{{column.name!r}: str}}."
        )
        return
    if all(re.fullmatch(r"[-+]?[\d.,]+ ?[^\d\s]{1,4}", text) for text in column.texts):
        units = {re.sub(r"^[-+\d., ]+", "", text) for text in column.texts}
        if len(units) == 1 and len(column.texts) > 5:
            doubts.append(
                f"Column {column.name!r} was kept as text because of its unit, as in "
                f"{column.texts[0]!r}. Move the unit to the header, or pass "
                f"dtype={{{column.name!r}: str}}."
            )
