"""How `TableCleaner` decides what to do with a column."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Mask
from dtutils.tables.cells import Doubts
from dtutils.tables.columns import labels_the_rows
from dtutils.tables.numbers import CURRENCIES
from dtutils.tables.texts import WORKBOOK, Spelling, TextColumn, meaning
from dtutils.tables.treatments import (
    CATEGORY,
    DATE,
    DATE_PARTS,
    EMPTY,
    IDENTIFIER,
    NUMBER,
    UNREADABLE,
    Treatment,
    mostly_above_one,
)

FEWEST_ROWS = 10  # in a smaller table, any column may happen never to repeat
MOST_NOTES = 100  # that are remembered
# 50m2 and 1.2万, but not seat 12A or 3号; and whatever holds a clock time or a Chinese date.
MEASURE = re.compile(
    rf"[-+{CURRENCIES}]?\d{{1,6}}([.,]\d{{1,3}})* ?([a-z]{{1,4}}[23]?|[K%]|(?!号)[一-鿿]{{1,3}})"
    r"|(.* )?\d\d?:\d\d(:\d\d)?|\d+年\d+月\d+[日号][ \d时点分秒]*"
)


def stored_kind(values: pd.Series) -> str | None:
    """The kind that a column's dtype shows, or None if its cells must be read."""
    return {"i": NUMBER, "u": NUMBER, "f": NUMBER, "M": DATE}.get(values.dtype.kind)


def learn_treatment(
    name: str,
    values: pd.Series,
    *,
    kind: str | None,
    blanks: tuple[str, ...],
    find_identifiers: bool,
    table: Spelling,
    doubts: Doubts,
) -> Treatment:
    """Guess whatever the user has not said about a column."""
    may_leave_out = find_identifiers and kind is None
    stored = stored_kind(values)
    if stored and kind in (None, stored):
        decimal = None if table.sep == WORKBOOK else table.decimal
        plan = Treatment(name, stored, blanks=blanks, decimal=decimal, dayfirst=table.dayfirst)
        plan = replace(plan, unit="%") if name in table.percentages else plan
        plan = _complete(plan, values.count(), plan.without_blanks(values))
    else:
        if kind is None and isinstance(values.dtype, pd.CategoricalDtype):
            kind, may_leave_out = CATEGORY, False
        column = TextColumn(name, values, table.na_values)
        n_filled = column.counts.sum()
        if said := {meaning(text) for text in blanks}:
            is_said = [meaning(text) in said for text in column.texts]
            values = values.mask(np.isin(column.codes, np.flatnonzero(is_said)))
            column = TextColumn(name, values, table.na_values)
        unit = column.unit() if kind in (None, NUMBER) else ""
        is_optional = bool(unit and column.is_number.any())
        if unit and (kind or _are_amounts(column, unit)):
            column = column.without(unit)
        else:
            unit = ""
        plan = Treatment(name, kind or _guess_kind(column), blanks=blanks, unit=unit)
        plan = replace(plan, unit_is_optional=is_optional) if unit else plan
        try:
            plan = _learn_from_text(plan, column, table, doubts)
        except ValueError as error:
            if kind == DATE:
                raise ValueError(f"Column {name!r} must hold dates. {error}") from None
            message = f"Column {name!r} was left out, because its dates cannot be read. {error}"
            doubts.add("unreadable dates", name, message)
            return Treatment(name, UNREADABLE)
        plan = replace(plan, n_made_blank=plan.n_made_blank + int(n_filled - column.counts.sum()))
        values = values.where(column.codes >= 0)
    if may_leave_out and values.isna().all():
        return Treatment(name, EMPTY)
    if may_leave_out and _is_identifier(plan, values):
        _doubt_identifier(plan, doubts)
        return Treatment(name, IDENTIFIER)
    return plan


def _guess_kind(column: TextColumn) -> str:
    if _holds_mostly(column, column.is_date | column.is_month):
        return DATE
    return NUMBER if _holds_mostly(column, column.is_number) and not column.code else CATEGORY


