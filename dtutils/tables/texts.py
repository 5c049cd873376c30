"""A column of text, read as numbers or dates. `read_table` and `TableCleaner` both ask here."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Mask
from dtutils.tables.cells import Doubts, cell_text
from dtutils.tables.dates import (
    are_months,
    day_comes_first,
    looks_like_date,
    read_dates,
    standard_moment,
)
from dtutils.tables.numbers import CODE, COMMA, POINT, Style, lone_number, strip_unit, written_unit

BLANKS = frozenset(
    ["", "?", "？", "-", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL"]
)
POSITIVE = re.compile(r"1?[+＋]+|±|\+/?-")  # a test's results, beside which "-" is one too
UNSAID_UNITS = tuple("分元岁人次个件")  # unlike 万, k or lb, these go without saying
WORKBOOK = "workbook"  # in place of a separator
SPELLING = "dtutils.spelling"  # the key in `DataFrame.attrs` under which `read_table` leaves it

NaValues = list[str] | dict[str, list[str]] | None  # for every column, or for those named


def na_values_of(name: str, given: NaValues) -> list[str] | None:
    return given.get(name) if isinstance(given, dict) else given


@dataclass(frozen=True)
class Spelling:
    """What a table as a whole shows about how it is written. A column's own cells come first."""

    sep: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    na_values: NaValues = None
    has_both_marks: bool = False  # 0.5 in one column, and 0,5 in another
    percentages: tuple[str, ...] = ()  # the columns that `read_table` has turned into shares

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Spelling":
        return cls(**table.attrs.get(SPELLING, {}))


