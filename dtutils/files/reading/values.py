"""From columns of text to columns of numbers, booleans, dates or text."""

import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from dtutils.files.reading.grid import Grid
from dtutils.tables.arrays import Mask
from dtutils.tables.cells import Doubts, some
from dtutils.tables.numbers import Style, looks_numeric, written_unit
from dtutils.tables.texts import SPELLING, WORKBOOK, NaValues, Spelling, TextColumn
from dtutils.tables.treatments import CATEGORY, NUMBER, Treatment

MAX_SPELLCHECKED = 1_000  # a column with more distinct values is free text
TEXT_DTYPES = (str, object, "str", "string", "object", "category")

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Conventions:
    """How values are written in this file, as far as the arguments and the separator tell."""

    sep: str
    styles: tuple[Style, ...]
    na_values: NaValues
    dayfirst: bool | None
    dtype: Mapping[str, Any]
    training: Mapping[str, Treatment]


def type_columns(
    names: list[str], body: Grid, conventions: Conventions, doubts: list[str]
) -> pd.DataFrame:
    """Give each column the type that is asked for, that training had, or that its cells have."""
    for argument, given in (("dtype", conventions.dtype), ("na_values", conventions.na_values)):
        if isinstance(given, Mapping) and (unknown := [n for n in given if n not in names]):
            raise ValueError(f"{argument} names {unknown}, but the columns are {names}.")
    training = conventions.training
    columns = [
        TextColumn(
            name,
            cells,
            conventions.na_values,
            styles=conventions.styles,
            dayfirst=conventions.dayfirst,
            never_blank=training[name].categories if name in training else (),
        )
        for name, cells in zip(names, body.cells.T, strict=True)
    ]
    typist = _Typist(body, conventions, _find_spelling(columns, conventions))
    table = pd.DataFrame({column.name: typist.read(column) for column in columns})
    doubts.extend(typist.doubts.messages())
    if len(names) > 1 and (empty := table.isna().all(axis=1).to_numpy()).any():
        doubts.append(
            f"Line {body.quote(int(empty.argmax()))} became a row of nothing but blanks. "
            "Drop such rows with df.dropna(how='all')."
        )
    table.attrs[SPELLING] = asdict(typist.spelling_used())
    return table


def _find_spelling(columns: list[TextColumn], conventions: Conventions) -> Spelling:
    """A column such as 0.5, which only one style fits, settles 1,234 in another."""
    training = conventions.training
    numbers = [c for c in columns if c.name not in training or training[c.name].kind == NUMBER]
    decimals: set[str | None] = {
        next(iter(c.styles)).decimal for c in numbers if len(c.styles) == 1 and c.is_number.all()
    }
    orders = {c.dayfirst for c in columns if not c.is_number.all() and c.share(c.is_date) > 0.5}
    dayfirst = _agreed(orders | {conventions.dayfirst})
    both = len(decimals) > 1
    return Spelling(conventions.sep, _agreed(decimals), dayfirst, conventions.na_values, both)


def _agreed(choices: set[Choice | None]) -> Choice | None:
    choices = choices - {None}
    return choices.pop() if len(choices) == 1 else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".。")


