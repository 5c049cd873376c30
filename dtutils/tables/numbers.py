"""Numbers as people write them: 1,234.5 and 1.234,5 and 12% and $3."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtutils.tables.arrays import Mask

PLAIN_SIGNS = str.maketrans(
    "０１２３４５６７８９．％＋－−–\xa0\u202f\u2009’￥", "0123456789.%+---   '¥"
)
CURRENCIES = "$€£¥￥"
NUMBER_LIKE = re.compile(
    rf"[-+−(]?[{CURRENCIES}]? ?-?[.,]?\d[\d.,．'\s]*([eE][-+]?\d+)? ?[%％{CURRENCIES})]?"
)
NEGATIVE = re.compile(rf"\([{CURRENCIES}]?\d[\d.,]*%?\)|\d[\d.,]*-")
WITH_UNIT = re.compile(r"[-+]?[\d.,]*\d ?(c?m[23]|[^-\d\s.,][^\d\s]{0,3})")
# float64 tells apart all whole numbers of up to 15 digits.
CODE = re.compile(r"0\d+|[-+]?\d{16,}")


class Style(NamedTuple):
    """A decimal mark, and the marks that may group thousands beside it."""

    decimal: str
    thousands: str

    def fits(self, texts: list[str]) -> Mask:
        """Which texts are numbers in this style."""
        point = re.escape(self.decimal)
        whole = "[0-9]+"
        if self.thousands:
            group = f"[{re.escape(self.thousands)}]"
            whole += rf"|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
        number = rf"(?:(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
        pattern = re.compile(rf"[-+]?(?:{number}|[iI]nf)")
        return np.array([pattern.fullmatch(text) is not None for text in texts], dtype=bool)

    def read(self, texts: list[str], unit: str) -> NDArray[np.int64] | NDArray[np.float64]:
        """The values of texts that fit this style."""
        if not texts:
            return np.array([])
        joined = "\n".join(texts)
        for mark in self.thousands:
            joined = joined.replace(mark, "")
        plain = joined.replace(self.decimal, ".").split("\n")
        if unit == "%":
            # Shifting the exponent gives the float nearest 0.071; 7.1 / 100 is not it.
            return np.array([float(t) / 100 if _is_unusual(t) else float(t + "e-2") for t in plain])
        if all(map(re.compile(r"[-+]?[0-9]{1,18}").fullmatch, plain)):
            return np.array([int(text) for text in plain], dtype=np.int64)
        return np.array([float(text) for text in plain])


POINT = Style(".", ", '")
COMMA = Style(",", ". '")


def _is_unusual(text: str) -> bool:
    return "e" in text.lower() or "inf" in text.lower()


def looks_numeric(text: str) -> bool:
    """Whether a person would call this text a number, in any style."""
    return NUMBER_LIKE.fullmatch(text) is not None


def allowed_styles(decimal: str | None, thousands: str | None = None) -> tuple[Style, ...]:
    """The styles that agree with the user's arguments."""
    styles = [s for s in (POINT, COMMA) if decimal in (None, s.decimal) and thousands != s.decimal]
    if not styles:
        raise ValueError("decimal must be '.' or ',', and differ from thousands.")
    return tuple(s if thousands is None else Style(s.decimal, thousands) for s in styles)


def strip_unit(texts: list[str]) -> tuple[list[str], str]:
    """Take off the percent or currency sign that most of the numbers have, and return it too.

    A text that lacks the sign becomes "", since 85 beside 7% may mean either 85% or 8500%.
    Only 0 needs none.
    """
    if not all(map(str.isascii, texts)):
        texts = [text.translate(PLAIN_SIGNS) for text in texts]
    texts = _with_leading_minus(texts)
    for sign in filter("".join(texts).__contains__, "%" + CURRENCIES):
        signed = [sign in text for text in texts if looks_numeric(text) and text != "0"]
        if signed and sum(signed) >= len(signed) / 2:
            at_an_end = " *%$" if sign == "%" else rf"(?<![^-+])[{sign}] ?| ?[{sign}]$"
            kept = (text if text.count(sign) == 1 or text == "0" else "" for text in texts)
            return [re.sub(at_an_end, "", text) for text in kept], sign
    return texts, ""


def written_unit(texts: list[str], fewest: int = 6) -> str:
    """The word, such as kg or 元, that ends every text with a digit, if enough have one."""
    found = [WITH_UNIT.fullmatch(text) for text in texts if re.search(r"\d", text)]
    units = {match[1] if match and not looks_numeric(match[0]) else "" for match in found}
    return units.pop() if len(units) == 1 and len(found) >= fewest else ""


def _with_leading_minus(texts: list[str]) -> list[str]:
    """Accounts write -1.50 as (1.50) or 1.50-. But (1), (2) are labels, and 2- is a grade."""
    ends = [text for text in texts if text.endswith((")", "-")) and NEGATIVE.fullmatch(text)]
    are_amounts = any("." in text or "," in text for text in ends)
    if ends and (are_amounts or (ends[0][0] == "(" and any(map(str.isdecimal, texts)))):
        return ["-" + text.strip("()-") if NEGATIVE.fullmatch(text) else text for text in texts]
    return texts


def lone_number(text: str) -> int | float | None:
    """The number that one text spells, with no column to help, or None."""
    if not looks_numeric(text):
        return None
    if re.fullmatch("[0-9]{1,100}", text):
        return int(text)
    bare, sign = strip_unit([text])
    fitting = [style for style in (POINT, COMMA) if style.fits(bare)[0]]
    return fitting[0].read(bare, sign)[0].item() if fitting else None