def _are_amounts(column: TextColumn, unit: str) -> bool:
    """Whether these are quantities, as 72kg is, and not months, groups (3班) or labels (3号)."""
    is_varied = len(column.texts) > 12
    return is_varied and unit != "号" and _guess_kind(column.without(unit)) == NUMBER


def _holds_mostly(column: TextColumn, is_value: Mask) -> bool:
    """Whether the other texts are notes among values, and not categories in their own right."""
    n_values, n_notes, share = is_value.sum(), (~is_value).sum(), column.share(is_value)
    are_rare = share >= 0.8 or column.counts[~is_value].sum() == 1
    are_few = n_notes <= 5 and n_values > 10  # "absent", in however many rows
    return bool(n_values >= max(n_notes, 1) and ((share > 0.5 and are_rare) or are_few))


def _learn_from_text(
    plan: Treatment, column: TextColumn, table: Spelling, doubts: Doubts
) -> Treatment:
    if plan.kind == CATEGORY:
        order = table.dayfirst if column.dayfirst is None else column.dayfirst
        return replace(plan, categories=tuple(column.texts), dayfirst=order)
    if plan.kind == NUMBER:
        decimal = column.choose_decimal(table, None, doubts)
        column.note_lost_zero(doubts)
        values = column.numbers(decimal)
        # A workbook's numbers have no spelling, and so cannot settle a later file's.
        is_stored = table.sep == WORKBOOK and not any("," in text for text in column.texts)
        plan = replace(plan, decimal=None if is_stored else decimal or table.decimal)
        plan = replace(plan, unit="%") if column.sign == "%" else plan
    else:
        values = column.dates(table.dayfirst, Doubts())  # `transform` tells of time zones
        if values.count() < column.counts[column.is_date].sum() / 2:
            odd = column.as_text()[values.isna()].dropna().iloc[0]
            raise ValueError(f"{odd!r} is no valid date, or is a range of times.")
        order = table.dayfirst if column.dayfirst is None else column.dayfirst
        plan = replace(plan, dayfirst=order)
    notes = column.as_text()[values.isna()].dropna().unique()
    plan = replace(plan, notes=tuple(notes[:MOST_NOTES]))
    return _complete(plan, column.counts.sum(), plan.without_blanks(values))


def _complete(plan: Treatment, n_filled: int, values: pd.Series) -> Treatment:
    """Add what only the finished numbers or dates can tell."""
    if plan.kind == DATE:
        has_times = (values.dt.hour > 0).any()
        plan = replace(plan, parts=DATE_PARTS if has_times else DATE_PARTS[:-1])
    else:
        plan = replace(plan, is_above_one=mostly_above_one(values))
    return replace(plan, n_made_blank=int(n_filled - values.count()))


def _is_identifier(plan: Treatment, values: pd.Series) -> bool:
    n_rows, n_categories = values.count(), len(plan.categories)
    if plan.kind == DATE:
        return False
    if labels_the_rows(plan.name, values):
        return True
    if plan.kind == CATEGORY:
        return n_categories > max(n_rows / 2, 20) or n_categories == n_rows >= FEWEST_ROWS
    if n_rows < FEWEST_ROWS or values.dtype.kind not in "iu" or values.index.dtype.kind != "i":
        return False
    # The index keeps each row's place in the file, through shuffling and splitting.
    return set(values - values.index) in ({0}, {1})


def _doubt_identifier(plan: Treatment, doubts: Doubts) -> None:
    """Amounts or times that could not be read seldom repeat either, but are worth mending."""
    measures = list(filter(MEASURE.fullmatch, plan.categories))
    if len(measures) > len(plan.categories) / 4:
        doubts.add(
            "unread measures",
            plan.name,
            f"Column {plan.name!r} was left out, because its texts seldom repeat. But some, such "
            f"as {measures[0][:50]!r}, look like amounts or times. To use it, write plain numbers "
            "in one unit, or dates as 2024-01-15 13:05. Or name it in leave_out=.",
        )
