"""Measure and wrap labels, and write numbers short. All lengths are in points."""

import math
import re
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from dtutils.plots.fonts import CHINESE_CHARACTER, text_properties

ELLIPSIS = "…"
LONGEST = 400  # characters; no label has room for more, so no more are measured
# A line may end after a space, an underscore, a hyphen between letters or a Chinese character.
# In Chinese, no line starts with a closing mark, and none ends with an opening one.
BREAK = re.compile(
    rf"(?<=[ _/])|(?<=[a-z]-)|(?<={CHINESE_CHARACTER.pattern}|”)(?<!（)(?![ ,?}}，。？！、：；）”])"
)


@lru_cache(maxsize=8192)
def _character_width(character: str, bold: bool) -> float:
    family = text_properties(character)["fontfamily"]
    font = FontProperties(family=family, size=1, weight="bold" if bold else "normal")
    # Between two bars a character takes its full advance, not just the width of its ink.
    between, bars = (
        text_to_path.get_text_width_height_descent(sample, font, ismath=False)[0]
        for sample in (f"|{character}|", "||")
    )
    return between - bars


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """The width of the longest line of `text` in a font of `size` points."""
    return size * max(sum(_character_width(c, bold) for c in line) for line in text.split("\n"))


def wrap(text: object, width: float, size: float, *, lines: int = 2, bold: bool = False) -> str:
    """Break `text` into at most `lines` lines of `width`, dropping its middle if need be.

    The end is kept because that is often where long names differ.

    Examples
    --------
    >>> wrap("flipper_length_mm", 70, 10)
    'flipper_\\nlength_mm'
    >>> wrap("how satisfied were you in week 12", 100, 10, lines=1)
    'how sati…week 12'
    """
    whole = " ".join(str(text).split())
    if len(whole) > LONGEST:
        whole = whole[: LONGEST // 2] + ELLIPSIS + whole[-LONGEST // 2 :]

    def fitting(characters: str, room: float) -> int:
        for count, character in enumerate(characters):
            room -= size * _character_width(character, bold)
            if room < -1e-6:
                return count
        return len(characters)

    wrapped: list[str] = []
    while (end := max(fitting(whole, width), 1)) < len(whole):
        if len(wrapped) == lines - 1:
            half = (width - text_width(ELLIPSIS, size, bold=bold)) / 2
            head, tail = fitting(whole, half), fitting(whole[::-1], half)
            whole = whole[:head] + ELLIPSIS + whole[len(whole) - tail :]
            break
        end += whole[end] == " "
        end = max((m.start() for m in BREAK.finditer(whole) if 0 < m.start() <= end), default=end)
        wrapped.append(whole[:end].rstrip())
        whole = whole[end:].lstrip()
    return "\n".join([*wrapped, whole])


def number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, with a whole part that is never rounded.

    Examples
    --------
    >>> number(0.27807), number(32561.4), number(2.0), number(-8e-9)
    ('0.278', '32,561', '2', '-8e-09')
    """
    if math.isfinite(value) and 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"  # adding zero turns -0.0 into 0.0


def digits_to_tell_apart(low: float, high: float) -> int:
    """Significant digits for numbers in this range, even if it runs from 1e9 to 1e9 + 1.

    Examples
    --------
    >>> digits_to_tell_apart(0.2, 0.9), digits_to_tell_apart(1000.01, 1000.02)
    (3, 8)
    """
    spread = (high - low) / max(abs(low), abs(high), 1e-300)
    return 3 if spread == 0 else min(max(2 - math.floor(math.log10(spread)), 3), 15)


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count with its noun.

    Examples
    --------
    >>> counted(1, "row"), counted(1200, "leaf", "leaves")
    ('1 row', '1,200 leaves')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def spaced(text: str) -> str:
    """Part Chinese characters from Latin letters and digits, where a name could be either.

    Examples
    --------
    >>> spaced("验证集AUC最高"), spaced("验证集准确率最高")
    ('验证集 AUC 最高', '验证集准确率最高')
    """
    han, latin = "[一-鿿]", "[A-Za-z0-9²]"
    return re.sub(f"(?<={han})(?={latin})|(?<={latin})(?={han})", " ", text)