class TextColumn:
    """A column as its distinct texts, so that each is examined once however often it occurs.

    `na_values` replaces the usual spellings of a blank, and `never_blank` are known categories.
    """

    def __init__(
        self,
        name: str,
        cells: Any,
        na_values: NaValues = None,
        *,
        styles: tuple[Style, ...] = (POINT, COMMA),
        dayfirst: bool | None = None,
        never_blank: tuple[Any, ...] = (),
    ) -> None:
        self.name, self._allowed_styles, self._dayfirst = name, styles, dayfirst
        try:
            positions, distinct = pd.factorize(cells)
        except TypeError:  # lists, which MultiHotEncoder can read back from their text
            positions, distinct = pd.factorize(cells.map(str, na_action="ignore"))
        values = distinct.tolist()
        texts = [value.strip() if type(value) is str else cell_text(value) for value in values]
        na_values = na_values_of(name, na_values)
        self.keeps_minus = (
            na_values is None and "-" in texts and any(map(POSITIVE.fullmatch, texts))
        )
        blanks = BLANKS if na_values is None else {"", *na_values}
        blanks = blanks - {*never_blank, *["-"] * self.keeps_minus}
        kept = [None if text in blanks else _without_formula(text) for text in texts]
        codes, kept_texts = pd.factorize(np.array([*kept, None], dtype=object))
        self.codes = codes[positions]  # each row's text, or -1 for a blank
        self.texts: list[str] = kept_texts.tolist()
        self.counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))
        # A real number among texts has no spelling to be misread.
        self._floats = {
            code: value
            for code, value in zip(codes, values, strict=False)
            if isinstance(value, float) and code >= 0
        }

    def spread(self, values: Any) -> pd.Series:
        """One value for each distinct text, laid out over the rows."""
        return pd.Series(pd.api.extensions.take(values, self.codes, allow_fill=True))

    def as_text(self) -> pd.Series:
        return self.spread(np.array(self.texts, dtype=object))

    def share(self, chosen: Mask) -> float:
        """The share of the filled rows that hold one of the chosen texts."""
        return self.counts[chosen].sum() / max(self.counts.sum(), 1)

    @cached_property
    def _bare(self) -> tuple[list[str], str]:
        return strip_unit(self.texts)

    @property
    def sign(self) -> str:
        """The percent or currency sign that most of its numbers have, or ""."""
        return self._bare[1]

    def without(self, unit: str) -> "TextColumn":
        """The same column, with this unit taken off its numbers."""
        ending = re.compile(rf"(?<=\d) ?{re.escape(unit)}$")
        bare = np.array([ending.sub("", text) for text in self.texts], dtype=object)
        return TextColumn(self.name, self.spread(bare), [], styles=self._allowed_styles)

    def unit(self, fewest: int = 6) -> str:
        """The word, such as kg, that follows its numbers, or "".

        Some may lack it, if it goes without saying and they are of about the same size.
        """
        if (unit := written_unit(self.texts, fewest)) or self.sign or not self.is_number.any():
            return unit
        others = [text for text, fits in zip(self.texts, self.is_number, strict=True) if not fits]
        if (unit := written_unit(others, fewest=1)) not in UNSAID_UNITS:
            return ""
        bare, sizes = self.numbers(None).abs(), self.without(unit).numbers(None).abs()
        return unit if bare.median() / 2 <= sizes[bare.isna()].median() <= bare.median() * 2 else ""

    @cached_property
    def styles(self) -> dict[Style, Mask]:
        """The styles that make numbers of the most texts, and which texts those are."""
        fits = {style: style.fits(self._bare[0]) for style in self._allowed_styles}
        most = max(mask.sum() for mask in fits.values())
        return {style: mask for style, mask in fits.items() if mask.sum() == most}

    @property
    def is_number(self) -> Mask:
        return next(iter(self.styles.values()))

    @cached_property
    def is_date(self) -> Mask:
        return np.array([looks_like_date(text) for text in self.texts], dtype=bool)

    @property
    def code(self) -> str | None:
        """A text such as 007, which as a number would lose digits."""
        return next(filter(CODE.fullmatch, self._bare[0]), None)

    @cached_property
    def is_month(self) -> Mask:
        """Which texts are months, such as 2024-01, if all that begin with a digit are."""
        dated = np.array([text[:1].isdigit() for text in self.texts], dtype=bool)
        return dated & are_months([text for text in self.texts if text[:1].isdigit()])

    @cached_property
    def dayfirst(self) -> bool | None:
        """Whether the day comes first, if the user or the column's own cells say."""
        return day_comes_first(self.texts) if self._dayfirst is None else self._dayfirst

    def choose_decimal(self, table: Spelling, training: str | None, doubts: Doubts) -> str | None:
        """The decimal mark, or None if no number shows a point or a comma."""
        numbers = (text for text, fits in zip(self._bare[0], self.is_number, strict=True) if fits)
        example = next((text for text in numbers if "." in text or "," in text), None)
        if example is None:
            return None
        if len(self.styles) == 1:
            decimal = next(iter(self.styles)).decimal
            # Among commas or decimal points, "1,3" may be a list of answers.
            may_be_list = (
                table.sep in (",", WORKBOOK) or table.decimal == "." or table.has_both_marks
            )
            sure = decimal == "." or training == "," or "." in example or not may_be_list
        elif "." in example and table.sep in (",", "，", " ", WORKBOOK):
            decimal, sure = ".", table.decimal != "," and not table.has_both_marks
        elif known := table.decimal or training:
            decimal, sure = known, True
        else:
            is_price = self.sign in ("$", "£", "¥") and "," in example and table.sep != ";"
            decimal = "," if table.sep == ";" and "," in example else "."
            sure = is_price or (table.sep is None and "." in example)
        if not sure and len(self._allowed_styles) > 1:
            doubts.add(
                "decimal mark",
                self.name,
                f"In column {self.name!r}, {example!r} was read as "
                f"{self._style(decimal).read([example], '')[0]}, but could mean something else. "
                "Pass decimal='.' or decimal=',' to choose, or give read_table "
                f"dtype={{{self.name!r}: str}} for text.",
            )
        return decimal

    def _style(self, decimal: str | None) -> Style:
        return max(self.styles, key=lambda style: style.decimal == decimal)

    def numbers(self, decimal: str | None) -> pd.Series:
        """The column as numbers, with a blank for any text that is none."""
        style, (bare, unit) = self._style(decimal), self._bare
        fits = self.styles[style]
        values = style.read([bare[code] for code in np.flatnonzero(fits)], unit)
        if fits.all() and not self._floats:
            return self.spread(values)
        padded = np.full(len(fits), np.nan)
        padded[fits] = values
        padded[list(self._floats)] = list(self._floats.values())
        return self.spread(padded)

    def note_lost_zero(self, doubts: Doubts) -> None:
        """Sections or versions 1.1 and 1.10 are two things, but one number."""
        tens = (text for text in self.texts if text[-3:-2] == "." and text[-1] == "0")
        texts = set(self.texts)
        if twin := next((text for text in tens if text[:-1] in texts), None):
            doubts.add(
                "lost zero",
                self.name,
                f"In column {self.name!r}, {twin[:-1]!r} and {twin!r} were read as one number. If "
                f"they differ, give read_table dtype={{{self.name!r}: 'category'}}.",
            )

    def dates(self, dayfirst: bool | None, doubts: Doubts) -> pd.Series:
        """The column as dates, with a blank for any text that is none.

        `dayfirst` settles what the column leaves open. If nothing does, this is a ValueError.
        """
        order = dayfirst if self.dayfirst is None else self.dayfirst
        dates, zones_differ = read_dates(self.texts, order)
        if zones_differ:
            doubts.add(
                "time zones",
                self.name,
                f"In column {self.name!r} the time zones differ, or only some of its times have "
                "one. Each keeps its clock time as written, without the zone. To compare them as "
                "moments, read the column as text and use pandas.to_datetime with utc=True.",
            )
        return self.spread(dates.array)


def meaning(text: str, dayfirst: bool | None = None) -> str | int | float:
    """What stays the same when a cell is rewritten: 01 as 1, 10% as 0.1, 2024/1/2 as 2024-01-02."""
    if text.lower() in ("true", "false"):
        return text.lower()
    if moment := standard_moment(text, dayfirst):
        return moment
    number = lone_number(text)
    return text if number is None else number


def _without_formula(text: str) -> str:
    """An export writes ="007" to stop Excel from dropping the zeros."""
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text