class _Typist:
    """Types one file's columns, and gathers what it was unsure of."""

    def __init__(self, body: Grid, conventions: Conventions, spelling: Spelling) -> None:
        self.body, self.conventions, self.spelling = body, conventions, spelling
        self.doubts = Doubts()
        self.decimals: set[str | None] = set()
        self.percentages: list[str] = []

    def spelling_used(self) -> Spelling:
        """The spelling to hand on to a `TableCleaner`, with the arguments and guesses in it."""
        styles, sep = self.conventions.styles, self.conventions.sep
        spelling = replace(self.spelling, percentages=tuple(self.percentages))
        if len(styles) == 1:  # the user has spoken, so the separator is no longer a clue
            return replace(spelling, decimal=styles[0].decimal, sep=None)
        decimal = None if sep == WORKBOOK else self.spelling.decimal or _agreed(self.decimals)
        return replace(spelling, decimal=decimal)

    def read(self, column: TextColumn) -> pd.Series:
        if column.name in self.conventions.dtype:
            return self._as_requested(column, self.conventions.dtype[column.name])
        if plan := self.conventions.training.get(column.name):
            if not plan.outputs:
                return column.as_text()
            values = plan.read(column, self.spelling, self.doubts, self._name_line)
            if plan.kind != CATEGORY:
                return values
            self._note_unseen(plan, values)
            return values.infer_objects()
        return self._as_found(column)

    def _note_unseen(self, plan: Treatment, values: pd.Series) -> None:
        """A new category is ordinary, unless it seems to be an old one in another spelling."""
        found, known = values.dropna().unique().tolist(), set(plan.categories)
        unseen = [value for value in found if value not in known]
        folded = {_folded(str(category)): category for category in plan.categories if unseen}
        if twin := next((text for text in unseen if _folded(text) in folded), None):
            held = f"{twin!r}, which training lacked, though it had {folded[_folded(twin)]!r}"
        elif known and len(unseen) == len(found) > 1:
            held = f"{some(found, 3)}, and none of training's {some(list(plan.categories), 3)}"
        else:
            return
        message = f"Column {plan.name!r} holds {held}. If they are the same, spell them as there."
        self.doubts.add("unseen categories", plan.name, message)

    def _name_line(self, rows: Mask) -> str:
        return f"line {self.body.lines[rows.argmax()]}"

    def _as_requested(self, column: TextColumn, dtype: Any) -> pd.Series:
        if dtype in TEXT_DTYPES:
            return column.as_text() if dtype in (str, "str") else column.as_text().astype(dtype)
        problem = f"Column {column.name!r} cannot be read as {dtype!r}"
        if not pd.api.types.is_numeric_dtype(dtype) or pd.api.types.is_bool_dtype(dtype):
            raise ValueError(f"{problem}: dtype takes str, 'category' or a type of number.")
        if not column.is_number.all():
            odd = column.texts[column.is_number.argmin()]
            raise ValueError(f"{problem}: it holds {odd!r}. Mend it, or list it in na_values=.")
        numbers = self._as_numbers(column)
        if pd.api.types.is_integer_dtype(dtype):
            limits = np.iinfo(str(pd.api.types.pandas_dtype(dtype)).lower())
            if not (numbers % 1 == 0).all() or not numbers.between(limits.min, limits.max).all():
                raise ValueError(f"{problem}: it has blanks, fractions or large values. Use float.")
        return numbers.astype(dtype)

    def _as_numbers(self, column: TextColumn) -> pd.Series:
        decimal = column.choose_decimal(self.spelling, None, self.doubts)
        self.decimals.add(decimal)
        if column.sign == "%":
            self.percentages.append(column.name)
        return column.numbers(decimal)

    def _as_found(self, column: TextColumn) -> pd.Series:
        name, texts = column.name, column.texts
        if column.is_number.all():
            if column.is_month.any():
                self.doubts.add(
                    "months",
                    name,
                    f"Column {name!r} was kept as text, because it seems to hold months, and as "
                    "numbers January (.1) and October (.10) would be one. TableCleaner reads them "
                    f"as dates. Pass dtype={{{name!r}: str}} or float to choose.",
                )
            elif code := column.code:
                self.doubts.add(
                    "codes",
                    name,
                    f"Column {name!r} was kept as text, because {code!r} looks like a code and as "
                    f"a number would lose digits. Pass dtype={{{name!r}: str}} or float to choose.",
                )
            else:
                column.note_lost_zero(self.doubts)
                return self._as_numbers(column)
        elif all(text.lower() in ("true", "false") for text in texts):
            flags = column.spread(pd.array([t.lower() == "true" for t in texts], dtype="boolean"))
            return flags if flags.hasnans else flags.astype(bool)
        elif column.is_date.all():
            try:
                return self._as_dates(column)
            except ValueError as error:
                message = f"Column {name!r} was kept as text, not dates. {error}"
                self.doubts.add("dates", name, message)
        else:
            self._note_stray_text(column)
            self._note_spellings(column)
        return column.as_text()

    def _as_dates(self, column: TextColumn) -> pd.Series:
        dates = column.dates(None, self.doubts)
        if (invalid := dates.isna().to_numpy() & (column.codes >= 0)).any():
            text = column.texts[column.codes[invalid.argmax()]]
            raise ValueError(
                f"On {self._name_line(invalid)}, {text!r} is no valid date, or is a range of "
                "times. Mend it in the file."
            )
        return dates

    def _note_spellings(self, column: TextColumn) -> None:
        """Probably "Male" and "male" are one category, but "AA" and "Aa" are two: only say so."""
        name = column.name
        if column.keeps_minus:
            self.doubts.add(
                "minus",
                name,
                f"Column {name!r} holds a result such as '+', so its '-' was read as a category. "
                "Pass na_values= to say what is blank.",
            )
        if len(column.texts) > MAX_SPELLCHECKED:
            return
        seen: dict[str, str] = {}
        for text in column.texts:
            key = _folded(text)
            if seen.setdefault(key, text) != text:
                self.doubts.add(
                    "spellings",
                    name,
                    f"Column {name!r} has both {seen[key]!r} and {text!r}, which count as two "
                    f"categories. Spell them alike, or pass dtype={{{name!r}: str}} if they "
                    "differ.",
                )
                return

    def _note_stray_text(self, column: TextColumn) -> None:
        """One typo turns a column of numbers into hundreds of categories: say where it is."""
        name, texts = column.name, column.texts
        is_numeric = np.array([looks_numeric(text) for text in texts])
        for kind, passes in (("dates", column.is_date), ("numbers", is_numeric)):
            if column.share(passes) > 0.5:
                odd = int((column.is_number if passes.all() else passes).argmin())
                self.doubts.add(
                    f"stray text among {kind}",
                    name,
                    f"Column {name!r} is mostly {kind}, but was kept as text because "
                    f"{self._name_line(column.codes == odd)} has {texts[odd][:50]!r}. TableCleaner "
                    "can make such cells blank. Or mend the file, or pass na_values=, decimal= or "
                    f"dtype={{{name!r}: str}}.",
                )
                return
        if unit := written_unit(texts):
            self.doubts.add(
                "units",
                name,
                f"Column {name!r} was kept as text because of its unit, {unit!r}. TableCleaner "
                "can read it as numbers. Or move the unit to the header, or pass "
                f"dtype={{{name!r}: str}}.",
            )
