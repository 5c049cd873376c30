"""What training taught about one column, and how a new table's column is read in the same way."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Mask
from dtutils.tables.cells import Doubts, cell_text
from dtutils.tables.dates import standard_moment
from dtutils.tables.numbers import strip_unit
from dtutils.tables.texts import WORKBOOK, Spelling, TextColumn, meaning

NUMBER, DATE, CATEGORY = KINDS = ("number", "date", "category")
# The kinds of a column that is left out.
ASKED, IDENTIFIER, EMPTY, UNREADABLE = LEFT_OUT = ("asked", "identifier", "empty", "unreadable")
DATE_PARTS = ("year", "month", "day", "weekday", "hour")
ANY_UNIT = "any"  # a target's, which was cleaned before the model saw it

NameRow = Callable[[Mask], str]  # names the first of these rows, for a message


@dataclass(frozen=True)
class Treatment:
    """One column's kind and spelling. A cleaner's are plain data, so that a file can hold them."""

    name: str
    kind: str  # one of KINDS or LEFT_OUT
    categories: tuple[Any, ...] = ()  # text, in a cleaner
    parts: tuple[str, ...] = ()  # of DATE_PARTS
    blanks: tuple[str, ...] = ()  # values that were said to mean a blank, such as 999
    notes: tuple[str, ...] = ()  # texts among training's numbers or dates, which became blanks
    n_made_blank: int = 0  # training's cells of those two sorts
    decimal: str | None = None
    dayfirst: bool | None = None
    unit: str = ""  # "%", or a word such as "kg", that followed training's numbers
    unit_is_optional: bool = False  # whether some of them lacked that word
    is_above_one: bool = False  # whether most numbers were, and so were not shares

    @property
    def outputs(self) -> list[str]:
        """The names of the columns that it gives."""
        if self.kind == DATE:
            return [f"{self.name} ({part})" for part in self.parts]
        return [] if self.kind in LEFT_OUT else [self.name]

    def read(
        self, column: TextColumn, table: Spelling, doubts: Doubts, name_row: NameRow
    ) -> pd.Series:
        """A column of text as numbers, dates or training's categories."""
        dayfirst = self.dayfirst if table.dayfirst is None else table.dayfirst
        if self.kind == CATEGORY:
            return column.spread(self._match(column, dayfirst))
        if self.unit == ANY_UNIT:
            plan = replace(self, unit=column.unit(fewest=1), unit_is_optional=True)
            if plan.unit:
                doubts.add(
                    "target's unit",
                    self.name,
                    f"The unit {plan.unit!r} was taken off the target, {self.name!r}. If the model "
                    "was trained in another unit, convert the numbers.",
                )
            return plan.read(column, table, doubts, name_row)
        if self.kind == NUMBER:
            if self.unit not in ("", "%"):
                self._doubt_bare_numbers(column, doubts, name_row)
                column = column.without(self.unit)
            values = column.numbers(column.choose_decimal(table, self.decimal, doubts))
            if self.unit == "%" and not column.sign:
                self._doubt_shares(values, doubts, name_row)
            elif self.unit != "%" and column.sign == "%" and self.is_above_one:
                self._doubt_percentages(values, doubts)
        else:
            self._doubt_october(column, table, doubts)
            try:
                values = column.dates(dayfirst, doubts)
            except ValueError as error:
                raise ValueError(f"Column {self.name!r} must hold dates. {error}") from None
        lost = values.isna().to_numpy() & (column.codes >= 0)
        if lost.any():
            texts = column.as_text()
            lost &= ~texts.isin([*self.notes, *self.blanks]).to_numpy()
        if lost.any():
            doubts.add(
                "unreadable cells",
                self.name,
                f"Column {self.name!r} held {self.kind}s in training, but {name_row(lost)} has "
                f"{texts[lost].iloc[0][:50]!r}. Such cells were made blank: {lost.sum()} in all.",
            )
        return self.without_blanks(values)

    def _doubt_bare_numbers(self, column: TextColumn, doubts: Doubts, name_row: NameRow) -> None:
        """After 1.2万 or 5k, a bare 8000 is probably on another scale."""
        bare = np.isin(column.codes, np.flatnonzero(column.is_number))
        if bare.any() and not self.unit_is_optional:
            doubts.add(
                "missing units",
                self.name,
                f"Column {self.name!r} was in {self.unit!r} in training, but {name_row(bare)} "
                "lacks that unit. It was taken to be meant. If it is not, convert the numbers.",
            )

    def _doubt_shares(self, values: pd.Series, doubts: Doubts, name_row: NameRow) -> None:
        """Training's 85% was 0.85, so a bare 85 is far beyond what the model knows."""
        large = (self.without_blanks(values).abs() > 1).to_numpy()
        if large.sum() > values.count() / 2:
            value = cell_text(values[large].iloc[0])
            doubts.add(
                "percentages",
                self.name,
                f"Column {self.name!r} held percentages in training, but {name_row(large)} has "
                f"{value}, which counts as {float(value):.0%}. If {value}% is meant, add the sign.",
            )

    def _doubt_percentages(self, values: pd.Series, doubts: Doubts) -> None:
        """The other way round: training's 85 may have meant 85%, but 85% is 0.85."""
        if not mostly_above_one(values):
            doubts.add(
                "percent signs",
                self.name,
                f"Column {self.name!r} holds percentages, and 85% counts as 0.85, but most of "
                "training's numbers were above 1. If training wrote 85% as 85, remove the signs.",
            )

    def _doubt_october(self, column: TextColumn, table: Spelling, doubts: Doubts) -> None:
        """A spreadsheet keeps the month 2024.01, but turns 2024.10 into 2024.1."""
        months = {m[1]: m[0] for t in column.texts if (m := re.fullmatch(r"\d{4}\.(\d\d?)", t))}
        was_a_number = table.sep == WORKBOOK or any(month[0] == "0" for month in months)
        if "1" in months and "10" not in months and was_a_number:
            doubts.add(
                "October",
                self.name,
                f"In column {self.name!r}, {months['1']} was read as January, but may be an "
                "October whose zero a spreadsheet dropped. Write months as 2024-01 and 2024-10.",
            )

    def without_blanks(self, values: pd.Series) -> pd.Series:
        """Numbers or dates, with a blank for each value that stands for one."""
        if not self.blanks:
            return values
        if self.kind == DATE:
            texts = [standard_moment(text, self.dayfirst) or text for text in self.blanks]
            days = pd.to_datetime(texts, format="ISO8601", errors="coerce")
            return values.mask(values.dt.tz_localize(None).isin(days))
        return values.mask(values.isin([meaning(text) for text in self.blanks]))

    def _match(self, column: TextColumn, dayfirst: bool | None) -> Any:
        """Training's own spelling of each text. An unseen category stays as it is."""
        known: dict[str, Any] = {cell_text(category): category for category in self.categories}
        unseen = [text for text in column.texts if text not in known]
        if unseen:
            by_meaning: dict[Any, list[Any]] = {meaning(text): [None] for text in self.blanks}
            for text, category in known.items():
                by_meaning.setdefault(meaning(text, self.dayfirst), []).append(category)
            if by_meaning.keys() - map(meaning, self.blanks) == {"false", "true"}:
                by_meaning = {0: by_meaning["false"], 1: by_meaning["true"]} | by_meaning
            order = dayfirst if column.dayfirst is None else column.dayfirst
            for text in unseen:
                same = by_meaning.get(meaning(text, order), [])
                alike = [category for category in same if _signs_agree(text, category)]
                known[text] = alike[0] if len(alike) == 1 else text
        return np.array([known[text] for text in column.texts], dtype=object)


def _signs_agree(text: str, category: Any) -> bool:
    """$5 may be the category 5, but not €5."""
    return len({strip_unit([cell_text(each)])[1] for each in (text, category)} - {""}) < 2


def mostly_above_one(numbers: pd.Series) -> bool:
    return bool((numbers.abs() > 1).sum() > numbers.count() / 2)
